"""The tables among a screen's rows: runs of rows whose cells keep to the same columns."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from itertools import pairwise
from statistics import median

from readreel.geometry import Box
from readreel.scan.screens.pieces import BULLETS
from readreel.screen import Cell, Row, Table

FEWEST_CELLS = 6  # two rows of two are as often labels that happen to line up
FILLED = 0.6  # of a table's cells, at the least: a diagram's labels are sparser
WIDEST_GAP = 3.5  # between rows, in heights of their text
UNEVEN = 1.8  # times the usual step between rows, beyond which a table has ended
_RULE = re.compile(r"[-+=_|─-╿—\s]{3,}")


def tables_in(rows: Sequence[Row]) -> tuple[Table, ...]:
    rows = [cells for row in rows if (cells := tuple(filter(_may_be_a_cell, row)))]
    tables, first = [], 0
    while first < len(rows):
        run = _run_from(rows[first:])
        columns = _columns(run) if len(run) > 1 else []
        if columns and sum(map(len, run)) >= max(FEWEST_CELLS, FILLED * len(run) * len(columns)):
            header, *body = (_aligned(row, columns) for row in run)
            tables.append(Table(header, tuple(body)))
            first += len(run)
        else:
            first += max(1, len(run) // 2)
    return tuple(tables)


def with_headings_apart(rows: Sequence[Row]) -> tuple[Row, ...]:
    """Long headings are read as one phrase, which keeps their row out of the table beneath it."""
    parted = list(rows)
    for table in tables_in(rows):
        columns = _columns([table.header, *table.rows])
        at = next((at for at, row in enumerate(rows) if table.header[0] in row), 0) - 1
        if at >= 0 and len(rows[at]) > 1:
            above = tuple(part for cell in rows[at] for part in _parted(cell, columns))
            if len(above) == len(columns) and _belong_together([above, table.header, table.rows[0]]):
                parted[at] = above
    return tuple(parted)


def _parted(cell: Cell, columns: Sequence[Box]) -> list[Cell]:
    """At the space that is nearest to where the next column begins, if the cell reaches over one."""
    under = [column for column in columns if column.gaps(cell.box)[0] < 0]
    spaces = {cell.box.x1 + cell.box.width * gap.end() / len(cell.text): gap for gap in re.finditer(" ", cell.text)}
    if len(under) < 2 or not spaces:
        return [cell]
    gap, edge = spaces[min(spaces, key=lambda x: abs(x - under[1].x1))], under[1].x1
    rest = Cell(cell.text[gap.end() :], cell.box._replace(x1=edge))
    return [Cell(cell.text[: gap.start()], cell.box._replace(x2=edge - 1)), *_parted(rest, under[1:])]


def _may_be_a_cell(cell: Cell) -> bool:
    """Lists side by side are no table."""
    return not _RULE.fullmatch(cell.text) and not (cell.text[:1] in BULLETS and len(cell.text) > 1)


def _run_from(rows: Sequence[Row]) -> Sequence[Row]:
    """The most rows that share their columns. A row of one cell belongs only if a fuller one follows."""
    if len(rows[0]) < 2:
        return ()
    most = 2
    while most < len(rows) and _belong_together(rows[:most]):  # doubling keeps a long log from taking minutes
        most *= 2
    length = bisect_left(range(1, min(most, len(rows)) + 1), True, key=lambda n: not _belong_together(rows[:n]))
    while length and len(rows[length - 1]) < 2:
        length -= 1
    return rows[:length]


def _belong_together(rows: Sequence[Row]) -> bool:
    pairs = list(pairwise(row[0].box for row in rows))
    steps = [below.centre[1] - above.centre[1] for above, below in pairs]
    if any(below.y1 - above.y2 > WIDEST_GAP * below.height for above, below in pairs):
        return False
    if len(steps) > 2 and max(steps[1:]) > UNEVEN * median(steps):
        return False
    columns = _columns(rows)
    apart = all(len(used) == len(row) for used, row in zip(_used(rows, columns), rows, strict=True))
    return apart and not any(len(a) == len(b) == len(c) == 1 for a, b, c in zip(rows, rows[1:], rows[2:], strict=False))


def _columns(rows: Sequence[Row]) -> list[Box]:
    """Cells that overlap from side to side are in one column."""
    columns: list[Box] = []
    for box in sorted(cell.box for row in rows for cell in row):
        columns.append(Box.around([columns.pop(), box]) if columns and box.x1 < columns[-1].x2 else box)
    # A heading set to the left may miss figures set to the right: it has no cells then, and they have no heading.
    header, *body = _used(rows, columns)
    filled = set[int]().union(*body)
    for at in reversed(range(len(columns) - 1)):
        if at in header - filled and at + 1 in filled - header:
            columns[at : at + 2] = [Box.around(columns[at : at + 2])]
    return columns


def _used(rows: Sequence[Row], columns: Sequence[Box]) -> list[set[int]]:
    return [{_column_of(cell, columns) for cell in row} for row in rows]


def _column_of(cell: Cell, columns: Sequence[Box]) -> int:
    return bisect_left(columns, cell.box.x2, key=lambda column: column.x2)


def _aligned(row: Row, columns: Sequence[Box]) -> Row:
    cells, level = {_column_of(cell, columns): cell for cell in row}, Box.around(cell.box for cell in row)
    empty = (Cell("", level._replace(x1=column.x1, x2=column.x2)) for column in columns)
    return tuple(cells.get(number, blank) for number, blank in enumerate(empty))
