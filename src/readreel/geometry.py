"""Upright rectangles, in pixels of the picture as a player shows it."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple


class Box(NamedTuple):
    x1: float
    y1: float
    x2: float
    y2: float

    @classmethod
    def around(cls, boxes: Iterable[Box]) -> Box:
        x1, y1, x2, y2 = zip(*boxes, strict=True)
        return cls(min(x1), min(y1), max(x2), max(y2))

    @classmethod
    def centred(cls, x: float, y: float, width: float, height: float) -> Box:
        return cls(x - width / 2, y - height / 2, x + width / 2, y + height / 2)

    @property
    def width(self) -> float:
        return self.x2 - self.x1

    @property
    def height(self) -> float:
        return self.y2 - self.y1

    @property
    def area(self) -> float:
        return max(0.0, self.width) * max(0.0, self.height)

    @property
    def centre(self) -> tuple[float, float]:
        return (self.x1 + self.x2) / 2, (self.y1 + self.y2) / 2

    def clipped(self, bounds: Box) -> Box:
        """The part inside `bounds`; its area is 0 if there is none."""
        return Box(max(self.x1, bounds.x1), max(self.y1, bounds.y1), min(self.x2, bounds.x2), min(self.y2, bounds.y2))

    def overlaps(self, other: Box) -> bool:
        return self.x1 < other.x2 and other.x1 < self.x2 and self.y1 < other.y2 and other.y1 < self.y2

    def contains(self, other: Box) -> bool:
        return self.x1 <= other.x1 and self.y1 <= other.y1 and other.x2 <= self.x2 and other.y2 <= self.y2

    def share_inside(self, other: Box) -> float:
        """How much of this box lies in `other`, from 0 to 1."""
        return self.clipped(other).area / self.area if self.overlaps(other) and self.area else 0.0

    def iou(self, other: Box) -> float:
        shared = self.clipped(other).area if self.overlaps(other) else 0.0
        return shared / (self.area + other.area - shared) if shared else 0.0

    def gaps(self, other: Box) -> tuple[float, float]:
        """The free space between the two, across and down; negative where they overlap on that axis."""
        shared = self.clipped(other)
        return -shared.width, -shared.height

    def padded(self, x: float, y: float) -> Box:
        return Box(self.x1 - x, self.y1 - y, self.x2 + x, self.y2 + y)

    def shifted(self, x: float, y: float) -> Box:
        return Box(self.x1 + x, self.y1 + y, self.x2 + x, self.y2 + y)

    def scaled(self, factor: float) -> Box:
        return Box(*(edge * factor for edge in self))

    def moved_inside(self, bounds: Box) -> Box:
        """Slid into `bounds` at the same size, and cut only if it is the larger."""
        x = max(bounds.x1 - self.x1, 0) + min(bounds.x2 - self.x2, 0)
        y = max(bounds.y1 - self.y1, 0) + min(bounds.y2 - self.y2, 0)
        return self.shifted(x, y).clipped(bounds)

    def towards(self, other: Box, share: float) -> Box:
        return Box(*(mine + (theirs - mine) * share for mine, theirs in zip(self, other, strict=True)))

    def pixels(self) -> tuple[int, int, int, int]:
        """The whole pixels that it touches."""
        return math.floor(self.x1), math.floor(self.y1), math.ceil(self.x2), math.ceil(self.y2)

    def slices(self) -> tuple[slice, slice]:
        """The rows and columns that it touches in an array."""
        x1, y1, x2, y2 = (max(0, edge) for edge in self.pixels())
        return slice(y1, y2), slice(x1, x2)


def stays_put(one: Box, other: Box) -> bool:
    """Whether two boxes of text share a row and an anchor: their left edges, centres or right edges."""
    slack = 0.3 * max(one.height, other.height)
    drift = min(abs(one.x1 - other.x1), abs(one.centre[0] - other.centre[0]), abs(one.x2 - other.x2))
    return drift <= slack and abs(one.centre[1] - other.centre[1]) <= 0.6 * slack


def in_rows(boxes: Sequence[Box]) -> list[list[int]]:
    """The boxes' indices as rows, from the top, each from the left."""
    rows: list[list[int]] = []
    for index in sorted(range(len(boxes)), key=lambda index: boxes[index].centre[1]):
        if rows and all(side_by_side(boxes[index], boxes[other]) for other in rows[-1]):
            rows[-1].append(index)
        else:
            rows.append([index])
    return [sorted(row, key=lambda index: boxes[index].x1) for row in rows]


def side_by_side(one: Box, other: Box) -> bool:
    across, down = one.gaps(other)
    return -down > 0.5 * min(one.height, other.height) and -across < 0.5 * min(one.width, other.width)
