"""Whole processes, timed."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from readreel import cache

READREEL = [sys.executable, "-m", "readreel"]


class Measured(NamedTuple):
    seconds: float
    peak_gb: float
    output: str


def measure(*command: object) -> Measured:
    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as errors:
        started = time.perf_counter()
        process = subprocess.Popen(list(map(str, command)), stdout=output, stderr=errors)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - started
        output.seek(0)
        errors.seek(0)
        if status:
            sys.exit(errors.read())
        return Measured(seconds, usage.ru_maxrss / (1e9 if sys.platform == "darwin" else 1e6), output.read())


@contextmanager
def empty_cache() -> Iterator[None]:
    """No index and no encodings. Converted models stay, as downloaded ones do for the peer."""
    models, before = cache.folder("models"), cache.root()
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "models").symlink_to(models)
        os.environ["READREEL_CACHE_DIR"] = folder
        try:
            yield
        finally:
            os.environ["READREEL_CACHE_DIR"] = str(before)
