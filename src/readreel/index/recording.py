"""What was seen of a live source: one SQLite file, which others read while it is written."""

import hashlib
import json
import os
import sqlite3
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from readreel import cache
from readreel.video.address import Address
from readreel.video.edition import Edition

RECORDING_VERSION = 2  # raise it whenever the tables, or the way that a part is dumped, change
_TABLES = """
    PRAGMA journal_mode = WAL;
    PRAGMA synchronous = NORMAL;
    CREATE TABLE IF NOT EXISTS runs (
        run INTEGER PRIMARY KEY AUTOINCREMENT, label TEXT, clip BLOB, width INTEGER, height INTEGER, until REAL,
        edition TEXT);
    CREATE TABLE IF NOT EXISTS parts (run INTEGER, name TEXT, start REAL, part TEXT, PRIMARY KEY (run, name));
    CREATE TABLE IF NOT EXISTS events (run INTEGER, event TEXT);
    CREATE TABLE IF NOT EXISTS pictures (run INTEGER, time REAL, size INTEGER, jpeg BLOB);
    CREATE INDEX IF NOT EXISTS events_by_run ON events (run);
    CREATE INDEX IF NOT EXISTS pictures_by_time ON pictures (run, time, size);
"""


def recording_file(address: Address, index: Path | None) -> Path:
    """In a folder of its own, so that it and its journal are only ever removed together."""
    is_on_disk = address.kind in ("file", "folder")
    name = Path(address.name).resolve() if is_on_disk else Path(address.name)
    digest = hashlib.sha256(os.fsencode(f"{RECORDING_VERSION} {name}")).hexdigest()[:32]
    return (index or cache.root() / "index") / f"{digest}.live" / "recording.sqlite"


def holds(clip: Path, edition: str) -> bool:
    """Whether the file still holds what a run read of it."""
    fields = json.loads(edition)
    return fields is not None and Edition(*fields).is_in(clip)


class Recording:
    """Each write is complete when it returns, so a kill loses none. Any thread may write.

    A *run* is one watch of a stream, or one clip. The oldest pictures of any run go once all take `picture_bytes`.
    """

    def __init__(self, file: Path, picture_bytes: float) -> None:
        self._file, self._limit, self._lock = file, picture_bytes, threading.Lock()
        cache.made(file.parent)
        try:
            self._database = sqlite3.connect(file, timeout=30, check_same_thread=False)
            self._database.executescript(_TABLES)
        except sqlite3.Error as error:
            raise cache.unwritable(file.parent, str(error)) from error
        self._size = 0

    def begin(self, label: str, clip: Path | None, width: int, height: int, start: float) -> int:
        """The number of a new run, or of the clip's own if it has grown and is read on from `start`."""
        name, edition = clip and bytes(clip.absolute()), json.dumps(clip and Edition.of(clip))
        with self._writing() as database:
            self._size = database.execute("SELECT total(size) FROM pictures").fetchone()[0]
            latest = "SELECT run, edition FROM runs WHERE clip = ? ORDER BY run DESC LIMIT 1"
            if clip and start > 0 and (last := database.execute(latest, (name,)).fetchone()) and holds(clip, last[1]):
                database.execute("UPDATE runs SET edition = ? WHERE run = ?", (edition, last[0]))
                return int(last[0])
            row = label.encode(errors="replace").decode(), name, width, height, edition
            return database.execute("INSERT INTO runs VALUES (NULL, ?, ?, ?, ?, 0, ?)", row).lastrowid or 0

    def put_parts(self, run: int, start: float, until: float, parts: Mapping[str, str]) -> None:
        """Each replaces the one of its name."""
        with self._writing() as database:
            rows = [(run, name, start, part) for name, part in parts.items()]
            database.executemany("INSERT OR REPLACE INTO parts VALUES (?, ?, ?, ?)", rows)
            database.execute("UPDATE runs SET until = ? WHERE run = ?", (until, run))
        cache.mark_used(self._file.parent)

    def put_events(self, run: int, events: Sequence[dict[str, Any]]) -> None:
        with self._writing() as database:
            database.executemany("INSERT INTO events VALUES (?, ?)", [(run, json.dumps(event)) for event in events])

    def put_picture(self, run: int, time: float, jpeg: bytes) -> None:
        with self._writing() as database:
            database.execute("INSERT INTO pictures VALUES (?, ?, ?, ?)", (run, time, len(jpeg), jpeg))
            self._size += len(jpeg)
            oldest = "SELECT rowid, size FROM pictures ORDER BY rowid LIMIT 1"
            while self._size > self._limit and (row := database.execute(oldest).fetchone()):
                database.execute("DELETE FROM pictures WHERE rowid = ?", row[:1])
                self._size -= row[1]

    def close(self) -> None:
        with self._lock:
            self._database.close()

    @contextmanager
    def _writing(self) -> Iterator[sqlite3.Connection]:
        try:
            with self._lock, self._database:
                yield self._database
        except sqlite3.Error as error:
            raise cache.unwritable(self._file.parent, str(error)) from error
