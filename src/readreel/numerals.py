"""Numbers in text."""

import math
import re

#: A number keeps its sign and its inner points and colons, so that 40 is not in -40, 40.7128 or 12:40.
NUMBER = re.compile(r"(?:(?<![a-zA-Z\d%.)-])-)?(?:(?<![\w.])\.)?\d+(?:[.,:]\d+)*")
CLOCK = re.compile(r"\d:\d\d")


def shape(text: str) -> str:
    """What texts that differ only in their numbers share."""
    return NUMBER.sub("0", text)


def number_in(text: str) -> float:
    """The first, or NaN. A comma before three digits groups them, and any other is a decimal point."""
    if not (found := NUMBER.search(text)):
        return math.nan
    return float(".".join(re.split("[.,]", re.sub(r":.*|,(?=\d{3}(?!\d))", "", found[0]))[:2]))
