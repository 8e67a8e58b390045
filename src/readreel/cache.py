"""The folder of everything that can be worked out again, and its size limit."""

import os
import re
import shutil
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from stat import S_ISDIR
from typing import Literal, get_args

import platformdirs

from readreel.errors import StorageError, UsageError
from readreel.safe_files import SCRATCH

Shelf = Literal["index", "encodings", "models", "features"]
DEFAULT_LIMIT_MB = 4000
SLACK = 0.01  # of the limit

# The folder may hold a user's files too. Readreel's own are known by the digests in their names.
_HEX = "[0-9a-f]"
_FEATURE = rf"{_HEX}{{32}}-{_HEX}{{16}}\.npy"
_MODEL = rf"smolvlm-{_HEX}{{16}}"
_OWN_NAMES = {
    "index": rf"{_HEX}{{32}}(\.note|-{_HEX}{{12}}\.(sqlite|sqlite-journal|{_HEX}+\.lock))",
    "encodings": rf"{_FEATURE}|({_MODEL}|texts)-{_HEX}{{16,}}\.npy",
    "models": _MODEL,
    "features": _FEATURE,
}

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


def _own(shelf: Path) -> list[Path]:
    """What readreel wrote there, with the drafts of processes that were killed. It makes no links."""
    own = re.compile(rf"{_OWN_NAMES[shelf.name]}|{re.escape(SCRATCH)}\w{{8}}")
    with suppress(FileNotFoundError, NotADirectoryError), os.scandir(shelf) as entries:
        return [Path(entry) for entry in entries if own.fullmatch(entry.name) and not entry.is_symlink()]
    return []


def _files(paths: Iterable[Path]) -> Iterator[tuple[float, int, Path]]:
    for path in paths:
        with suppress(FileNotFoundError):  # another process may be trimming too
            if S_ISDIR((status := path.lstat()).st_mode):
                yield from _files(path.iterdir())
            else:
                yield status.st_mtime, status.st_size, path


def sizes() -> dict[Shelf, int]:
    return {shelf: sum(size for _, size, _ in _files(_own(root() / shelf))) for shelf in get_args(Shelf)}


def make_room(added: Collection[Path]) -> None:
    """Removes the least recently used files like those `added`, until their shelf is within its half of the limit.

    Listing a shelf is slow, so a process does it for its first file, and then whenever it has added enough to matter.
    """
    shelf, suffix = next((path.parent, path.suffix) for path in added)
    with suppress(OSError):  # it is read-only, or another process has removed the new files
        unchecked = _unchecked_bytes.get(shelf, limit()) + sum(path.stat().st_size for path in added)
        _unchecked_bytes[shelf] = unchecked if unchecked < SLACK * limit() else 0
        if not _unchecked_bytes[shelf]:
            files = sorted(_files(path for path in _own(shelf) if path.suffix == suffix))
            excess = sum(size for _, size, _ in files) - limit() // 2
            for _, size, path in files:
                if excess > 0 and path not in added:
                    path.unlink(missing_ok=True)
                    excess -= size


def clear() -> None:
    for shelf in get_args(Shelf):
        for path in _own(root() / shelf):
            if path.is_dir():
                shutil.rmtree(path)
            else:
                path.unlink(missing_ok=True)
        with suppress(OSError):  # it holds other things
            (root() / shelf).rmdir()
