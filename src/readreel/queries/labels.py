"""The words that say what a number is: in its own line, around it, or at the head of its row and column."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from readreel.geometry import Box, side_by_side
from readreel.queries.figures import Figure, figures_in
from readreel.timeline import Track

#: How surely the nearest words on each side name a number. Labels come first more often than last.
SIDES = {"left": 0.95, "above": 0.9, "below": 0.82, "right": 0.75}
HEADING = 0.6  # words at the head of a row or a column, past other cells
TAKEN = 0.5  # the share that is left to words which name a number of their own
REACH_ACROSS, REACH_DOWN = 12.0, 3.0  # line heights at which a label counts for about a third less
COLUMN_BREAK = 5.0  # line heights of nothing that end a column
LONGEST_HEADING = 3  # words; a longer line over a column is a title
FAINTEST = 0.3  # below this, words only happen to lie in line


class Label(NamedTuple):
    """`weight` runs from 0 to 1. `track` is None for words in the number's own line."""

    text: str
    weight: float
    track: Track | None = None


def labels_within(figures: Sequence[Figure], index: int) -> list[Label]:
    figure = figures[index]
    trailing = not figures[0].before  # "5 made 11 tried"
    is_claimed = index + 1 < len(figures) and figures[index + 1].before == figure.after
    labels = [
        Label(figure.before, TAKEN if trailing and figures[-1].after else 1.0),
        Label(figure.after, 0.9 if not is_claimed or (trailing and figures[-1].after) else FAINTEST),
        Label(figures[0].before if index else "", HEADING),
    ]
    return [label for label in labels if label.text]


def steady_box(track: Track, time: float) -> Box:
    """A fixed line's clearest box: one sighting may take in half of the line above."""
    box = track.box_at(time)
    return track.box if not track.changes and track.stays_put and box.overlaps(track.box) else box


class Surroundings:
    """The lines of a timeline that have words in them."""

    def __init__(self, tracks: Sequence[Track]) -> None:
        self._tracks = tracks
        self._starts, self._ends = np.array([t.start for t in tracks]), np.array([t.end for t in tracks])
        self._sweeps = np.array([track.sweep for track in tracks]).reshape(-1, 4)
        self._words = [_words_of(track.text) for track in tracks]

    def labels(self, track: Track, box: Box, start: float, end: float) -> Iterator[Label]:
        """Of the number that is at `box` of this track, halfway between the two times."""
        time = (start + end) / 2
        x1, y1, x2, y2 = self._sweeps.T
        together = np.minimum(self._ends, end) - np.maximum(self._starts, start) >= (end - start) / 2
        in_line = ((x1 < box.x2 + box.height) & (x2 > box.x1 - box.height)) | ((y1 < box.y2) & (y2 > box.y1))
        sides: dict[str, list[tuple[float, int]]] = {side: [] for side in SIDES}
        for index in np.flatnonzero(together & in_line).tolist():
            other = self._tracks[index]
            place = None if other is track else _place(box, steady_box(other, time))
            if place and _move_as_one(track, other, max(start, other.start), min(end, other.end)):
                sides[place[0]].append((place[1], index))
        for side, lines in sides.items():
            yield from self._along(side, sorted(lines))

    def _along(self, side: str, lines: Sequence[tuple[float, int]]) -> Iterator[Label]:
        """The nearest line, if it has words, and the first line beyond it that has nothing else."""
        for rank, (gap, index) in enumerate(lines):
            if side == "above" and gap - (lines[rank - 1][0] if rank else 0) > COLUMN_BREAK:
                return
            words, has_figure = self._words[index]
            reach = REACH_ACROSS if side in ("left", "right") else REACH_DOWN
            weight = SIDES[side] * math.exp(-0.4 * gap / reach) * (TAKEN if has_figure else 1) * (rank == 0)
            if not has_figure and (side == "left" or (side == "above" and len(words.split()) <= LONGEST_HEADING)):
                weight = max(weight, HEADING * 0.99**rank)
            if words and weight >= FAINTEST:
                yield Label(words, weight, self._tracks[index])
            if words and not has_figure:
                if side == "above" and not rank and len(lines) > 1 and lines[1][0] - gap < 1.5:  # SPEED over LIMIT
                    more, is_taken = self._words[lines[1][1]]
                    yield from [Label(more, TAKEN, self._tracks[lines[1][1]])] * bool(more and not is_taken)
                return


def _words_of(line: str) -> tuple[str, bool]:
    """Its words, and whether they go with a figure. "Player 1" is taken for a name as well."""
    if not (figures := figures_in(line)):
        return (line if any(map(str.isalpha, line)) else ""), False
    only = figures[0]
    if len(figures) == 1 and only.before and not only.unit and len(only.text) == 1:
        return line, False
    if len(figures) == 1 and only.before.isalpha() and only.before + only.text == line and len(line) <= 4:
        return line, False
    return " ".join(filter(None, [*(figure.before for figure in figures), figures[-1].after])), True


def _place(box: Box, other: Box) -> tuple[str, float] | None:
    """The side of `box` that the other is on, and the gap in line heights."""
    across, down = box.gaps(other)
    height = (box.height + other.height) / 2
    if side_by_side(box, other) and abs(box.centre[1] - other.centre[1]) < 0.4 * max(box.height, other.height):
        return "left" if other.centre[0] < box.centre[0] else "right", max(0, across) / height
    if across < 0 and -down <= 0.6 * min(box.height, other.height):
        return "above" if other.centre[1] < box.centre[1] else "below", max(0, down) / height
    return None


def _move_as_one(one: Track, other: Track, start: float, end: float) -> bool:
    """A sign that passes behind an overlay does not name it."""
    if one.stays_put and other.stays_put:
        return True
    first, last = (
        np.subtract(one.box_at(t).centre, other.box_at(t).centre) / one.box_at(t).height for t in (start, end)
    )
    return bool(np.linalg.norm(first - last) < 1.5)
