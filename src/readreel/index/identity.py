"""Naming a file by its content."""

import hashlib
import os
import time
from contextlib import suppress
from pathlib import Path

from readreel import cache
from readreel.index.seals import sealed, unsealed
from readreel.video.container import check_readable

SETTLED_NS = 2 * 10**9  # some file systems keep times this coarsely


def file_state(path: str | os.PathLike[str]) -> str:
    """Changes whenever the file does, even if its modification time is set back."""
    check_readable(Path(path))
    status = Path(path).stat()
    return f"{status.st_dev} {status.st_ino} {status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"


def content_digest(path: Path, notes: Path) -> str:
    """Of the whole file. A note in `notes` spares reading it again while its state stays the same."""
    state = file_state(path)
    note = notes / f"{hashlib.sha256(bytes(path.absolute())).hexdigest()[:32]}.note"
    with suppress(OSError):
        if noted := unsealed(state, note.read_bytes()):
            cache.mark_used(note)
            return noted.decode()
    settled = time.time_ns() - path.stat().st_ctime_ns > SETTLED_NS
    with path.open("rb") as file:
        digest = hashlib.file_digest(file, "sha256").hexdigest()[:32]
    if settled:
        with suppress(OSError):
            note.write_bytes(sealed(state, digest.encode()))
    return digest
