"""What a model keeps between calls, and how much of it."""

import hashlib
import math
from collections import OrderedDict
from collections.abc import Hashable
from dataclasses import dataclass
from typing import Generic, TypeVar

from PIL import Image

from readreel.models.protocol import Picture

Value = TypeVar("Value")

PICTURE_PIXELS = 1280 * 720  # about 1,200 tokens for Qwen


def within(picture: Picture, pixels: float) -> Picture:
    scale = math.sqrt(pixels / (picture.width * picture.height))
    size = max(1, round(picture.width * scale)), max(1, round(picture.height * scale))
    return picture.resize(size, Image.Resampling.LANCZOS) if scale < 1 else picture


@dataclass(frozen=True)
class Prepared:
    """A picture at the size that a model takes, named by its content. Its features are computed on first use."""

    key: str
    picture: Picture

    @classmethod
    def of(cls, picture: Picture) -> "Prepared":
        digest = hashlib.sha256(repr(picture.size).encode() + picture.tobytes())
        return cls(digest.hexdigest()[:32], picture)


class Recent(Generic[Value]):
    """The most recently used values whose sizes add up to at most `capacity`."""

    def __init__(self, capacity: int) -> None:
        self._room = capacity
        self._items: OrderedDict[Hashable, tuple[Value, int]] = OrderedDict()

    def get(self, key: Hashable) -> Value | None:
        if key not in self._items:
            return None
        self._items.move_to_end(key)
        return self._items[key][0]

    def put(self, key: Hashable, value: Value, size: int) -> None:
        if key in self._items:
            self._room += self._items.pop(key)[1]
        self._items[key] = value, size
        self._room -= size
        while self._room < 0:
            self._room += self._items.popitem(last=False)[1][1]

    def clear(self) -> None:
        self._room += sum(size for _, size in self._items.values())
        self._items.clear()
