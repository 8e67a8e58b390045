"""The tables among a screen's rows: runs of rows whose cells keep to the same columns."""

import re
from collections.abc import Sequence
from statistics import median

from readreel.geometry import Box
from readreel.scan.screens.pieces import BULLETS
from readreel.screen import Cell, Row, Table

FEWEST_CELLS = 6  # two rows of two are as often labels that happen to line up
FILLED = 0.6  # of a table's cells, at the least: a diagram's labels are sparser
WIDEST_GAP = 3.5  # between rows, in heights of their text
_RULE = re.compile(r"[-+=_|─-╿—\s]{3,}")


def tables_in(rows: Sequence[Row]) -> tuple[Table, ...]:
    rows = [cells for row in rows if (cells := tuple(filter(_may_be_a_cell, row)))]
    tables, first = [], 0
    while first < len(rows):
        run = _run_from(rows[first:])
        columns, cells = _columns(run), sum(map(len, run))
        if len(run) > 1 and cells >= max(FEWEST_CELLS, FILLED * len(run) * len(columns)):
            header, *body = (_aligned(row, columns) for row in run)
            tables.append(Table(header, tuple(body)))
            first += len(run)
        else:
            first += 1
    return tuple(tables)


def _may_be_a_cell(cell: Cell) -> bool:
    """Lists side by side are no table."""
    return not _RULE.fullmatch(cell.text) and not (cell.text[:1] in BULLETS and len(cell.text) > 1)


def _run_from(rows: Sequence[Row]) -> Sequence[Row]:
    """The most rows that share their columns. A row of one cell belongs only if a fuller one follows."""
    length, steps = 0, list[float]()
    for count, row in enumerate(rows if len(rows[0]) > 1 else (), 1):
        columns = _columns(rows[:count])
        if count > 1:
            above, here = rows[count - 2][0].box, row[0].box
            steps.append(here.centre[1] - above.centre[1])
            if here.y1 - above.y2 > WIDEST_GAP * here.height or (count > 3 and steps[-1] > 1.8 * median(steps)):
                break
        if any(len({_column_of(cell, columns) for cell in each}) < len(each) for each in rows[:count]):
            break
        if len(row) > 1:
            length = count
        elif count > length + 2:
            break
    return rows[:length]


def _columns(rows: Sequence[Row]) -> list[Box]:
    """Cells that overlap from side to side are in one column."""
    columns: list[Box] = []
    for box in sorted(cell.box for row in rows for cell in row):
        columns.append(Box.around([columns.pop(), box]) if columns and box.x1 < columns[-1].x2 else box)
    # A heading set to the left may miss figures set to the right: two neighbours that no row has both of are one.
    for at in reversed(range(len(columns) - 1)):
        used = [{_column_of(cell, columns) for cell in row} for row in rows]
        if len(rows) > 1 and at and len({at, at + 1} & used[0]) == 1 and all(len({at, at + 1} & u) < 2 for u in used):
            alone = (column for column in (at, at + 1) if column in used[0])
            if sum(column in u for column in alone for u in used) == 1:
                columns[at : at + 2] = [Box.around(columns[at : at + 2])]
    return columns


def _column_of(cell: Cell, columns: Sequence[Box]) -> int:
    return next(number for number, column in enumerate(columns) if cell.box.x2 <= column.x2)


def _aligned(row: Row, columns: Sequence[Box]) -> Row:
    cells, level = {_column_of(cell, columns): cell for cell in row}, Box.around(cell.box for cell in row)
    empty = (Cell("", level._replace(x1=column.x1, x2=column.x2)) for column in columns)
    return tuple(cells.get(number, blank) for number, blank in enumerate(empty))
