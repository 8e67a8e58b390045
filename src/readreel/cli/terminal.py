"""Results to stdout; progress, warnings and errors to stderr."""

import io
import json
import logging
import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from readreel import progress
from readreel.words import printable

PATIENCE = 0.5  # seconds before a step inside another gets a bar of its own


def say(text: str) -> None:
    print(text, flush=True)


def say_json(value: Any) -> None:
    say(json.dumps(value))


def complain(level: str, message: str) -> None:
    print(printable(f"readreel: {level}: {message}"), file=sys.stderr, flush=True)


def warn(warnings: Iterable[str], about: object = None) -> None:
    for warning in warnings:
        if isinstance(about, Path):  # which may be the address of a stream, with its password
            from readreel.video.address import Address

            about = Address.of(about).name
        complain("warning", f"{about}: {warning}" if about else warning)


class _Notices(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        print(printable(record.getMessage()), file=sys.stderr, flush=True)


class _Bars:
    """A bar for each task that is under way, gone when the last one ends."""

    def __init__(self) -> None:
        self._display: Any = None

    @contextmanager
    def __call__(self, description: str, total: float | None) -> Iterator[progress.Report]:
        from rich.console import Console
        from rich.markup import escape
        from rich.progress import Progress

        outermost = self._display is None
        if outermost:
            self._display = Progress(console=Console(stderr=True), transient=True, redirect_stdout=sys.stdout.isatty())
            self._display.start()
        task = self._display.add_task(escape(printable(description)), total=total, visible=outermost or total is None)
        show_from = time.monotonic() + PATIENCE * (not outermost)
        display = self._display
        try:
            yield lambda done: display.update(task, completed=done, visible=time.monotonic() >= show_from)
        finally:
            display.remove_task(task)
            if outermost:
                display.stop()
                self._display = None


@contextmanager
def watching() -> Iterator[None]:
    if isinstance(sys.stdout, io.TextIOWrapper):  # a file's name may be bytes that are no text
        sys.stdout.reconfigure(encoding="utf-8", errors="replace")
    log = logging.getLogger("readreel")
    log.handlers, log.propagate = [_Notices()], False
    log.setLevel(logging.INFO)
    if sys.stderr.isatty():
        with progress.watched_by(_Bars()):
            yield
    else:
        yield
