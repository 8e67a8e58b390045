"""A timeline as the pieces that a model is told of, and can cite."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal, NamedTuple

from readreel.answer import Evidence
from readreel.geometry import Box, in_rows
from readreel.index.clip import Clip
from readreel.screen import Cell, Row, Screen
from readreel.timeline import RIVALS_SHOWN, Sign, Track
from readreel.words import numbers, squeezed

LATE = 1.0  # seconds after its sign or screen, from which a row has a time of its own: lower gives more noise
LONGEST_LABEL = 40  # characters
OVERLAY, UNCLEAR = 0.5, 0.15  # of the prominence of other text: higher crowds signs out of a full log


class Line(NamedTuple):
    """A row of a sign or a screen, or one value of a text that changes. Its cells' boxes are those at `time`."""

    cells: Row
    start: float
    time: float
    is_header: bool = False  # of a table

    @property
    def text(self) -> str:
        return " ".join(cell.text for cell in self.cells if cell.text)


@dataclass(frozen=True, eq=False)
class Passage:
    """`label` is the text beside one that changes. `marks` are remarks such as "overlay"."""

    clip: Clip = field(repr=False)
    kind: Literal["sign", "screen", "changing"]
    start: float
    end: float
    time: float
    box: Box
    lines: tuple[Line, ...]
    prominence: float = 0.0
    label: str = ""
    marks: tuple[str, ...] = ()
    rivals: tuple[str, ...] = ()
    again: tuple[float, ...] = ()

    @cached_property
    def text(self) -> str:
        return "\n".join(dict.fromkeys([*filter(None, [self.label]), *(line.text for line in self.lines)]))

    @property
    def line_height(self) -> float:
        return max(min(cell.box.width, cell.box.height) for line in self.lines for cell in line.cells)

    def between(self, start: float, end: float) -> "Passage":
        """Of a text that changes, only the values that it had then."""
        first = max((n for n, line in enumerate(self.lines) if line.start <= start), default=0)
        lines = tuple(line for line in self.lines[first:] if line.start <= end)
        return replace(self, lines=lines) if self.kind == "changing" and lines else self

    def evidence(self, line: Line, cells: Sequence[Cell] = ()) -> Evidence:
        cells = cells or line.cells
        text = " ".join(cell.text for cell in cells if cell.text)
        box = Box.around(cell.box for cell in cells).clipped(self.clip.video.bounds)
        return Evidence(line.time, box if box.area else self.box, text, video=str(self.clip.video.path))


def passages_of(clip: Clip) -> list[Passage]:
    """In order of time. What a screen holds is not told again as a sign."""
    return clip.once(Passage, lambda: sorted(_passages(clip), key=lambda each: (each.start, each.box.y1)))


def _passages(clip: Clip) -> Iterator[Passage]:
    timeline = clip.scan()
    still = [track for track in timeline.tracks if not track.changes]
    told: set[int | None] = set()
    for screen in timeline.screens:
        held = [track for track in still if _holds(screen, track)]
        told.update(track.id for track in held)
        yield screen_passage(clip, screen, held)
    tracks = {track.id: track for track in timeline.tracks}
    for sign in timeline.signs:
        lines = [tracks[number] for number in sign.tracks]
        steady = [line for line in lines if not line.changes]
        if untold := [line for line in steady if line.id not in told]:
            yield _sign(clip, sign, untold)
        yield from (_changing(clip, line, steady) for line in lines if line.changes)
    for track in timeline.unclear:
        yield _sign(clip, track, [track])


def screen_passage(clip: Clip, screen: Screen, held: Sequence[Track] = ()) -> Passage:
    """`held` are the tracks that it shows, which know when each row appeared."""
    headers, bounds = {table.header for table in screen.tables}, clip.video.bounds
    written = [text for text in screen.text.splitlines() if text.strip()]
    rows = screen.rows or [(Cell(text, bounds),) for text in written]
    in_tables = {cell.box: row for table in screen.tables for row in (table.header, *table.rows) for cell in row}

    def line_of(row: Row, laid_out: str) -> Line:
        text = squeezed(laid_out)
        starts = [track.start for track in held if len(part := squeezed(track.text)) > len(text) / 3 and part in text]
        whole = in_tables.get(row[0].box, ())
        if {*row} <= {*whole}:
            row = whole  # with its empty cells, which keep the columns apart
        elif screen.monospaced:
            row = (row[0]._replace(text=" " * (len(laid_out) - len(laid_out.lstrip())) + row[0].text), *row[1:])
        return Line(row, max(screen.start, min(starts, default=screen.start)), screen.time, row in headers)

    lines = tuple(map(line_of, rows, written))
    box = Box.around(cell.box for row in rows for cell in row).clipped(bounds)
    prominence = (len(screen.text) * bounds.height) ** 0.5
    return Passage(clip, "screen", screen.start, screen.end, screen.time, box, lines, prominence, again=screen.again)


def _holds(screen: Screen, track: Track) -> bool:
    shared = min(screen.end, track.end) - max(screen.start, track.start)
    returns = any(abs(track.start - time) < LATE for time in screen.again)
    if not (shared > 0 or returns or track.start == screen.start) or not (text := squeezed(track.text)):
        return False
    if not {*numbers(track.text)} <= {*numbers(screen.text)}:
        return False  # a second reading of a number is worth its room
    # A few characters are in any long text by chance.
    return text in squeezed(screen.text) and (len(text) > 3 or track.text in screen.text.split())


def _sign(clip: Clip, sign: Track, tracks: Sequence[Track]) -> Passage:
    time, start = sign.time, min(track.start for track in tracks)
    cells = [Cell(track.text, track.box_at(time)) for track in tracks]
    lines = []
    for row in in_rows([cell.box for cell in cells]):
        appears = min(tracks[n].start if tracks[n].stays_put else start for n in row)  # what moves is read bit by bit
        lines.append(Line(tuple(cells[n] for n in row), appears, time))
    is_unclear = not isinstance(sign, Sign)
    return Passage(
        clip,
        "sign",
        start,
        max(track.end for track in tracks),
        time,
        Box.around(cell.box for cell in cells),
        tuple(lines),
        _prominence(tracks) * (UNCLEAR if is_unclear else 1),
        marks=("overlay",) * sign.overlay + ("unclear",) * is_unclear,
        rivals=tuple(dict.fromkeys(rival for track in tracks for rival in track.rivals[:RIVALS_SHOWN])),
    )


def _changing(clip: Clip, track: Track, beside: Sequence[Track]) -> Passage:
    moments = [(reading, (reading.start + reading.end) / 2) for reading in track.readings]
    lines = tuple(Line((Cell(each.text, track.box_at(time)),), each.start, time) for each, time in moments)
    nearest = min(beside, key=lambda other: max(other.box.gaps(track.box)), default=None)
    label, marks = nearest.text[:LONGEST_LABEL] if nearest else "", ("overlay",) * track.overlay
    return Passage(
        clip, "changing", track.start, track.end, track.time, track.box, lines, _prominence([track]), label, marks
    )


def _prominence(tracks: Sequence[Track]) -> float:
    """Large, long, surely read and often seen."""

    def weight(track: Track) -> float:
        presence = (1 + 0.2 * min(track.sightings, 5)) * (OVERLAY if track.overlay else 1)
        return len(squeezed(track.text)) * min(track.box.width, track.box.height) * (track.confidence * presence) ** 2

    return float(sum(map(weight, tracks)) ** 0.5)
