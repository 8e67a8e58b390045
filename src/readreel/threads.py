"""Work on several items side by side, with their results in order and their progress as one task."""

import os
import threading
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError, ThreadPoolExecutor, wait
from contextlib import nullcontext
from functools import partial
from itertools import islice
from typing import TypeVar

from readreel import progress

Item = TypeVar("Item")
Result = TypeVar("Result")

MOST_THREADS = 4  # Python's own share of a scan keeps more from gaining
AHEAD = 4  # results for each thread that may wait behind a slow one
POLL = 0.1  # seconds
_NAME = "readreel-side"


class Turn:
    """A lock that a copy of its owner, as for another process, gets afresh."""

    def __init__(self) -> None:
        self.lock = threading.Lock()

    def __reduce__(self) -> tuple[type, tuple[()]]:
        return Turn, ()


def useful_threads() -> int:
    """One for work that is itself side by side with other work."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return 1 if threading.current_thread().name.startswith(_NAME) else min(MOST_THREADS, cores)


def side_by_side(
    work: Callable[[Item], Result], items: Sequence[Item], threads: int, report: progress.Report
) -> Iterator[Result]:
    """`report` gets the share that is done. If it raises, or the results are left, work stops at its next report."""
    if threads == 1 or len(items) == 1:
        for at, item in enumerate(items):
            yield _watched(work, item, lambda share: report((at + share) / len(items)))  # noqa: B023 (it is called at once)
            report((at + 1) / len(items))
        return
    shares, stop, reporting = dict[int, float](), threading.Event(), threading.Lock()

    def note(at: int, share: float) -> None:
        with reporting:  # a watcher may pause the work by not returning
            if stop.is_set():
                raise CancelledError
            shares[at] = share

    def tell(done: int) -> None:
        with reporting:
            report((done + sum(shares.values())) / len(items))

    pool = ThreadPoolExecutor(threads, _NAME)
    try:
        started = (pool.submit(_watched, work, item, partial(note, at)) for at, item in enumerate(items))
        pending = deque(islice(started, AHEAD * threads))
        for at in range(len(items)):
            while wait([pending[0]], POLL).not_done:
                tell(at)
            pending.extend(islice(started, 1))
            with reporting:
                shares.pop(at, None)
            yield pending.popleft().result()
            tell(at + 1)
    finally:
        stop.set()
        pool.shutdown(cancel_futures=True)


def _watched(work: Callable[[Item], Result], item: Item, report: progress.Report) -> Result:
    with progress.watched_by(lambda _, total: nullcontext(lambda done: report(done / total if total else 0.0))):
        return work(item)
