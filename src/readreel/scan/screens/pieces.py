"""One frame's text, read closely enough to be copied."""

from __future__ import annotations

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import pairwise
from statistics import median
from typing import Any

import cv2
import numpy as np

from readreel.frame import Frame
from readreel.geometry import Box, in_rows
from readreel.scan.detector import Detection, detection_scale, lines_in, upright
from readreel.scan.spotter import Recognition, TextSpotter
from readreel.scan.vicinity import Vicinity

READ = 0.7  # the confidence below which a line is taken for a picture
SHORT_READ = 0.8
DOUBTFUL = 0.9  # a character's confidence, below which another reading may be better
INK = 40  # grey levels from the paper
MOST_MARKS = 300  # any more outside the lines, and the picture is a photo
GUTTER = 1.5  # line heights of blank paper that part two cells: no space between words is so wide
QUOTES = '"'  # as a whole piece, it stands for a run of any length
BULLETS = "•·∙●◦○▪■"
_TYPED = str.maketrans("\u223c\u2217", "~*")  # the recogniser's mathematical twins of keyboard characters


@dataclass(frozen=True)
class Piece:
    """A run of text on one row. `box` fits the ink from side to side."""

    reading: Recognition
    box: Box
    line: Box = field(repr=False)  # what was read
    columns: str = field(repr=False)  # of pixels in `box`: "x" for each that holds ink, and a space for the others
    paper: float = field(repr=False)  # the grey level behind it

    @property
    def ink(self) -> Any:
        return np.frombuffer(self.columns.encode(), np.uint8) == ord("x")

    def lowered(self, distance: float) -> Piece:
        return replace(self, box=self.box.shifted(0, distance))

    @cached_property
    def text(self) -> str:
        text = self.reading.text.translate(_TYPED)
        return f"• {text[1:].lstrip()}".rstrip() if text[0] in BULLETS else text


Line = tuple[Detection, Recognition]


def detected(spotter: TextSpotter, frame: Frame, regions: Sequence[Box] | None = None) -> list[Detection]:
    bounds = frame.bounds
    scale = detection_scale(bounds, None)
    return [line for region in regions or [bounds] for line in lines_in(spotter, frame.pixels, region, scale)]


def read_pieces(
    spotter: TextSpotter,
    frame: Frame,
    lines: Sequence[Detection],
    known: Sequence[Piece] = (),
    read: Sequence[Line] = (),
    within: Sequence[Box] | None = None,
) -> list[Piece]:
    """The text of the detected `lines`, and of the marks that lie beside them or `within` some regions.

    `known` pieces are kept, and what has been `read` already is not read again without cause.
    """
    if not lines and not known:
        return []
    height = median([*(line.height for line in lines), *(piece.box.height for piece in known)])
    covered = [*(line.box for line in lines), *(piece.line for piece in known)]
    marks, cursors = _without_cursors(blots(frame, height), covered, height)
    pixels = _painted_out(frame.pixels, cursors)
    loose = uncovered(marks, covered)
    loose = loose if len(loose) <= MOST_MARKS else []
    lines = [part for line in lines for part in _unstacked(line, marks, covered, height)]
    slanted = [line for line in lines if 1.4 * line.height < line.box.height > 1.5 * height]
    level = _joined([line.box for line in lines if all(line is not other for other in slanted)])
    level = [part for box in level for part in _parted(box, frame)]
    boxes = (box.padded(max(0, box.height - box.width) / 2, 0) for box in (_with_marks(box, loose) for box in level))
    wanted = [*slanted, *(upright(box.clipped(frame.bounds)) for box in boxes)]
    read = [(line, reading) for line, reading in read if not any(map(line.box.overlaps, cursors))]
    pieces = list(known)
    for line, reading in zip(wanted, map(_tidied, _readings(spotter, pixels, wanted, read)), strict=True):
        if _is_text(reading) and (len(reading.text) > 1 or line.box.height > 1.5 * height or reading.text.isdigit()):
            pieces.append(_piece(reading, line.box, pixels))
    loose = uncovered(marks, [piece.line for piece in pieces])
    guide = min((p for p in pieces if _can_guide(p, height)), key=lambda piece: piece.box.width, default=None)
    if guide and len(loose) <= MOST_MARKS:
        for box in _strays(loose, [piece.line for piece in pieces], height):
            if (within is None or any(map(box.overlaps, within))) and _on_same_paper(box, pieces, frame):
                reading = _tidied(_read_after(guide, box := box.clipped(frame.bounds), spotter, pixels))
                pieces += [_piece(reading, box, pixels)] if _is_text(reading) else []
    return pieces


def is_sure(reading: Recognition) -> bool:
    """Of every character. A space is seldom read surely, and a second reading is no surer of it."""
    letters = zip(reading.text, reading.confidences, strict=True)
    return min((confidence for letter, confidence in letters if letter != " "), default=0) >= DOUBTFUL


