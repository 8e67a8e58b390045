"""One timed picture of a video."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import Protocol

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from readreel.geometry import Box

Pixels = NDArray[np.uint8]


class Drawable(Protocol):
    """A decoded picture. Most frames are never looked at, so it is converted only on request."""

    def rgb(self) -> Pixels: ...

    def grey(self) -> Pixels: ...


@dataclass(frozen=True)
class Frame:
    """One upright picture, on screen from `time` until `end`."""

    time: float
    end: float
    source: Drawable = field(repr=False)
    is_photo: bool = False

    @property
    def pixels(self) -> Pixels:
        """Rows × columns × RGB."""
        return self.source.rgb()

    @property
    def grey(self) -> Pixels:
        return self.source.grey()

    @property
    def bounds(self) -> Box:
        return Box(0, 0, *self.grey.shape[::-1])

    def picture(self, box: Box | None = None) -> Image.Image:
        return Image.fromarray(self.pixels[box.slices()] if box else self.pixels)


def reported(frames: Iterable[Frame], report: Callable[[float], None]) -> Iterator[Frame]:
    for frame in frames:
        report(frame.time)
        yield frame
