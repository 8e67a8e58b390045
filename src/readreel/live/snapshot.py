"""Some signs of the present as a photo that is already scanned, which the queries and the methods take as any other."""

import math
import os
import threading
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TypeVar

from readreel.frame import Frame, Pixels
from readreel.geometry import Box
from readreel.index.clip import Clip
from readreel.index.index import Index, Notes, unnoted
from readreel.live.presence import Presence
from readreel.scan.spotter import Quad, Recognition, TextSpotter
from readreel.timeline import Sighting, Sign, Timeline, Track
from readreel.video.stills import Stills

Item = TypeVar("Item", bound=Track)
Signs = Sequence[tuple[Sign, Sequence[Presence]]]


class SharedSpotter:
    """A method may take a closer look of its own, in the model's thread."""

    def __init__(self, spotter: TextSpotter) -> None:
        self._spotter, self._lock = spotter, threading.Lock()

    def detect(self, pixels: Pixels, scale: float) -> list[Quad]:
        with self._lock:
            return self._spotter.detect(pixels, scale)

    def read(self, pixels: Pixels, lines: Sequence[Quad]) -> list[Recognition]:
        with self._lock:
            return self._spotter.read(pixels, lines)


@dataclass(frozen=True, kw_only=True)
class _Scanned(Index):
    timeline: Timeline

    def scan(self, path: Path, start: float = 0.0, end: float = math.inf, region: Box | None = None) -> Timeline:
        return self.timeline

    def notes(self, path: Path) -> Notes:
        return unnoted


def snapshot(frame: Frame, signs: Signs, spotter: TextSpotter) -> Clip:
    def held(item: Item) -> Item:
        box = item.box_at(frame.time)
        return replace(item, start=0.0, end=0.0, time=0.0, box=box, path=(Sighting(0.0, box),), overlay=False)

    tracks = tuple(held(line.track) for _, lines in signs for line in lines)
    size = round(frame.bounds.width), round(frame.bounds.height)
    timeline = Timeline(os.devnull, *size, 0.0, 1.0, tracks, tuple(held(sign) for sign, _ in signs))
    video = Stills(timeline, lambda _: Frame(0.0, 0.0, frame.source, is_photo=True))
    return Clip(video, _Scanned(spotter, timeline=timeline))
