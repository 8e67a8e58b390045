"""Writing so that a failure, or a second process, spoils nothing."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from readreel.errors import DataError

SCRATCH = ".writing-"


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yields a scratch path that becomes `path` in one step, so that nobody ever reads half a file."""
    try:
        with tempfile.TemporaryDirectory(dir=path.parent, prefix=SCRATCH) as scratch:
            draft = Path(scratch, path.name)
            yield draft
            with suppress(OSError):  # there is no earlier file, or this file system has no permissions
                shutil.copymode(path, draft)
            draft.replace(path)
    except OSError as error:
        if error.errno and (error.filename is None or SCRATCH in str(error.filename)):
            raise OSError(error.errno, error.strerror, str(path)) from error
        raise


def write_text(path: Path, text: str) -> None:
    with replacing(path) as draft:
        draft.write_text(text, "utf-8", errors="replace")


@contextmanager
def claimed(folder: Path) -> Iterator[None]:
    """Makes the folder of a run, and keeps other runs out of it."""
    from filelock import FileLock, Timeout

    folder.mkdir(parents=True, exist_ok=True)
    try:
        held = FileLock(folder / ".lock").acquire(timeout=0)
    except Timeout:
        raise DataError(f"another run is writing to {folder}: wait for it, or choose another --out") from None
    with held:
        yield
