"""Everything that a running server holds."""

import threading
from collections.abc import Callable, Hashable, Sequence
from pathlib import Path
from typing import Annotated, Any, TypeVar, cast

import anyio
from cachetools import LRUCache
from fastapi import Depends, Request

from readreel import cache
from readreel.annotation.labels import Labels
from readreel.errors import UsageError
from readreel.reader import Reader, Time, checked_question
from readreel.settings import BUILT_IN_METHODS
from readreel.timeline import Timeline
from readreel.web import schemas
from readreel.web.answers import part_warnings, presented
from readreel.web.frames import Frames
from readreel.web.history import History
from readreel.web.jobs import Job, Lane
from readreel.web.library import Entry, Library
from readreel.web.outline import Outline, Part, outline_of
from readreel.web.privacy import PathHider
from readreel.web.records import Records
from readreel.web.sources import Source
from readreel.web.uploads import Uploads

Result = TypeVar("Result")

NEED_NO_SCAN = ("sfa", "plain")
SCANS_IN_MEMORY = 4
READINGS_IN_MEMORY = 16
LOOKUP_LIMIT = 256


class Service:
    """Lanes keep the speeds apart: a scan never holds up an answer, nor an answer a search.

    Only `reader` loads the model. The other lanes have copies of it, which share its index on disk. So has each live
    source, which loads a model of its own if it is given a kind or a question.
    """

    def __init__(
        self,
        reader: Reader,
        paths: Sequence[Path],
        uploads: Uploads,
        labels: Labels | None = None,
        queue: int = 32,
        watched: Sequence[str] = (),
    ) -> None:
        self.uploads, self.labels, self.frames = uploads, labels, Frames()
        self.decoders = anyio.CapacityLimiter(2)  # thumbnails must not take every thread and core
        self.methods = list(dict.fromkeys([reader.settings.method, *BUILT_IN_METHODS]))
        folders = [uploads.folder, *paths, *([labels.videos] if labels else [])]
        self.hide = PathHider(
            folders, [cache.root(), Path.home(), *map(Path, watched), Path(reader.settings.index or "")]
        )
        self.sources = [Source(each, reader.recipe(), uploads.folder / ".live", self.hide) for each in watched]
        self.answering = Lane(reader, queue)
        self.looking = Lane(reader.recipe(), LOOKUP_LIMIT)
        self._scanning = Lane(reader.recipe(), behind=self.answering)
        self._recalling = Lane(reader.recipe(), LOOKUP_LIMIT)  # a list of text must not wait for a timeline to load
        self._lanes = self.answering, self.looking, self._recalling, self._scanning
        self.library = Library(paths, uploads.folder, self._scanning, self._abandon)
        self.history = History(Records(uploads.folder / ".answers"), self.library, self.answering, self.hide)
        self._readers = {reader.settings.method: reader}
        self._scans: LRUCache[str, Timeline] = LRUCache(SCANS_IN_MEMORY)
        self._readings: LRUCache[Hashable, Any] = LRUCache(READINGS_IN_MEMORY)
        self._readings_lock = threading.Lock()

    def method(self, name: str | None) -> str:
        if name and name not in self.methods:  # a method's name can be code to import, so a request brings none
            raise UsageError(f"there is no method {name!r:.60} on this server: choose {', '.join(self.methods)}")
        return name or self.methods[0]

    def ask(self, entry: Entry | None, question: str, method: str, start: Time, end: Time) -> Job[schemas.Answer]:
        """About one video, or about all of them once their scans have ended."""
        question = checked_question(question)

        def answer(reader: Reader) -> schemas.Answer:
            if method not in self._readers:
                self._readers[method] = reader.with_settings(method=method)
            asked, left_out = ([entry], 0) if entry else self.library.scanned()
            if not asked:
                raise UsageError("no video has been scanned: add one to the library, or resume its scan")
            videos = entry.path if entry else [each.path for each in asked]
            result = presented(self._readers[method].ask(videos, question, start, end), asked, job.running, self.hide)
            result.warnings += [f"videos without a finished scan were left out: {left_out}"] * bool(left_out)
            result.warnings += part_warnings(start, end)
            return result

        job = Job(answer, video=entry.id if entry else None)
        if entry is None:
            job.following = [each.scan for each in self.library.entries() if each.scan and each.is_unscanned]
        elif method not in NEED_NO_SCAN and not start and end is None:
            job.after = self.library.want(entry)
        return self.answering.submit(job)

    def with_scan(self, entry: Entry, use: Callable[[Timeline], Result]) -> Job[Result]:
        def look(reader: Reader) -> Result:
            timeline = self._scans[entry.id] = self._scans.get(entry.id) or reader.scan(entry.path)
            return use(timeline)

        return self.looking.submit(Job(look, after=self.library.want(entry), video=entry.id))

    def outline(self, entry: Entry, part: Part) -> Job[Outline]:
        def read(reader: Reader) -> Outline:
            return outline_of(reader, entry.path, part, lambda: reader.scan(entry.path))

        return self._kept(entry, ("outline", part), Job(read, after=self.library.want(entry)), self._recalling)

    def read_again(
        self, entry: Entry, what: Hashable, work: Callable[[Reader], Result], needs_scan: bool = True
    ) -> Job[Result]:
        """For work that goes through the video once more, and so queues with the scans.

        It waits for the library's scan, or it would make one that the page neither shows nor can cancel.
        """
        scan = self.library.want(entry) if needs_scan else None
        return self._kept(entry, what, Job(work, entry.video.duration, scan), self._scanning)

    def start(self) -> None:
        self.library.entries()
        for source in self.sources:
            source.start()

    def close(self) -> None:
        for source in self.sources:
            source.close()
        self.history.close()
        for lane in self._lanes:
            lane.close()

    def _kept(self, entry: Entry, what: Hashable, job: Job[Result], lane: Lane) -> Job[Result]:
        """The job, or if its result is still in memory one that gives that."""
        with self._readings_lock:
            kept = self._readings.get((entry.id, what))
        if kept is not None:
            return self._recalling.submit(Job(lambda _: cast("Result", kept)))

        def work(reader: Reader) -> Result:
            result = job.work(reader)
            with self._readings_lock:
                self._readings[entry.id, what] = result
            return result

        return lane.submit(Job(work, job.rank, job.after, video=entry.id))

    def _abandon(self, entry: Entry) -> None:
        for lane in self._lanes:
            lane.cancel_all(entry.id)


async def _service(request: Request) -> Service:
    return cast("Service", request.app.state.service)


Served = Annotated[Service, Depends(_service)]
