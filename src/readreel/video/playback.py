"""Files as a live source: one that plays at its own speed, or a folder into which clips arrive."""

import logging
import threading
import time
from collections.abc import Callable, Generator, Iterator
from contextlib import closing, suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from readreel.errors import VideoError
from readreel.video.arrival import FAR_BEHIND, Arrival, Lost, Pause
from readreel.video.edition import Edition
from readreel.video.folders import videos_in
from readreel.video.video import Video

log = logging.getLogger(__name__)

POLL = 0.5  # seconds between listings of a folder
QUIET = 1.0  # seconds for which a file must stay as it is, to count as complete
RECENT = 60.0  # seconds: a clip that came earlier than this before the watch is no news


class _State(NamedTuple):
    file: tuple[int, int | Path]
    size: int
    modified: int
    touched: float  # a move or a chmod counts too, so a clip that comes with an old date is still news


class _Done(NamedTuple):
    state: _State
    edition: Edition | None = None
    end: float = 0.0  # the seconds of it that were read
    has_failed: bool = False

    def covers(self, state: _State) -> bool:
        """A new name or mode may be all that an unreadable clip needed."""
        return self.state == (state if self.has_failed else state._replace(touched=self.state.touched))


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

    def __init__(self, folder: Path, stop: threading.Event, is_left_out: Callable[[Path], bool] | None = None) -> None:
        self._folder, self._stop, self._since = folder, stop, time.time() - RECENT
        self._is_left_out = is_left_out
        self._done: dict[Path, _Done] = {}

    def __iter__(self) -> Generator[Arrival | Lost | Pause, None, None]:
        seen = {path: (state, time.monotonic()) for path, state in self._listed().items()}
        self._done = {path: _Done(state) for path, (state, _) in seen.items() if state.touched < self._since}
        if self._done:
            log.info("Leaving out %d clips from before the watch: `search` and `ask` read those", len(self._done))
        while not self._stop.wait(POLL):
            if not self._folder.is_dir():
                yield Lost("the folder has gone")
                continue
            listed, now = self._listed(), time.monotonic()
            seen = {p: seen[p] if p in seen and seen[p][0] == state else (state, now) for p, state in listed.items()}
            files = {done.state.file: done for done in self._done.values()}  # a renamed one is the same clip
            self._done = {p: done for p in listed if (done := files.get(listed[p].file) or self._done.get(p))}
            for path in sorted(listed, key=lambda path: (listed[path].touched, path)):
                is_new = path not in self._done or not self._done[path].covers(listed[path])
                if is_new and now - seen[path][1] >= QUIET:
                    yield from self._read(path, listed[path])

    def _read(self, path: Path, state: _State) -> Iterator[Arrival | Pause]:
        before, edition = self._done.get(path), Edition.of(path)
        # Otherwise it is another clip under the same name.
        end = before.end if before and before.edition and before.edition.is_in(path) else 0.0
        try:
            for arrival in _arrivals(Video(path), end):
                if self._stop.is_set():
                    return
                end = arrival.frame.end
                yield arrival
        except VideoError as error:
            log.warning("Skipped until it changes: %s", error)
        self._done[path] = _Done(state, edition, end, has_failed=not end)
        yield Pause()

    def _listed(self) -> dict[Path, _State]:
        states = {}
        for path in videos_in([self._folder]):
            if self._is_left_out and self._is_left_out(path):
                continue
            with suppress(OSError):  # it has just gone
                status = path.stat()
                file = status.st_dev, status.st_ino or path  # some network drives number no files
                states[path] = _State(file, status.st_size, status.st_mtime_ns, status.st_ctime)
        return states
