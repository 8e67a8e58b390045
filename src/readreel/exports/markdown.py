"""Screens as Markdown."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby
from textwrap import dedent

from readreel.screen import Row, Screen, Table
from readreel.timecodes import format_time

_MARKUP = re.compile(r"[\\`*_\[\]<>|~&$#]|^[-+=]|(?<=^\d)[.)](?= |$)|(?<=^\d\d)[.)](?= |$)|:(?=//)|(?<=www)\.|@")
_PROMPTS = "$ ", ">>> "
_BULLET = re.compile(r"( *)[•\-–*] +(.*)")


def markdown(screens: Iterable[Screen], as_shown: bool = False) -> str:
    """A section for each. Tables and lists become Markdown's own, unless all is to be laid out `as_shown`."""
    return "\n\n".join(block for screen in screens for block in _section(screen, as_shown))


def _section(screen: Screen, as_shown: bool) -> Iterator[str]:
    again = f" (again at {', '.join(map(format_time, screen.again))})" if screen.again else ""
    yield f"## {format_time(screen.start)}{again}"
    if as_shown or screen.monospaced or not screen.rows:
        yield _code(screen.text)
        return
    rows = iter(screen.rows)
    lines = [(line, _table_of(next(rows), screen) if line.strip() else None) for line in screen.text.split("\n")]
    written: list[Table] = []
    for table, run in groupby(lines, key=lambda line: line[1]):
        if table and table not in written:
            written.append(table)
            yield _table(table)
        elif not table and (text := dedent("\n".join(line for line, _ in run)).strip("\n")):
            yield _prose(text) or _code(text)
    yield from (_table(table) for table in screen.tables if table not in written)


def _table_of(row: Row, screen: Screen) -> Table | None:
    """The one that holds all of it."""
    return next((t for t in screen.tables if any(set(row) <= set(cells) for cells in (t.header, *t.rows))), None)


def _table(table: Table) -> str:
    header, *rows = ([_escaped(cell.text) for cell in row] for row in (table.header, *table.rows))
    return "\n".join(f"| {' | '.join(cells)} |" for cells in (header, ["---"] * len(header), *rows))


def _prose(text: str) -> str | None:
    """Paragraphs and lists, if that loses no columns or indents."""
    blocks: list[str] = []
    indents: list[int] = []
    for line in filter(str.strip, text.split("\n")):
        item = _BULLET.fullmatch(line)
        if "  " in (item[2] if item else line) or line.startswith(_PROMPTS):
            return None
        if item:
            lead, indents = "\n" if indents else "\n\n", [*(n for n in indents if n < len(item[1])), len(item[1])]
            blocks.append(f"{lead}{'  ' * (len(indents) - 1)}- {_escaped(item[2])}")
        else:
            blocks.append(f"\n\n{_escaped(line.strip())}")
            indents = []
    return "".join(blocks).lstrip("\n")


def _escaped(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", text)


def _code(text: str) -> str:
    """A code block keeps the layout, and keeps the text from being taken for markup."""
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}text\n{text}\n{fence}"
