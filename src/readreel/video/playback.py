"""Files as a live source: one that plays at its own speed, or a folder into which clips arrive."""

import logging
import threading
import time
from collections.abc import Generator, Iterator
from contextlib import closing, suppress
from dataclasses import replace
from pathlib import Path

from readreel.errors import VideoError
from readreel.video.arrival import FAR_BEHIND, Arrival, Lost, Pause
from readreel.video.folders import videos_in
from readreel.video.video import Video

log = logging.getLogger(__name__)

POLL = 0.5  # seconds between listings of a folder
QUIET = 1.0  # seconds for which a file must stay as it is, to count as complete
RECENT = 60.0  # seconds: a clip that came earlier than this before the watch is no news

State = tuple[int, float]  # a file's size, and when it last changed


def played(path: Path, stop: threading.Event) -> Generator[Arrival, None, None]:
    for arrival in _arrivals(Video(path), 0.0):
        if stop.wait(max(0.0, arrival.lead)):
            return
        yield arrival._replace(lead=min(0.0, arrival.lead))


def _arrivals(video: Video, start: float) -> Iterator[Arrival]:
    """As fast as they are taken. When far behind, it seeks to where a player would be."""
    zero, seek_to = time.monotonic() - start, [start]
    while seek_to:
        with closing(video.frames(start := seek_to.pop())) as frames:
            for frame in frames:
                lead = zero + frame.time - time.monotonic()
                yield Arrival(replace(frame, end=1.0) if frame.is_photo else frame, lead, video.path)
                if lead < -FAR_BEHIND and start + FAR_BEHIND < frame.time < video.duration + lead:
                    seek_to.append(frame.time - lead)
                    break


class Inbox:
    """A folder's clips, each once it is complete, and the oldest first. One that grows again is read on."""

    def __init__(self, folder: Path, stop: threading.Event) -> None:
        self._folder, self._stop, self._since = folder, stop, time.time() - RECENT
        self._done: dict[Path, tuple[State, float]] = {}  # with the seconds of it that were read

    def __iter__(self) -> Generator[Arrival | Lost | Pause, None, None]:
        seen = {path: (state, time.monotonic()) for path, state in self._listed().items()}
        self._done = {path: (state, 0.0) for path, (state, _) in seen.items() if state[1] < self._since}
        if self._done:
            log.info("Leaving out %d clips from before the watch: `search` and `ask` read those", len(self._done))
        while not self._stop.wait(POLL):
            if not self._folder.is_dir():
                yield Lost("the folder has gone")
                continue
            listed, now = self._listed(), time.monotonic()
            seen = {p: seen[p] if p in seen and seen[p][0] == state else (state, now) for p, state in listed.items()}
            self._done = {path: done for path, done in self._done.items() if path in listed}
            for path in sorted(listed, key=lambda path: (listed[path][1], path)):
                is_new = path not in self._done or self._done[path][0] != listed[path]
                if is_new and now - seen[path][1] >= QUIET:
                    yield from self._read(path, listed[path])

    def _read(self, path: Path, state: State) -> Iterator[Arrival | Pause]:
        (size, _), end = self._done.get(path, (state, 0.0))
        end *= state[0] > size  # otherwise it is another clip under the same name
        try:
            for arrival in _arrivals(Video(path), end):
                if self._stop.is_set():
                    return
                end = arrival.frame.end
                yield arrival
        except VideoError as error:
            log.warning("Skipped until it changes: %s", error)
        self._done[path] = state, end
        yield Pause()

    def _listed(self) -> dict[Path, State]:
        states = {}
        for path in videos_in([self._folder]):
            with suppress(OSError):  # it has just gone
                states[path] = (status := path.stat()).st_size, status.st_ctime
        return states
