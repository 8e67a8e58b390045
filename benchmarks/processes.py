"""Whole processes, timed."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from readreel import cache

READREEL = [sys.executable, "-m", "readreel"]
# A child's peak memory starts from its parent's, so the parent must be a small process and not this one.
WATCHER = """
import os, sys, time
started = time.perf_counter()
_, status, usage = os.wait4(os.posix_spawnp(sys.argv[1], sys.argv[1:], os.environ), 0)
print("\\n", time.perf_counter() - started, usage.ru_maxrss, file=sys.stderr)
sys.exit(bool(status))
"""


class Measured(NamedTuple):
    seconds: float
    peak_gb: float
    output: str


def measure(*command: object) -> Measured:
    finished = subprocess.run([sys.executable, "-S", "-c", WATCHER, *map(str, command)], capture_output=True, text=True)
    if finished.returncode:
        sys.exit(finished.stderr)
    seconds, peak = map(float, finished.stderr.split()[-2:])
    return Measured(seconds, peak / (1e9 if sys.platform == "darwin" else 1e6), finished.stdout)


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
