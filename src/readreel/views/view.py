"""A picture to cut from a video, and what is written in it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

from readreel.answer import Evidence
from readreel.geometry import Box
from readreel.timeline import Track
from readreel.words import squeezed

# The form in which most open models met OCR text in training. It comes first, so its keys and values are reused.
READING = "Reference OCR token: {lines}\n"
LEGIBLE = 22  # a line can still be read in a view this many times its height


class Line(NamedTuple):
    text: str
    box: Box
    track: Track
    sign: int | None  # lines of one sign share it, and an unclear line has none

    @property
    def height(self) -> float:
        return min(self.box.width, self.box.height)


Row = tuple[Line, ...]


@dataclass(frozen=True, eq=False)
class View:
    """A portrait reads one sign, a screen one slide, a close-up all that shows around a sign, and a frame all."""

    kind: Literal["portrait", "screen", "close-up", "frame"]
    time: float
    crop: Box
    subject: Box
    rows: tuple[Row, ...]  # sign by sign, each from the top

    @cached_property
    def lines(self) -> list[Line]:
        return [line for row in self.rows for line in row]

    @cached_property
    def reading(self) -> str:
        return "\n".join(" ".join(line.text for line in row) for row in self.rows)

    @cached_property
    def start(self) -> float:
        return min((line.track.reading_at(self.time).start for line in self.lines), default=self.time)

    @cached_property
    def end(self) -> float:
        return max((line.track.reading_at(self.time).end for line in self.lines), default=self.time)

    def sign_of(self, lines: Sequence[Line]) -> list[Line]:
        """All the lines of the signs that these are on."""
        signs = {line.sign for line in lines} - {None}
        return [line for line in self.lines if self.kind == "screen" or line.sign in signs or line in lines]

    def evidence(self, lines: Sequence[Line] = (), score: float | None = None) -> Evidence:
        """Those of its lines, or without any its whole subject."""
        box = Box.around(line.box for line in lines) if lines else self.subject
        return Evidence(self.time, box, " ".join(line.text for line in lines) or self.reading, self.crop, score)

    @cached_property
    def legible_text(self) -> str:
        return " ".join(squeezed(line.text) for line in self.lines if _is_legible(line.box, self.crop))


def _is_legible(line: Box, crop: Box) -> bool:
    return bool(min(line.width, line.height) * LEGIBLE >= crop.area**0.5)
