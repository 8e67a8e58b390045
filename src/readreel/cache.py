"""The folder of everything that can be worked out again, and its size limit."""

import os
import shutil
from collections.abc import Collection, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Literal, get_args

import platformdirs

from readreel.errors import StorageError, UsageError

Shelf = Literal["index", "encodings", "models", "features"]
DEFAULT_LIMIT_MB = 4000
SLACK = 0.01  # of the limit

_unchecked_bytes: dict[Path, int] = {}


def root() -> Path:
    return Path(os.environ.get("READREEL_CACHE_DIR") or platformdirs.user_cache_dir("readreel")).expanduser()


def folder(shelf: Shelf) -> Path:
    return made(root() / shelf)


def made(path: Path) -> Path:
    try:
        path.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise unwritable(path, error.strerror) from error
    return path


def unwritable(path: Path, cause: str | None) -> StorageError:
    remedy = "free some space, make it writable, or name another folder in READREEL_CACHE_DIR or --index"
    return StorageError(f"cannot write to {path} ({cause}): {remedy}")


def limit() -> int:
    """The bytes that indexes and encodings may take, half each."""
    megabytes = os.environ.get("READREEL_CACHE_MB", str(DEFAULT_LIMIT_MB))
    if not megabytes.isdecimal():
        raise UsageError(f"READREEL_CACHE_MB is {megabytes!r}: give a whole number of megabytes")
    return int(megabytes) * 10**6


def _files(folder: str | Path) -> Iterator[tuple[float, int, str]]:
    with suppress(FileNotFoundError), os.scandir(folder) as entries:
        for entry in entries:
            with suppress(FileNotFoundError):  # another process may be trimming too
                if entry.is_dir(follow_symlinks=False):
                    yield from _files(entry.path)
                else:
                    yield entry.stat().st_mtime, entry.stat().st_size, entry.path


def sizes() -> dict[Shelf, int]:
    return {shelf: sum(size for _, size, _ in _files(root() / shelf)) for shelf in get_args(Shelf)}


def make_room(added: Collection[Path]) -> None:
    """Removes the least recently used files like those `added`, until their shelf is within its half of the limit.

    Listing a shelf is slow, so a process does it for its first file, and then whenever it has added enough to matter.
    """
    shelf, suffix = next((path.parent, path.suffix) for path in added)
    with suppress(OSError):  # it is read-only, or another process has removed the new files
        unchecked = _unchecked_bytes.get(shelf, limit()) + sum(path.stat().st_size for path in added)
        _unchecked_bytes[shelf] = unchecked if unchecked < SLACK * limit() else 0
        if not _unchecked_bytes[shelf]:
            files = sorted(file for file in _files(shelf) if file[2].endswith(suffix))
            excess = sum(size for _, size, _ in files) - limit() // 2
            for _, size, name in files:
                if excess > 0 and Path(name) not in added:
                    Path(name).unlink(missing_ok=True)
                    excess -= size


def clear() -> None:
    """Removes readreel's own shelves only, as the folder may be one that holds other things."""
    for shelf in get_args(Shelf):
        if (root() / shelf).exists():
            shutil.rmtree(root() / shelf)
