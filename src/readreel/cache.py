"""The folder of everything that can be worked out again, and its size limit."""

import hashlib
import os
import re
import shutil
import time
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path
from stat import S_ISDIR
from typing import Literal, get_args

import platformdirs

from readreel.errors import StorageError, UsageError
from readreel.safe_files import SCRATCH

Shelf = Literal["index", "encodings", "models", "features"]
DEFAULT_LIMIT_MB = 8000
SLACK = 0.02  # of a shelf's share
# A server, a training run or a watch fails if its model, features or recording go, so they stay this long after use.
HELD_SECONDS = 24 * 3600

# The folder may hold a user's files too. Readreel's own are known by the digests in their names.
_HEX = "[0-9a-f]"
_DRAFT = rf"{re.escape(SCRATCH)}\w{{8}}"
_FEATURE = rf"{_HEX}{{32}}-{_HEX}{{16}}\.npy"
_MODEL = rf"[a-z][a-z0-9_-]*-{_HEX}{{16}}"
_NETWORK_FILE = re.compile(rf".+\.(blob|npy)|digests|{_DRAFT}")
_BESIDE_A_DATABASE = (".lock", ".sqlite-journal")  # another process may hold them
_OWN_NAMES = {
    "index": rf"{_HEX}{{32}}(\.note|\.live|-{_HEX}{{12}}\.(sqlite|sqlite-journal|{_HEX}+\.lock))",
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
    """The bytes that the cache may take, of which each shelf gets an equal share."""
    megabytes = os.environ.get("READREEL_CACHE_MB", str(DEFAULT_LIMIT_MB))
    if not megabytes.isdecimal():
        raise UsageError(f"READREEL_CACHE_MB is {megabytes!r}: give a whole number of megabytes")
    return int(megabytes) * 10**6


def _own(shelf: Path) -> list[Path]:
    """What readreel wrote there, with the drafts of processes that were killed. It makes no links."""
    own = re.compile(rf"{_OWN_NAMES[shelf.name]}|{_DRAFT}")
    with suppress(FileNotFoundError, NotADirectoryError), os.scandir(shelf) as entries:
        named = [Path(entry) for entry in entries if own.fullmatch(entry.name) and not entry.is_symlink()]
        return [path for path in named if shelf.name != "models" or _is_draft(path) or _holds_only_a_network(path)]
    return []


def _is_draft(path: Path) -> bool:
    return path.name.startswith(SCRATCH)


def _holds_only_a_network(path: Path) -> bool:
    """A user's own model may have a name like ours."""
    with suppress(OSError):
        return all(_NETWORK_FILE.fullmatch(file.name) for file in path.iterdir())
    return False


def _size(path: Path) -> int:
    with suppress(FileNotFoundError):  # another process may be trimming too
        return sum(map(_size, path.iterdir())) if S_ISDIR((status := path.lstat()).st_mode) else status.st_size
    return 0


def _remove(path: Path) -> None:
    with suppress(FileNotFoundError):
        if path.is_dir():
            shutil.rmtree(path)
        else:
            path.unlink()


def sizes() -> dict[Shelf, int]:
    return {shelf: sum(map(_size, _own(root() / shelf))) for shelf in get_args(Shelf)}


def mark_used(path: Path) -> None:
    """The least recently used go first."""
    with suppress(OSError):
        os.utime(path)


def make_room(in_use: Collection[Path]) -> None:
    """Brings the shelf of these files or models' folders within its share of the limit, by removing others.

    Listing a shelf is slow, so a process does it for its first file, and then whenever it has added enough to matter.
    """
    shelf = next(iter(in_use)).parent
    for path in in_use:
        mark_used(path)
    with suppress(OSError):  # it is read-only
        share = limit() // len(get_args(Shelf))
        unchecked = _unchecked_bytes.get(shelf, share) + sum(map(_size, in_use))
        _unchecked_bytes[shelf] = unchecked if unchecked < SLACK * share else 0
        if not _unchecked_bytes[shelf]:
            _trim(shelf, share, set(in_use))


def _trim(shelf: Path, share: int, spared: set[Path]) -> None:
    entries, now = [], time.time()
    for path in _own(shelf):
        with suppress(FileNotFoundError):
            entries.append((path.lstat().st_mtime, _size(path), path))
    excess = sum(size for _, size, _ in entries) - share
    for used, size, path in sorted(entries):
        may_be_in_use = shelf.name in ("models", "features") or _is_draft(path) or path.suffix == ".live"
        is_held = now - used < HELD_SECONDS and may_be_in_use
        if excess > 0 and path not in spared and not is_held and path.suffix not in _BESIDE_A_DATABASE:
            _remove(path)
            excess -= size


def remember(fact: str) -> None:
    """For later processes, as long as the cache keeps it."""
    with suppress(OSError, StorageError):
        made((note := _note_of(fact)).parent)
        note.touch()


def remembers(fact: str) -> bool:
    mark_used(note := _note_of(fact))
    return os.path.exists(note)  # noqa: PTH110 (takes a folder that cannot be read)


def _note_of(fact: str) -> Path:
    return root() / "index" / f"{hashlib.sha256(os.fsencode(fact)).hexdigest()[:32]}.note"


def clear() -> None:
    for shelf in get_args(Shelf):
        for path in _own(root() / shelf):
            _remove(path)
        with suppress(OSError):  # it holds other things
            (root() / shelf).rmdir()
