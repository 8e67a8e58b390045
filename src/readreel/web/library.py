"""The files that the server may show, and how far each one's scan has come."""

import hashlib
import math
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Literal

from readreel.errors import UsageError
from readreel.reader import Reader
from readreel.video import Video
from readreel.video.folders import videos_in
from readreel.web.failures import NotFoundError
from readreel.web.jobs import Job, Lane
from readreel.words import printable

State = Literal["waiting", "scanning", "ready", "cancelled", "failed"]

FRESH_FOR = 3.0  # seconds between looks at the folders


@dataclass(eq=False)
class Entry:
    """One version of one file: a file that changes gets a new id, so whatever has an id may be cached for good."""

    id: str
    path: Path
    name: str
    uploaded: bool = False
    scan: Job[int] | None = None  # gives the number of tracks

    @cached_property
    def video(self) -> Video:
        video = Video(self.path)
        video.duration  # noqa: B018 (it may take a pass over the file, which nobody should wait for later)
        return video

    @property
    def opened(self) -> Video | None:
        return vars(self).get("video")

    @property
    def state(self) -> State:
        if self.scan and self.scan.future.done() and not self.scan.future.exception():
            return "ready"
        if not self.scan or self.scan.cancelled:
            return "cancelled"
        if self.scan.future.done():
            return "failed"
        return "scanning" if self.scan.started else "waiting"


class Library:
    """Requests name a file only by its id here, and never by a path."""

    def __init__(self, paths: Sequence[Path], uploads: Path, scanning: Lane) -> None:
        if missing := [path for path in paths if not path.exists()]:
            raise UsageError(f"there is no {missing[0]}: name videos or folders that exist")
        self._roots = [uploads.resolve(), *(path.resolve() for path in paths)]
        self._scanning = scanning
        self._listed: dict[str, Entry] = {}
        self._unlisted: dict[str, Entry] = {}
        self._fresh_until = -math.inf
        self._lock = threading.RLock()

    def entries(self, refresh: bool = False) -> list[Entry]:
        """Uploads, the newest first, and then the folders. A file that is new is put in line for its scan."""
        with self._lock:
            if refresh or time.monotonic() > self._fresh_until:
                began, before = time.monotonic(), self._listed
                self._listed = {entry.id: before.get(entry.id, entry) for entry in self._on_disk()}
                for entry in before.values():
                    if entry.id not in self._listed:
                        self.cancel(entry)
                for entry in self._listed.values():
                    entry.scan = entry.scan or self._submit(entry, math.inf)
                self._fresh_until = began + max(FRESH_FOR, 20 * (time.monotonic() - began))
            return list(self._listed.values())

    def get(self, id: str) -> Entry:
        if id not in self._listed and id not in self._unlisted:
            self.entries()
        entry = self._listed.get(id) or self._unlisted.get(id)
        with suppress(OSError):
            if entry and _identity(entry.path) == id:
                return entry
        raise NotFoundError("that video is not in the library, or its file has changed: open it from the library")

    def admit(self, path: Path, name: str) -> Entry:
        """Lets a clip that is being labelled be played, without listing or scanning it."""
        id = _identity(path)
        return self._unlisted.setdefault(id, Entry(id, path, name))

    def want(self, entry: Entry) -> Job[int]:
        """Someone is waiting for this scan, so it goes before the rest, the shortest video first."""
        rank = entry.video.duration
        with self._lock:
            if entry.scan is None or entry.state in ("cancelled", "failed"):
                entry.scan = self._submit(entry, rank)
            elif rank < entry.scan.rank:
                self._scanning.promote(entry.scan, rank)
            return entry.scan

    def cancel(self, entry: Entry) -> None:
        if entry.scan:
            self._scanning.cancel(entry.scan)

    def _submit(self, entry: Entry, rank: float) -> Job[int]:
        def scan(reader: Reader) -> int:
            return len(reader.scan(entry.video.path).tracks)

        return self._scanning.submit(Job(scan, rank))

    def _on_disk(self) -> Iterator[Entry]:
        seen = set()
        for root in self._roots:
            uploaded, found = root is self._roots[0], []
            for path in videos_in([root]):
                with suppress(OSError):  # gone since it was listed, or a broken link
                    if path not in seen and path.is_file():
                        seen.add(path)
                        name = printable(path.name if path == root else path.relative_to(root).as_posix())
                        found.append((-path.stat().st_mtime * uploaded, Entry(_identity(path), path, name, uploaded)))
            yield from (entry for _, entry in sorted(found, key=lambda dated: dated[0]))


def _identity(path: Path) -> str:
    status = path.stat()
    version = f" {status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"
    return hashlib.sha256(bytes(path) + version.encode()).hexdigest()[:16]
