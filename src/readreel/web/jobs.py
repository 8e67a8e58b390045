"""Work done off the event loop. A `Reader` serves one thread, so each lane has a thread and a reader of its own."""

import math
import threading
import time
import traceback
from bisect import insort
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from typing import Any, Generic, TypeVar

from readreel import progress
from readreel.errors import ReadreelError
from readreel.reader import Reader
from readreel.web.failures import BusyError, CancelledError
from readreel.words import printable

Result = TypeVar("Result")

LONGEST_PAUSE = 30.0  # seconds for one job of the other lane, which might be waiting for this lane's scan


@dataclass
class Step:
    name: str
    total: float | None
    done: float = 0.0

    @property
    def share(self) -> float | None:
        return min(1.0, self.done / self.total) if self.total else None


@dataclass(eq=False)
class Job(Generic[Result]):
    """The lowest `rank` runs first. A job that comes `after` a scan waits for it, and fails if it fails.

    It also waits for the scans that it is `following`, however they end.
    """

    work: Callable[[Reader], Result]
    rank: float = 0.0
    after: "Job[Any] | None" = None
    following: "Sequence[Job[Any]]" = ()
    video: str | None = None  # the id of the one that it is about
    lane: "Lane" = field(init=False, repr=False)
    future: Future[Result] = field(default_factory=Future)
    started: float | None = None
    cancelled: bool = False
    lengthy: bool = False  # it has reported progress, so its result was not simply in the index
    steps: list[Step] = field(default_factory=list)

    @property
    def step(self) -> Step | None:
        """The outermost that has more than one part."""
        return next((step for step in list(self.steps) if step.total != 1), None)

    @property
    def running(self) -> float:
        """For how many seconds."""
        return time.monotonic() - self.started if self.started else 0.0

    @property
    def awaited(self) -> "list[Job[Any]]":
        return [job for job in (self.after, *self.following) if job and not job.future.done()]

    @property
    def order(self) -> tuple[float, bool]:
        return self.rank, self.lengthy


class _Interrupted(BaseException):
    """No `Exception`, so that nothing between the lane and the work takes it for a failure."""


class Lane:
    """Runs jobs one at a time, and holds at most `limit`.

    A lane that is `behind` another is for work that can resume: it pauses while that lane is busy, and puts a
    job aside for one that should come before it.
    """

    def __init__(self, reader: Reader, limit: float = math.inf, behind: "Lane | None" = None) -> None:
        self._reader, self.limit, self._behind = reader, limit, behind
        self._waiting: list[Job[Any]] = []
        self._running: Job[Any] | None = None
        self._closed = False
        self._changed = threading.Condition()
        self._thread = threading.Thread(target=self._serve, daemon=True)
        self._thread.start()

    def submit(self, job: Job[Result]) -> Job[Result]:
        with self._changed:
            if len(self._waiting) + bool(self._running) >= self.limit:
                raise BusyError(f"the server is busy, with its limit of {self.limit} requests in hand: try again soon")
            job.lane = self
            self._enqueue(job)
        for other in job.awaited:
            other.future.add_done_callback(lambda _: self._wake())
        self._wake()  # one may have ended since the lane looked
        return job

    def promote(self, job: Job[Any], rank: float) -> None:
        with self._changed:
            job.rank = min(job.rank, rank)
            self._waiting.sort(key=lambda waiting: waiting.order)

    def cancel(self, job: Job[Any]) -> None:
        """A running job stops when it next reports progress."""
        with self._changed:
            job.cancelled = not job.future.done() or job.cancelled
            if job not in self._waiting:
                return
            self._waiting.remove(job)
        job.future.set_exception(_cancellation())

    def cancel_all(self, video: str | None = None) -> None:
        """Those about one video, or every job."""
        with self._changed:
            jobs = [*self._waiting, *filter(None, [self._running])]
        for job in jobs:
            if video in (None, job.video):
                self.cancel(job)

    def status(self, job: Job[Any]) -> dict[str, Any]:
        scans = job.awaited
        step = (scans[0] if scans else job).step
        if len(scans) > 1:
            return {"step": f"Waiting for {len(scans)} scans", "share": None}
        if step:
            return {"step": printable(step.name), "share": step.share}
        with self._changed:
            ahead = self._waiting.index(job) + bool(self._running) if job in self._waiting else 0
        name = "Waiting for the scan" if scans else f"Waiting: {ahead} ahead" if ahead else "Working"
        return {"step": name, "share": None}

    def close(self) -> None:
        with self._changed:
            self._closed = True
            self._changed.notify_all()
        self.cancel_all()
        self._thread.join(timeout=10)

    def wait_for_lull(self) -> None:
        with self._changed:
            if (job := self._running) and job.started:
                left = job.started + LONGEST_PAUSE - time.monotonic()
                self._changed.wait_for(lambda: self._running is not job, left)

    def _enqueue(self, job: Job[Any]) -> None:
        insort(self._waiting, job, key=lambda waiting: waiting.order)
        self._changed.notify_all()

    def _wake(self) -> None:
        with self._changed:
            self._changed.notify_all()

    def _first_in_line(self) -> Job[Any] | None:
        """Of those that could start now."""
        return next((job for job in self._waiting if not job.awaited), None)

    def _next(self) -> Job[Any] | None:
        with self._changed:
            while not self._closed:
                if job := self._first_in_line():
                    self._waiting.remove(job)
                    self._running, job.started = job, time.monotonic()
                    return job
                self._changed.wait()
        return None

    def _serve(self) -> None:
        while job := self._next():
            settle = self._attempt(job)
            with self._changed:  # the place is free before anyone hears of the result
                self._running = job.started = None
                self._changed.notify_all()
                if settle is None and not job.cancelled:
                    self._enqueue(job)
                    continue
            settle() if settle else job.future.set_exception(_cancellation())

    def _attempt(self, job: Job[Any]) -> Callable[[], None] | None:
        """Returns what settles the job's future, or None if the job was interrupted."""
        try:
            if job.after:
                job.after.future.result()
            with progress.watched_by(partial(self._watch, job)):
                return partial(job.future.set_result, job.work(self._reader))
        except _Interrupted:
            return None
        except Exception as error:  # noqa: BLE001 (whoever waits for the job is told)
            if not isinstance(error, ReadreelError):
                traceback.print_exc()
            return partial(job.future.set_exception, error)

    @contextmanager
    def _watch(self, job: Job[Any], name: str, total: float | None) -> Iterator[progress.Report]:
        def report(done: float) -> None:
            step.done, job.lengthy = done, True
            if self._behind:
                self._behind.wait_for_lull()
            with self._changed:
                if job.cancelled or (self._behind and (first := self._first_in_line()) and first.order < job.order):
                    raise _Interrupted

        job.steps.append(step := Step(name, total))
        try:
            yield report
        finally:
            job.steps[:] = [other for other in job.steps if other is not step]


def _cancellation() -> CancelledError:
    return CancelledError("the work was cancelled: start it again")