def _readings(
    spotter: TextSpotter, pixels: Any, wanted: Sequence[Detection], read: Sequence[Line]
) -> list[Recognition]:
    """A line is read again only if it was doubtful, or has gained a mark or a neighbour."""
    earlier = Vicinity[Line]()
    for line, reading in read:
        earlier.add((line, reading), line.box, math.inf)
    sure = {
        number: reading
        for number, (_, box) in enumerate(wanted)
        for line, reading in earlier.near(box).values()
        if is_sure(reading) and max(map(abs, np.subtract(box, line.box))) < box.height / 5
    }
    fresh = iter(spotter.read(pixels, [line.quad for number, line in enumerate(wanted) if number not in sure]))
    return [sure.get(number) or next(fresh) for number in range(len(wanted))]


def _is_text(reading: Recognition) -> bool:
    """The recogniser makes a character or two of many a rule or icon."""
    text = reading.text
    stroke = len(text) == 1 and not text.isascii() and text not in BULLETS and (not text.isalpha() or text in "一二口")
    return reading.confidence >= (READ if len(text) > 3 else SHORT_READ) and not (stroke or reading.foreign)


def _tidied(reading: Recognition) -> Recognition:
    """A run of quotes with no letter beside it is more than the recogniser can count."""
    return Recognition(QUOTES, reading.confidences[:1]) if re.fullmatch('"["\'…]+', reading.text) else reading


def _on_same_paper(box: Box, pieces: Sequence[Piece], frame: Frame) -> bool:
    """As the nearest text, which a speck in an inset picture is not."""
    nearest = min(pieces, key=lambda piece: max(piece.line.gaps(box)))
    return bool(abs(np.median(frame.grey[box.slices()]) - np.median(frame.grey[nearest.line.slices()])) < INK / 2)


def _can_guide(piece: Piece, height: float) -> bool:
    return len(piece.text) > 3 and piece.reading.confidence > 0.98 and abs(piece.line.height / height - 1) < 0.25


def _read_after(guide: Piece, box: Box, spotter: TextSpotter, pixels: Any) -> Recognition:
    """Read as the end of a known line, whose letters show the recogniser the size and the baseline."""
    first, last = pixels[guide.line.slices()], pixels[box.slices()]
    strip = np.hstack([first, cv2.resize(last, (round(last.shape[1] * len(first) / len(last)), len(first)))])
    [reading] = spotter.read(strip, [upright(Box(0, 0, *strip.shape[1::-1])).quad])
    text = reading.text.removeprefix(guide.reading.text).lstrip() if reading.text.startswith(guide.reading.text) else ""
    return Recognition(text, reading.confidences[len(reading.text) - len(text) :])


def blots(frame: Frame, height: float) -> dict[Box, int]:
    """The blots of ink that are no larger than a letter of a line of that height, each with its area."""
    grey = frame.grey
    small = cv2.resize(grey, None, fx=(shrink := min(1, 5 / height)), fy=shrink, interpolation=cv2.INTER_NEAREST)
    paper = cv2.resize(cv2.medianBlur(small, 15), grey.shape[::-1])
    found = cv2.connectedComponentsWithStats((cv2.absdiff(grey, paper) > INK).view(np.uint8))[2][1:]
    found = found[(found[:, 2:4] < 1.5 * height).all(1) & (found[:, 4] > 5)]
    return {Box(x, y, x + across, y + down): area for x, y, across, down, area in found.tolist()}


def _without_cursors(found: dict[Box, int], lines: Sequence[Box], height: float) -> tuple[list[Box], list[Box]]:
    """The marks, and apart from them the block cursors. The stem of a bold heading's i is as solid, but less tall."""
    solid = (box for box, area in found.items() if 1.5 < box.height / box.width < 3 and area > 0.9 * box.area)
    cursors = [
        box
        for box in solid
        if box.height > 0.7 * max([height, *(line.height for line in lines if box.share_inside(line) > 0.9)])
    ]
    return [box for box in found if box not in cursors], cursors


def _painted_out(pixels: Any, boxes: Sequence[Box]) -> Any:
    pixels = pixels.copy() if boxes else pixels
    for box in boxes:
        pixels[box.padded(1, 1).slices()] = np.median(pixels[box.padded(box.width, 3).slices()], (0, 1))
    return pixels


def uncovered(marks: Sequence[Box], boxes: Sequence[Box]) -> list[Box]:
    x, y = np.array([mark.centre for mark in marks]).reshape(-1, 2).T[..., None]
    x1, y1, x2, y2 = np.array(boxes).reshape(-1, 4).T
    covered = ((x1 <= x) & (x <= x2) & (y1 <= y) & (y <= y2)).any(1)
    return [mark for mark, hidden in zip(marks, covered, strict=True) if not hidden]


