"""The part of a video that a question is about."""

import math
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import Any, TypeVar, cast

from readreel.index.index import Index
from readreel.scan.spotter import TextSpotter
from readreel.timeline import Timeline
from readreel.video import Video

Work = TypeVar("Work")


@dataclass(frozen=True)
class Clip:
    """The same clip comes with each question on it."""

    video: Video
    index: Index
    start: float = 0.0
    end: float = math.inf
    _work: dict[Hashable, Any] = field(default_factory=dict, repr=False)

    @property
    def duration(self) -> float:
        return min(self.end, self.video.duration) - self.start

    @property
    def spotter(self) -> TextSpotter:
        return self.index.spotter

    def scan(self) -> Timeline:
        """The clip's tracks and signs, from the index if they are there."""
        return self.once("scan", lambda: self.index.scan(self.video.path, self.start, self.end))

    def once(self, key: Hashable, work: Callable[[], Work]) -> Work:
        """Does `work` for the first question that needs it, and hands later ones the same result."""
        if key not in self._work:
            self._work[key] = work()
        return cast("Work", self._work[key])
