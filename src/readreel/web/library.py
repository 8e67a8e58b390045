"""The files that the server may show, and how far each one's scan has come."""

import hashlib
import math
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Literal

from readreel.errors import StorageError, UsageError
from readreel.reader import Reader
from readreel.video import Video
from readreel.video.folders import videos_in
from readreel.web.failures import NotFoundError
from readreel.web.jobs import Job, Lane
from readreel.web.outline import outline_of
from readreel.web.playback import Playback, playback_of
from readreel.words import printable

State = Literal["waiting", "scanning", "ready", "cancelled", "failed"]

FRESH_FOR = 3.0  # seconds between looks at the folders


@dataclass(eq=False)
class Entry:
    """One version of one file: a file that changes gets a new id, so whatever has an id may be cached for good.

    What is stored goes by `key`, which outlasts a change to the file's permissions or tags.
    """

    id: str
    key: str
    path: Path
    name: str
    uploaded: bool = False
    scan: Job[int] | None = None  # gives the number of tracks
    playback: Playback | None = None  # once it has been opened

    @classmethod
    def of(cls, path: Path, name: str, uploaded: bool = False) -> "Entry":
        return cls(*_identity(path), path, name, uploaded)

    @property
    def stem(self) -> str:
        return self.name.rpartition("/")[2].rpartition(".")[0]

    @cached_property
    def video(self) -> Video:
        video = Video(self.path)
        video.duration  # noqa: B018 (it may take a pass over the file, which nobody should wait for later)
        self.playback = playback_of(self.path)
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

    @property
    def is_unscanned(self) -> bool:
        return self.state in ("waiting", "scanning")


class Library:
    """Requests name a file only by its id here, and never by a path. `gone` is told of a file that has left."""

    def __init__(self, paths: Sequence[Path], uploads: Path, scanning: Lane, gone: Callable[[Entry], None]) -> None:
        if missing := [path for path in paths if not path.exists()]:
            if "@" in str(missing[0]) or ":/" in str(missing[0])[2:]:  # not quoted: it may hold a password
                raise UsageError("one of the paths does not exist: give a stream's address with --watch")
            raise UsageError(f"there is no {missing[0]}: name videos or folders that exist")
        self._roots = [uploads.resolve(), *(path.resolve() for path in paths)]
        self.key = _digest(b"\0".join(sorted(map(bytes, self._roots))))
        self._scanning, self._gone = scanning, gone
        self._cancelled = self._roots[0] / ".cancelled"  # an empty file for each scan that is not to resume by itself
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
                        self._gone(entry)
                for entry in self._listed.values():
                    if not entry.scan and not (self._cancelled / entry.key).exists():
                        entry.scan = self._submit(entry, math.inf)
                self._fresh_until = began + max(FRESH_FOR, 20 * (time.monotonic() - began))
            return list(self._listed.values())

    @property
    def listed(self) -> list[Entry]:
        """As they were last seen. This takes no lock."""
        return list(self._listed.values())

    def scanned(self) -> tuple[list[Entry], int]:
        """Those that are ready, and how many are not."""
        entries = self.entries()
        ready = [entry for entry in entries if entry.state == "ready"]
        return ready, len(entries) - len(ready)

    def get(self, id: str) -> Entry:
        if id not in self._listed and id not in self._unlisted:
            self.entries()
        entry = self._listed.get(id) or self._unlisted.get(id)
        with suppress(OSError):
            if entry and _identity(entry.path)[0] == id:
                return entry
        raise NotFoundError("that video is not in the library, or its file has changed: open it from the library")

    def admit(self, path: Path, name: str) -> Entry:
        """Lets a clip that is being labelled be played, without listing or scanning it."""
        entry = Entry.of(path, name)
        return self._unlisted.setdefault(entry.id, entry)

    def want(self, entry: Entry) -> Job[int]:
        """Someone is waiting for this scan, so it goes before the rest, the shortest video first."""
        rank = entry.video.duration
        with self._lock:
            if entry.scan is None or entry.state in ("cancelled", "failed"):
                entry.scan = self._submit(entry, rank)
                self._unmark(entry)
            elif rank < entry.scan.rank:
                self._scanning.promote(entry.scan, rank)
            return entry.scan

    def cancel(self, entry: Entry) -> None:
        """It stays cancelled until someone wants it, also when the server starts again."""
        with self._lock:
            if not entry.scan or not entry.is_unscanned:
                return
            try:
                self._cancelled.mkdir(exist_ok=True)
                (self._cancelled / entry.key).touch()
            except OSError as error:
                raise StorageError(f"the scan will resume at a restart ({error.strerror}): check the disk") from error
            finally:
                self._scanning.cancel(entry.scan)

    def _unmark(self, entry: Entry) -> None:
        with suppress(OSError):
            (self._cancelled / entry.key).unlink()

    def _submit(self, entry: Entry, rank: float) -> Job[int]:
        def scan(reader: Reader) -> int:
            timeline = cache(lambda: reader.scan(entry.path))
            outline_of(reader, entry.video.path, "signs", timeline)
            tracks = outline_of(reader, entry.path, "tracks", timeline).lines
            self._unmark(entry)  # a cancel may have come too late
            return tracks

        return self._scanning.submit(Job(scan, rank, video=entry.id))

    def _on_disk(self) -> Iterator[Entry]:
        seen = set()
        for root in self._roots:
            uploaded, found = root is self._roots[0], []
            for path in videos_in([root]):
                with suppress(OSError):  # gone since it was listed, or a broken link
                    if path not in seen and path.is_file():
                        seen.add(path)
                        name = printable(path.name if path == root else path.relative_to(root).as_posix())
                        found.append((-path.stat().st_mtime * uploaded, Entry.of(path, name, uploaded)))
            yield from (entry for _, entry in sorted(found, key=lambda dated: dated[0]))


def _identity(path: Path) -> tuple[str, str]:
    """An entry's id and key."""
    status = path.stat()
    version = bytes(path) + f" {status.st_size} {status.st_mtime_ns}".encode()
    return _digest(version + f" {status.st_ctime_ns}".encode()), _digest(version)


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:16]
