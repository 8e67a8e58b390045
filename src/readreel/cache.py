"""The folder of everything that can be worked out again, and its size limit."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Literal, get_args

import platformdirs

from readreel.errors import StorageError, UsageError

Shelf = Literal["index", "encodings", "models", "features"]
DEFAULT_LIMIT_MB = 4000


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
    return StorageError(f"cannot write to {path} ({cause}): free some space, or set READREEL_CACHE_DIR or --index")


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yields a scratch path that becomes `path` in one step, so that nobody ever reads half a file."""
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=".writing-") as scratch:
        draft = Path(scratch, path.name)
        yield draft
        draft.replace(path)


def limit() -> int:
    """The bytes that indexes and encodings may take, half each."""
    megabytes = os.environ.get("READREEL_CACHE_MB", str(DEFAULT_LIMIT_MB))
    if not megabytes.isdecimal():
        raise UsageError(f"READREEL_CACHE_MB is {megabytes!r}: give a whole number of megabytes")
    return int(megabytes) * 10**6


def _files(shelf: Shelf) -> list[tuple[float, int, Path]]:
    found = []
    for path in (root() / shelf).rglob("*"):
        with suppress(FileNotFoundError):  # another process may be trimming too
            if path.is_file():
                status = path.stat()
                found.append((status.st_mtime, status.st_size, path))
    return found


def sizes() -> dict[Shelf, int]:
    return {shelf: sum(size for _, size, _ in _files(shelf)) for shelf in get_args(Shelf)}


def trim(shelf: Shelf, suffix: str, keep: Path | None = None) -> None:
    """Removes the least recently used files until the shelf is within its half of the limit."""
    files = sorted(file for file in _files(shelf) if file[2].suffix == suffix)
    excess = sum(size for _, size, _ in files) - limit() // 2
    for _, size, path in files:
        if excess > 0 and path != keep:
            path.unlink(missing_ok=True)
            excess -= size


def clear() -> None:
    """Removes readreel's own shelves only, as the folder may be one that holds other things."""
    for shelf in get_args(Shelf):
        if (root() / shelf).exists():
            shutil.rmtree(root() / shelf)
