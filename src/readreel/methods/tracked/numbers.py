"""Numbers in text. A small model reads them well and compares them badly."""

import math
import re
from dataclasses import replace

from readreel.methods.tracked.quoting import Quote
from readreel.methods.tracked.weighing import Candidate

_NUMBER = re.compile(r"\d+(?:,\d{3}(?!\d))*(?:[.,]\d+)?")


def number_in(text: str) -> float:
    """The first, or NaN. A comma before three digits groups them, and any other is a decimal point."""
    found = _NUMBER.search(text)
    return float(re.sub(r",(?=\d{3}(?!\d))", "", found[0]).replace(",", ".")) if found else math.nan


def most_extreme(best: Candidate, direction: int) -> Candidate:
    """The answer with the largest (1) or smallest (-1) number among its sign's lines that differ only in theirs."""
    if not best.quote or len(best.quote.lines) > 1 or math.isnan(number_in(best.text)):
        return best
    [own] = best.quote.lines
    if number_in(own.text) != number_in(best.text):
        return best
    alike = [line for line in best.view.lines if line.sign == own.sign and _pattern(line.text) == _pattern(own.text)]
    line = max(alike, key=lambda line: direction * number_in(line.text))
    text = _NUMBER.sub(_NUMBER.findall(line.text)[0], best.text, count=1)
    return replace(best, text=text, quote=Quote(text, (line,), 100))


def _pattern(text: str) -> str:
    return "".join(_NUMBER.sub("0", text).casefold().split())
