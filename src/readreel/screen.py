"""A slide or a terminal, once and complete."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from readreel.geometry import Box


class Cell(NamedTuple):
    """A phrase on a row, with its bullet if it has one. `box` is in the frame's pixels at the screen's `time`.

    What had scrolled out of sight by then lies above the frame. An empty cell of a table has its place, and no text.
    """

    text: str
    box: Box

    def to_json(self) -> dict[str, Any]:
        return {"text": self.text, "box": list(self.box.pixels())}


Row = tuple[Cell, ...]


class Table(NamedTuple):
    """`header` is the top row. Every row has a cell for each column."""

    header: Row
    rows: tuple[Row, ...]

    @property
    def box(self) -> Box:
        return Box.around(cell.box for row in (self.header, *self.rows) for cell in row)

    def to_json(self) -> dict[str, Any]:
        header, *rows = ([cell.text for cell in row] for row in (self.header, *self.rows))
        return {"header": header, "rows": rows, "box": list(self.box.pixels())}


@dataclass(frozen=True)
class Screen:
    """A slide or screen. `time` is when it was complete, and `again` has the times when it was returned to.

    `text` is laid out as it was shown, with a line that is not blank for each of `rows`, which hold the tables' too.
    """

    text: str
    start: float
    end: float
    time: float
    again: tuple[float, ...] = ()
    rows: tuple[Row, ...] = field(default=(), repr=False)
    tables: tuple[Table, ...] = field(default=(), repr=False)
    monospaced: bool = False  # a terminal or a listing, whose spaces are exact

    def to_json(self) -> dict[str, Any]:
        return {
            "text": self.text,
            **{name: round(getattr(self, name), 3) for name in ("start", "end", "time")},
            "again": [round(time, 3) for time in self.again],
            "rows": [[cell.to_json() for cell in row] for row in self.rows],
            "tables": [table.to_json() for table in self.tables],
        }
