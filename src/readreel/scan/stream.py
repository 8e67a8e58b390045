"""Frames to a timeline as they go by, whether they come from a file or a live source."""

import copy
import threading
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import reduce

from readreel.frame import Frame
from readreel.geometry import Box
from readreel.scan.assembly import assembled
from readreel.scan.efforts import THOROUGH, Effort
from readreel.scan.glances import Glance, glances
from readreel.scan.screens.drafts import Draft, joined, screens_of
from readreel.scan.screens.watcher import ScreenWatcher
from readreel.scan.spotter import TextSpotter
from readreel.scan.tracker import Tracker
from readreel.timeline import Timeline, Track


@dataclass(frozen=True)
class Part:
    """What was read in a stretch of time, before it is joined to its neighbours."""

    fragments: tuple[Track, ...]
    drafts: tuple[Draft, ...]
    end: float
    warnings: tuple[str, ...] = ()

    def within(self, start: float, end: float) -> "Part":
        """The first and last frames may reach out of the stretch that was asked for."""
        end = min(end, self.end)
        fragments = (replace(each, start=max(each.start, start), end=min(each.end, end)) for each in self.fragments)
        drafts = (replace(each, start=max(each.start, start), end=min(each.end, end)) for each in self.drafts)
        return replace(self, fragments=tuple(fragments), drafts=tuple(drafts), end=end)


def timeline_of(empty: Timeline, parts: Sequence[Part], length: float) -> Timeline:
    """`empty` describes the video, and `length` is how many seconds of it the parts cover."""
    warnings = tuple(dict.fromkeys(warning for part in parts for warning in part.warnings))
    screens = screens_of(reduce(joined, (part.drafts for part in parts), list[Draft]()))
    fragments = (fragment for part in parts for fragment in part.fragments)
    return assembled(replace(empty, warnings=warnings, screens=screens), fragments, length)


class StreamScanner:
    """It keeps only the last second or so of pictures, and three that showed a screen."""

    def __init__(self, spotter: TextSpotter, bounds: Box, area: Box | None = None, effort: Effort = THOROUGH) -> None:
        self._spotter, self._bounds, self._area = spotter, bounds, area or bounds
        self._effort = effort
        self._tracker = Tracker(spotter, bounds, self._area, self._effort)
        self._screens = ScreenWatcher(spotter, self._area, self._effort.close_looks)
        self._start, self._frames = 0.0, 0
        self._glanced: Frame | None = None
        self._last: Frame | None = None
        self._lock = threading.Lock()

    def feed(self, frames: Iterable[Frame]) -> None:
        """Reads until they end. More may be fed afterwards, as when a source comes back, for one full search."""
        resumed = self._last
        for glance in glances(self._noted(frames), self._area, self._effort.interval):
            if isinstance(glance, Glance):
                # Whatever showed before the break may have gone.
                self._read(
                    replace(glance, regions=[self._area], frames=[resumed, *glance.frames]) if resumed else glance
                )
                resumed = None

    def timeline(self, source: str = "") -> Timeline:
        """All so far. The source of the frames may ask between any two of them, and another thread at any moment."""
        with self._lock:
            # Finishing ends the trails, so it is done to a copy.
            shared = [self._spotter, *(part for part in vars(self._tracker).values() if isinstance(part, Iterator))]
            part = self._part(copy.deepcopy(self._tracker, {id(each): each for each in shared}))
            length, frames = part.end - self._start, self._frames
        size = round(self._bounds.width), round(self._bounds.height)
        return timeline_of(Timeline(source, *size, part.end, frames / length if length else 0.0), [part], length)

    def finish(self) -> Part:
        """Nothing may be fed after this."""
        with self._lock:
            return self._part(self._tracker)

    def _noted(self, frames: Iterable[Frame]) -> Iterator[Frame]:
        for frame in frames:
            with self._lock:
                self._start = self._start if self._last else frame.time
                self._last, self._frames = frame, self._frames + 1
            yield frame

    def _read(self, glance: Glance) -> None:
        with self._lock:
            self._tracker.update(glance)
            if self._effort.screens:
                self._screens.update(glance, self._tracker.showing())
            self._glanced = glance.frame

    def _part(self, tracker: Tracker) -> Part:
        if not (self._glanced and self._last):
            return Part((), (), self._last.end if self._last else self._start)
        drafts = self._screens.drafts([self._glanced, self._last])
        return Part(tuple(tracker.finish(self._last)), tuple(drafts), self._last.end)
