"""The questions that were asked on the page. Each is the server's job, so it carries on when the page is closed."""

import secrets
import threading
from collections.abc import Callable
from datetime import UTC, datetime

from readreel.errors import StorageError
from readreel.web import schemas
from readreel.web.failures import CancelledError, NotFoundError, described
from readreel.web.jobs import Job, Lane
from readreel.web.library import Entry, Library
from readreel.web.records import Record, Records

STOPPED = "the server stopped before this was answered: ask again"
NO_SCAN = "the scan that this needs was cancelled: ask again to resume it"


class History:
    def __init__(self, records: Records, library: Library, lane: Lane, hide: Callable[[str], str]) -> None:
        self._records, self._library, self._lane, self._hide = records, library, lane, hide
        self._all = {record.id: record for record in sorted(records, key=lambda record: record.asked)}
        self._jobs: dict[str, Job[schemas.Answer]] = {}
        self._lock = threading.RLock()

    def add(self, question: str, method: str, entry: Entry | None, job: Job[schemas.Answer]) -> schemas.Asked:
        record = Record(
            id=secrets.token_hex(8),
            asked=datetime.now(UTC),
            question=question,
            method=method,
            video=entry.key if entry else None,
            library=self._library.key,
            error=STOPPED,  # what the next server finds, unless this one settles it
        )
        try:
            self._records.put(record)
        except StorageError:
            self._lane.cancel(job)
            raise
        with self._lock:
            self._all[record.id], self._jobs[record.id] = record, job
        job.future.add_done_callback(lambda _: self._settle(record, job))
        return self.get(record.id)

    def about(self, entry: Entry | None) -> list[schemas.Turn]:
        """The newest first."""
        key, ids = entry.key if entry else None, self._ids()
        with self._lock:
            records = [record for record in reversed(self._all.values()) if record.video == key]
            return [self._turn(record, ids) for record in records if self._is_ours(record, ids)]

    def get(self, id: str) -> schemas.Asked:
        ids = self._ids()
        with self._lock:
            if not (record := self._all.get(id)) or not self._is_ours(record, ids):
                raise NotFoundError("that answer was removed, or its video is not in the library: ask again")
            return schemas.Asked(**dict(self._turn(record, ids)), answer=_renamed(record.answer, ids))

    def remove(self, id: str) -> None:
        with self._lock:
            if record := self._all.get(id):
                self._records.remove(record)
                del self._all[id]
            job = self._jobs.pop(id, None)
        if job:
            self._lane.cancel(job)

    def forget(self, entry: Entry) -> None:
        with self._lock:
            ids = [record.id for record in self._all.values() if record.video == entry.key]
        for id in ids:
            self.remove(id)

    def close(self) -> None:
        with self._lock:
            self._jobs.clear()

    def _ids(self) -> dict[str, str]:
        return {entry.key: entry.id for entry in self._library.entries()}

    def _is_ours(self, record: Record, ids: dict[str, str]) -> bool:
        """Servers with other libraries share the folder, and must not show what was read in each other's videos."""
        if record.video:
            return record.video in ids
        cited = {place.video_id for place in record.answer.places} if record.answer else set()
        return record.library == self._library.key or (bool(cited) and cited <= ids.keys())

    def _turn(self, record: Record, ids: dict[str, str]) -> schemas.Turn:
        job, answer = self._jobs.get(record.id), record.answer
        return schemas.Turn(
            id=record.id,
            asked=record.asked,
            question=record.question,
            method=record.method,
            video_id=ids.get(record.video or ""),
            state="pending" if job else "answered" if answer else "failed",
            progress=schemas.Progress(**self._lane.status(job)) if job else None,
            text=answer.answer if answer else None,
            confidence=answer.confidence if answer else None,
            error=None if job else record.error,
        )

    def _settle(self, record: Record, job: Job[schemas.Answer]) -> None:
        error = job.future.exception()
        keys = {entry.id: entry.key for entry in self._library.listed}
        with self._lock:
            if not self._jobs.pop(record.id, None):
                return
            if error:
                record.error = NO_SCAN if isinstance(error, CancelledError) else self._hide(described(error)[1])
            else:
                record.answer, record.error = _renamed(job.future.result(), keys), None
            try:
                self._records.put(record)
            except StorageError as failure:
                if record.answer:
                    record.answer.warnings.append(str(failure))


def _renamed(answer: schemas.Answer | None, names: dict[str, str]) -> schemas.Answer | None:
    if answer is None:
        return None
    answer = answer.model_copy(deep=True)
    for place in answer.places:
        place.video_id = names.get(place.video_id or "")
    return answer
