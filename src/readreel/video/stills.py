"""A video of which only some pictures were kept."""

import math
from collections.abc import Callable, Generator, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import cast

import cv2
import numpy as np

from readreel.frame import Frame, Pixels
from readreel.timeline import Timeline
from readreel.video.video import SLACK, Video


@dataclass(frozen=True)
class Still:
    """A JPEG. Without `data` it is plain grey, which stands for a picture that is gone."""

    data: bytes | None
    width: int
    height: int

    @cached_property
    def _pixels(self) -> Pixels:
        pixels = cv2.imdecode(np.frombuffer(self.data, np.uint8), cv2.IMREAD_COLOR_RGB) if self.data else None
        return np.full((self.height, self.width, 3), 128, np.uint8) if pixels is None else cast("Pixels", pixels)

    def rgb(self) -> Pixels:
        return self._pixels

    def grey(self) -> Pixels:
        return cast("Pixels", cv2.cvtColor(self._pixels, cv2.COLOR_RGB2GRAY))


class Stills(Video):
    """`described` gives its name, size and warnings, and `shown_at` the frame that covers a time."""

    def __init__(self, described: Timeline, shown_at: Callable[[float], Frame]) -> None:
        self.path, self.width, self.height = Path(described.video), described.width, described.height
        self.duration, self.frame_rate, self.is_photo = described.duration, described.frame_rate, not described.duration
        self._warnings, self._shown_at = described.warnings, shown_at

    def warnings_between(self, start: float, end: float) -> list[str]:
        return list(self._warnings)

    def frames(self, start: float = 0.0, end: float = math.inf) -> Generator[Frame, None, None]:
        yield (frame := self._shown_at(start + SLACK))
        while frame.end < self.duration and frame.end <= end:
            yield (frame := self._shown_at(frame.end))

    def frames_at(self, times: Iterable[float]) -> Iterator[Frame]:
        return (self._shown_at(time + SLACK) for time in times)
