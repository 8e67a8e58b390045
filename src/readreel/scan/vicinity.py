"""What lies near a box, found without a look at everything else in the picture."""

import math
from collections import defaultdict
from collections.abc import Iterator
from heapq import heappop, heappush
from itertools import count, product
from typing import Generic, TypeVar

from readreel.errors import VideoError
from readreel.geometry import Box

Item = TypeVar("Item")

MOST_LINES = 10_000  # on screen at once; a 4K spreadsheet has about 3,000
CELL = 128  # pixels: smaller cells hold fewer strangers, and a box lies in more of them


def check_crowd(lines: int) -> None:
    if lines > MOST_LINES:
        raise VideoError(f"over {MOST_LINES:,} lines of text show at once: read a part of the picture with --region")


class Vicinity(Generic[Item]):
    """Items by the boxes that they cover, until a time. They come back in the order that they were added."""

    def __init__(self) -> None:
        self._items: dict[int, tuple[Item, Box]] = {}
        self._cells: dict[tuple[int, int], set[int]] = defaultdict(set)
        self._ends: list[tuple[float, int]] = []
        self._keys = count()

    def add(self, item: Item, box: Box, until: float = math.inf) -> None:
        self._items[key := next(self._keys)] = item, box
        check_crowd(len(self._items))
        heappush(self._ends, (until, key))
        for cell in _cells(box):
            self._cells[cell].add(key)

    def near(self, box: Box) -> dict[int, Item]:
        """Those whose boxes overlap this one, each under the key that removes it."""
        keys = {key for cell in _cells(box) for key in self._cells.get(cell, ())}
        return {key: self._items[key][0] for key in sorted(keys) if self._items[key][1].overlaps(box)}

    def all(self) -> list[Item]:
        return [item for item, _ in self._items.values()]

    def remove(self, key: int) -> Item:
        item, box = self._items.pop(key)
        for cell in _cells(box):
            self._cells[cell].remove(key)
        return item

    def expire(self, time: float) -> list[Item]:
        """Removes and returns those that ended before `time`."""
        ended = []
        while self._ends and self._ends[0][0] < time:
            if (key := heappop(self._ends)[1]) in self._items:
                ended.append(key)
        return [self.remove(key) for key in sorted(ended)]


def _cells(box: Box) -> Iterator[tuple[int, int]]:
    x1, y1, x2, y2 = (math.floor(edge / CELL) for edge in box)
    return product(range(x1, x2 + 1), range(y1, y2 + 1))
