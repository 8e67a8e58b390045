"""The model's thread, and the jobs that wait for it. The reading never does."""

import logging
import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from PIL import Image

from readreel.errors import ModelError, ModelUnavailableError
from readreel.live.event import Finding
from readreel.models import Prompt, VisionLanguageModel
from readreel.models.embedder import Embedder
from readreel.models.registry import Lazy, rater_of

log = logging.getLogger(__name__)

MOST_JOBS = 24  # each holds a frame
Report = Callable[[Sequence[Finding]], None]


@dataclass(eq=False)
class Job:
    """Jobs are taken by how near in meaning the nearest of their `texts` is to their `topic`."""

    topic: str
    texts: Sequence[str]
    is_wanted: Callable[[float], bool]  # given that nearness, when its turn has come
    work: Callable[[], Sequence[Finding]]
    nearness: float | None = None


class Desk:
    def __init__(self, model: VisionLanguageModel, embedder: Embedder, fail: Callable[[Exception], None]) -> None:
        self._model, self._embedder, self._fail = model, embedder, fail
        self._jobs: dict[Job, Report] = {}
        self._changed, self._closed = threading.Condition(), False
        self._has_answered = self._has_overflowed = False
        self._thread = threading.Thread(target=self._run, name="readreel-model", daemon=True)
        self.is_ready, self.is_busy = threading.Event(), False

    def start(self) -> None:
        self._thread.start()

    def submit(self, job: Job, report: Report) -> None:
        with self._changed:
            self._jobs[job] = report
            if len(self._jobs) > MOST_JOBS:
                self._prune()
            if len(self._jobs) > MOST_JOBS:
                del self._jobs[min(self._jobs, key=_promise)]
                if not self._has_overflowed:
                    log.warning("The model cannot keep up, so the least promising signs are not shown to it")
                self._has_overflowed = True
            self._changed.notify()

    def finish(self, stop: threading.Event, patience: float) -> None:
        """It does the jobs that are left, unless it is stopped. Then the one in hand gets `patience` seconds.

        A model that runs here gets as long as it needs, since it would abort the process if it were cut off.
        """
        with self._changed:
            self._closed = True
            self._changed.notify()
        while self._thread.is_alive() and not stop.is_set():
            self._thread.join(0.1)
        with self._changed:
            self._jobs.clear()
        self._thread.join(patience)
        if self._thread.is_alive() and isinstance(self._model, Lazy) and not self._model.settings.base_url:
            log.info("Waiting for the model to finish")
            self._thread.join()

    def _run(self) -> None:
        try:
            self._warm_up()
            while taken := self._next():
                self._do(*taken)
        except Exception as error:  # noqa: BLE001 (it is raised to whoever takes the events)
            self._fail(error)
        finally:
            self.is_ready.set()

    def _warm_up(self) -> None:
        """The first sign should not wait for loading and compiling."""
        self._embedder.vectors(["sign"])
        blank = self._model.encode([Image.new("RGB", (64, 64), "grey")])
        if rater_of(self._model):  # which runs here: a server is sent nothing in vain
            self._model.choose([Prompt("Is there a sign? Answer yes or no.", blank)], ["yes", "no"])
        self.is_ready.set()

    def _next(self) -> tuple[Job, Report] | None:
        while True:
            with self._changed:
                self.is_busy = False
                self._changed.wait_for(lambda: self._jobs or self._closed)
                if not self._jobs:
                    return None
                unrated = [job for job in self._jobs if job.nearness is None]
                if not unrated and self._prune():
                    self.is_busy = True
                    return (job := max(self._jobs, key=_promise)), self._jobs.pop(job)
            for job in unrated:
                topic, *texts = self._embedder.vectors([job.topic, *map(str.lower, job.texts)])
                job.nearness = max(float(topic @ text) for text in texts)

    def _prune(self) -> bool:
        self._jobs = {job: report for job, report in self._jobs.items() if job.is_wanted(_promise(job))}
        return bool(self._jobs)

    def _do(self, job: Job, report: Report) -> None:
        """A server that has answered before may well be back for the next sign."""
        try:
            report(job.work())
            self._has_answered = True
        except ModelError as error:
            if isinstance(error, ModelUnavailableError) and not self._has_answered:
                raise
            log.warning("The model failed on a sign: %s", error)


def _promise(job: Job) -> float:
    return 1.0 if job.nearness is None else job.nearness
