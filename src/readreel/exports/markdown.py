"""Screens as Markdown."""

import re
from collections.abc import Iterable

from readreel.screen import Screen
from readreel.timecodes import format_time


def markdown(screens: Iterable[Screen]) -> str:
    return "\n\n".join(map(_section, screens))


def _section(screen: Screen) -> str:
    """In a code block, which keeps the layout and keeps the text from being taken for markup."""
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", screen.text))])
    again = f" (again at {', '.join(map(format_time, screen.again))})" if screen.again else ""
    return f"## {format_time(screen.start)}{again}\n\n{fence}text\n{screen.text}\n{fence}"
