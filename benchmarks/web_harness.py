"""A real server and a real browser, for the benchmark and the browser tests."""

import shutil
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from processes import READREEL


class Running(NamedTuple):
    address: str
    process: subprocess.Popen[str]


@contextmanager
def serving(uploads: Path, *arguments: object, **process_options: Any) -> Iterator[Running]:
    command = [*READREEL, "serve", "--port", 0, "--uploads", uploads, *arguments]
    with subprocess.Popen(list(map(str, command)), stdout=subprocess.PIPE, text=True, **process_options) as process:
        try:
            address = process.stdout.readline().strip()
            assert address, "the server did not start"
            yield Running(address, process)
        finally:
            process.kill()


@contextmanager
def chromium() -> Iterator[Any]:
    from playwright.sync_api import sync_playwright

    program = shutil.which("chromium")
    assert program, "Chromium is missing: run `make chromium`"
    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=program) as browser:
        yield browser