def _joined(boxes: Sequence[Box]) -> list[Box]:
    """Boxes that overlap on a row are one, or the letters that they share would be read twice."""
    joined: list[Box] = []
    for row in in_rows(boxes):
        run = [boxes[row[0]]]
        for box in (boxes[index] for index in row[1:]):
            alike = 0.6 < box.height / run[-1].height < 1.6
            run.append(Box.around([run.pop(), box]) if alike and box.x1 < run[-1].x2 else box)
        joined += run
    return joined


def _parted(box: Box, frame: Frame) -> list[Box]:
    """Cells that were found as one line would be read as one phrase, or even one number."""
    band = frame.grey[box.padded(0, -0.1 * box.height).slices()]
    ink = np.abs(band - np.median(band)) > INK / 2
    columns = max(0, box.pixels()[0]) + np.flatnonzero(ink.any(0) & ~ink.all(0))  # a table's rule is no letter
    runs = np.split(columns, np.flatnonzero(np.diff(columns) > GUTTER * box.height) + 1)
    if len(runs) == 1:
        return [box]
    return [box._replace(x1=int(run[0]), x2=int(run[-1]) + 1).padded(box.height / 5, 0) for run in runs]


def _unstacked(line: Detection, marks: Sequence[Box], others: Sequence[Box], height: float) -> list[Detection]:
    """The detector takes a table's column of single figures for one line that runs down the picture."""
    box = line.box
    if box.height < 1.6 * height or box.width > box.height:
        return [line]
    inside = [mark for mark in marks if mark.share_inside(box) > 0.9 and mark.height > 0.3 * height]
    rows = [other for other in others if other.height < 1.3 * height and box.y1 < other.centre[1] < box.y2]
    cells = {row: [mark for mark in inside if row.y1 <= mark.y1 and mark.y2 <= row.y2] for row in rows}
    levels = {tuple(some): row for row, some in cells.items() if some}
    if len(levels) < 2 or sum(map(len, levels)) != len(inside):
        return [line]
    spans = ((Box.around(some).padded(height / 5, 0), row) for some, row in levels.items())
    return [upright(span._replace(y1=row.y1, y2=row.y2)) for span, row in spans]


def _with_marks(box: Box, marks: Sequence[Box]) -> Box:
    """The detector often leaves out a prompt, a bullet or a closing bracket."""
    beside = [mark for mark in marks if box.y1 <= mark.y1 and mark.y2 <= box.y2]
    for mark in sorted(beside, key=lambda mark: mark.gaps(box)[0]):
        if mark.gaps(box)[0] < 1.2 * box.height:
            box = Box.around([box, mark.padded(box.height / 5, 0)])
    return box


def _strays(marks: Sequence[Box], lines: Sequence[Box], height: float) -> list[Box]:
    """Text too short for the detector, such as a lone brace or digit, on or next to a row that it found."""
    middles = sorted(line.centre[1] for line in lines)
    steps = [below - above for above, below in pairwise(middles) if 0.6 < (below - above) / height < 1.6]
    leading = median(steps or [height])
    strays: list[Box] = []
    for mark in sorted(marks, key=lambda mark: mark.y1):
        x, y = mark.centre
        nearest = min(middles, key=lambda middle: abs(middle - y), default=math.inf)
        if abs(nearest - y) > 2.5 * leading or any(mark.overlaps(box) for box in strays):
            continue
        # A quote and a comma differ only in where on the row they sit.
        row = Box.centred(x, nearest + round((y - nearest) / leading) * leading, mark.width, height)
        box = _with_marks(row, marks)
        crowded = sum(box.padded(height, 0.3 * height).overlaps(other) and not box.contains(other) for other in marks)
        reach = Box(x, y, x, y).padded(4 * height, 2.5 * leading)
        starts_a_row = any(reach.overlaps(line._replace(x2=line.x1 + 1)) for line in (*lines, *strays))
        fills_a_cell = abs(nearest - y) < leading / 4 and mark.height > 0.4 * height and mark.width > 0.15 * height
        if box.contains(mark) and crowded <= 1 and (starts_a_row or fills_a_cell):
            strays.append(box.padded(max(0, height - box.width) / 2, 0))
            middles.append(box.centre[1])
    return strays


def _piece(reading: Recognition, line: Box, pixels: Any) -> Piece:
    band = cv2.cvtColor(pixels[line._replace(y1=line.y1 + 0.12 * line.height).slices()], cv2.COLOR_RGB2GRAY)
    strength = np.abs(band - (paper := float(np.median(band)))).max(0)
    ink = strength >= 0.35 * strength.max()
    first, last = np.flatnonzero(ink)[[0, -1]].tolist()
    left = max(0, line.pixels()[0])
    box = line._replace(x1=left + first, x2=left + last + 1)
    reading = Recognition(reading.text, tuple(round(value, 4) for value in reading.confidences))  # it is stored
    return Piece(reading, box, line, "".join(np.where(ink[first : last + 1], "x", " ")), paper)
