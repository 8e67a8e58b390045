"""The scan of a live source, written to the index as it goes."""

import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import count

from readreel.frame import Frame
from readreel.index.recording import Recording
from readreel.index.runs import FRAME_RATE
from readreel.index.store import dump
from readreel.jpeg import jpeg
from readreel.scan.assembly import sorted_out
from readreel.scan.efforts import Effort
from readreel.scan.glances import Glance
from readreel.scan.lookout import Lookout
from readreel.scan.overlays import LONG_STAY
from readreel.scan.screens.watcher import ScreenWatcher
from readreel.scan.spotter import TextSpotter
from readreel.scan.stream import Part
from readreel.scan.tracker import Tracker
from readreel.timeline import Timeline, Track

SAVE_EVERY = 1.0  # seconds, and before any event
SCREENS_EVERY = 10.0
PICTURE_EVERY = 5.0  # while only the scenery changes
QUALITY = 85
SIGHTINGS = 16  # of a line that is still followed: as many of its latest are kept, and about as many of the rest


class Scribe:
    """One part of a run. As in a file, parts share no state, which keeps memory flat."""

    def __init__(self, first: Frame, spotter: TextSpotter, effort: Effort, recording: Recording, run: int) -> None:
        self._recording, self._run, bounds = recording, run, first.bounds
        self._lookout, self._tracker = Lookout(bounds), Tracker(spotter, bounds, bounds, effort)
        self._screens = ScreenWatcher(spotter, bounds, effort.close_looks)
        self._empty = Timeline("", round(bounds.width), round(bounds.height), 0.0, FRAME_RATE)
        self.start, self._latest, self._glanced = first.time, first, first
        self._glance: Glance | None = None
        self._unfinished: list[Track] = []
        self._unsaved: list[Track] = []
        self._pictured: list[str] | None = None
        self._saved_at = self._pictured_at = -math.inf
        self._screens_at, self._batches = first.time, count()

    def read(self, frames: Sequence[Frame], interval: float) -> Timeline | None:
        """If it took a look at the last frame, the lines that show or have just gone."""
        self._latest, self._glance = frames[-1], self._lookout.glance(frames, interval)
        if not self._glance:
            return None
        self._tracker.update(self._glance)
        ended, self._unfinished = self._tracker.take_ended(), [*map(_thinned, self._tracker.unfinished(self._latest))]
        self._unsaved += ended
        return sorted_out(self._empty, [*ended, *self._unfinished], max(self._latest.end, LONG_STAY / 4))

    def save(self) -> None:
        """All the text so far."""
        frame = self._latest
        parts = {"unfinished": dump(Part(tuple(self._unfinished), (), frame.end))}
        if self._unsaved:
            parts[f"ended {self.start} {next(self._batches)}"] = dump(Part(tuple(self._unsaved), (), frame.end))
        self._recording.put_parts(self._run, self.start, frame.end, parts)
        self._unsaved, self._saved_at = [], frame.time

    def save_picture(self) -> None:
        """Only if the one before cannot stand for it."""
        frame, showing = self._latest, [track for track in self._unfinished if track.end >= self._latest.end]
        texts, has_moved = [track.text for track in showing], not all(track.stays_put for track in showing)
        is_stale = has_moved or frame.time - self._pictured_at > PICTURE_EVERY
        if texts != self._pictured or (is_stale and self._glance and self._glance.regions):
            self._recording.put_picture(self._run, frame.time, jpeg(frame.picture(), QUALITY))
            self._pictured, self._pictured_at = texts, frame.time

    def tidy(self) -> None:
        """The work on a look that can wait until its events are out."""
        if self._glance and self._glance.regions:
            self._screens.update(self._glance, self._tracker.showing())
            self._glanced = self._glance.frame
        if self._latest.time - self._saved_at >= SAVE_EVERY:
            self.save()
        if self._latest.time - self._screens_at >= SCREENS_EVERY:
            self._save_screens()

    def finish(self) -> None:
        self._unsaved, self._unfinished = [*self._unsaved, *self._tracker.finish(self._latest)], []
        self.save()
        self._save_screens()

    def _save_screens(self) -> None:
        frame = self._latest
        part = Part((), tuple(self._screens.drafts([self._glanced, frame])), frame.end)
        self._recording.put_parts(self._run, self.start, frame.end, {f"screens {self.start}": dump(part)})
        self._screens_at = frame.time


def _thinned(track: Track) -> Track:
    earlier, latest = track.path[:-SIGHTINGS], track.path[-SIGHTINGS:]
    return replace(track, path=(*earlier[:: 1 + len(earlier) // SIGHTINGS], *latest))
