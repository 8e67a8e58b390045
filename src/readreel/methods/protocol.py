"""What a method is, and what it is given."""

import math
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import Any, Protocol, TypeVar

from readreel.index.index import Index
from readreel.models import VisionLanguageModel
from readreel.records import Answer, Scan
from readreel.spotting import TextSpotter
from readreel.video import Video

Work = TypeVar("Work")


@dataclass(frozen=True)
class Clip:
    """The part of a video that a question is about. The same clip comes with each question on it."""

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

    def scan(self) -> Scan:
        """The clip's tracks and signs, from the index if they are there."""
        return self.once("scan", lambda: self.index.scan(self.video.path, self.start, self.end))

    def once(self, key: Hashable, work: Callable[[], Work]) -> Work:
        """Does `work` for the first question that needs it, and hands later ones the same result."""
        if key not in self._work:
            self._work[key] = work()
        result: Work = self._work[key]
        return result


class Method(Protocol):
    def answer(self, clip: Clip, question: str, model: VisionLanguageModel) -> Answer: ...
