"""How a command ends when something has gone wrong: with one line, and a status."""

import os
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager

import typer

from readreel.cli.terminal import complain
from readreel.errors import ReadreelError, UsageError

INTERRUPTED = 128 + signal.SIGINT


class Failures:
    """One bad file does not stop the others, but it does decide the exit status."""

    def __init__(self) -> None:
        self._count = 0

    def note(self, error: ReadreelError) -> None:
        complain("error", str(error))
        self._count += 1

    def exit(self) -> None:
        raise typer.Exit(1 if self._count else 0)


@contextmanager
def explained() -> Iterator[None]:
    try:
        yield
    except SystemExit as stop:  # which is what typer makes of Ctrl-C
        if stop.code == INTERRUPTED:
            complain("stopped", "by Ctrl+C; finished work is kept")
        raise
    except ReadreelError as error:
        complain("error", str(error))
        sys.exit(2 if isinstance(error, UsageError) else 1)
    except MemoryError:
        complain("error", "out of memory: close other programs, or choose a smaller model")
        sys.exit(1)
    except OSError as error:
        place = f"{os.fsdecode(error.filename)}: " if error.filename else ""
        complain("error", f"{place}{error.strerror or error}: check the path, its permissions and free disk space")
        sys.exit(1)
