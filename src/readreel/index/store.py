"""One video's timeline on disk: an SQLite file of named, checksummed entries."""

import functools
import hashlib
import json
import sqlite3
import zlib
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from dataclasses import fields
from pathlib import Path
from typing import Any

from readreel import cache
from readreel.errors import StorageError
from readreel.geometry import Box
from readreel.index.seals import sealed, unsealed
from readreel.screen import Cell, Row, Screen, Table
from readreel.timeline import Reading, Sighting, Sign, Timeline, Track

_TABLE = "entries (name TEXT PRIMARY KEY, data BLOB NOT NULL)"
_DAMAGED = sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR


class Store:
    def __init__(self, path: Path) -> None:
        self.path = path

    def get(self, name: str) -> str | None:
        """None if it is missing or damaged, so that it is worked out again."""
        with suppress(sqlite3.Error, OSError, TypeError, UnicodeDecodeError):
            if self.path.is_file():  # connecting would make it
                with closing(sqlite3.connect(self.path, timeout=30)) as database:
                    row = database.execute("SELECT data FROM entries WHERE name = ?", [name]).fetchone()
                if row and (data := unsealed(f"{self.path.name} {name}", row[0])):
                    return zlib.decompress(data).decode()
        return None

    def once(self, name: str, work: Callable[[], str]) -> str:
        """The entry, which only one process works out if it is missing."""
        if (text := self.get(name)) is None:
            with self._locked(name):
                if (text := self.get(name)) is None:
                    self.put({name: (text := work())})
        return text

    def note(self, key: object, work: Callable[[], Any]) -> Any:
        """A result that goes when the timeline does. `key` holds all that decides it, and both must fit JSON."""
        text = functools.cache(lambda: json.dumps(work()))
        with suppress(StorageError):  # a read-only index only costs time
            return json.loads(self.once(f"note {hashlib.sha256(json.dumps(key).encode()).hexdigest()[:32]}", text))
        return json.loads(text())

    def put(self, entries: Mapping[str, str]) -> None:
        """In one transaction. A damaged file is replaced."""
        rows = [
            (name, sealed(f"{self.path.name} {name}", zlib.compress(text.encode(errors="replace"), 1)))
            for name, text in entries.items()
        ]
        try:
            if self._is_foreign():
                self.path.unlink(missing_ok=True)
            try:
                self._write(rows)
            except sqlite3.DatabaseError as error:
                if error.sqlite_errorcode & 0xFF not in _DAMAGED:
                    raise
                self.path.unlink(missing_ok=True)
                self._write(rows)
        except (sqlite3.Error, OSError) as error:
            raise cache.unwritable(self.path.parent, str(error)) from error

    def _is_foreign(self) -> bool:
        """Whether it has another schema, which might refuse an entry or keep a stale one beside it."""
        try:
            with closing(sqlite3.connect(self.path, timeout=30)) as database:
                others = database.execute("SELECT 1 FROM sqlite_master WHERE sql != ?", [f"CREATE TABLE {_TABLE}"])
                return bool(others.fetchall())
        except UnicodeDecodeError:  # SQLite's message quotes the damaged schema
            return True
        except sqlite3.Error:  # writing meets it too, and tells damage from a busy file
            return False

    def _write(self, rows: list[tuple[str, bytes]]) -> None:
        with closing(sqlite3.connect(self.path, timeout=30)) as database, database:
            database.execute(f"CREATE TABLE IF NOT EXISTS {_TABLE}")
            database.executemany("INSERT OR REPLACE INTO entries VALUES (?, ?)", rows)

    @contextmanager
    def _locked(self, name: str) -> Iterator[None]:
        from filelock import FileLock

        path = self.path.with_suffix(f".{zlib.crc32(name.encode()):x}.lock")
        try:
            held = FileLock(path).acquire()
        except OSError as error:
            raise cache.unwritable(path.parent, error.strerror) from error
        with held:
            yield
        with suppress(OSError):  # whoever still waits for it finds the entry there
            path.unlink()


def dump(record: Any) -> str:
    """Any of the records, each as the list of its fields."""
    return json.dumps(record, default=lambda item: [getattr(item, f.name) for f in fields(item)], separators=(",", ":"))


def load_tracks(rows: list[list[Any]]) -> tuple[Track, ...]:
    return tuple(Track(*_track_fields(row)) for row in rows)


def load_timeline(text: str, video: str) -> Timeline:
    _, width, height, duration, frame_rate, tracks, signs, unclear, warnings, screens = json.loads(text)
    groups = tuple(Sign(*_track_fields(row[:-1]), tracks=tuple(row[-1])) for row in signs)  # type: ignore[misc]
    read = load_tracks(tracks), groups, load_tracks(unclear)
    return Timeline(video, width, height, duration, frame_rate, *read, tuple(warnings), tuple(map(_screen, screens)))


def _screen(row: list[Any]) -> Screen:
    text, start, end, time, again, rows, tables, monospaced = row
    loaded = tuple(Table(_row(header), tuple(map(_row, body))) for header, body in tables)
    return Screen(text, start, end, time, tuple(again), tuple(map(_row, rows)), loaded, monospaced)


def _row(cells: list[Any]) -> Row:
    return tuple(Cell(text, Box(*box)) for text, box in cells)


def _track_fields(row: list[Any]) -> list[Any]:
    *plain, box, path, overlay, changes, rivals, foreign = row
    sightings = tuple(Sighting(time, Box(*edges)) for time, edges in path)
    return [
        *plain,
        Box(*box),
        sightings,
        overlay,
        tuple(Reading(*change) for change in changes),
        tuple(rivals),
        foreign,
    ]
