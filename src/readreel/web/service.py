"""Everything that a running server holds."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Annotated, TypeVar, cast

import anyio
from cachetools import LRUCache
from fastapi import Depends, Request

from readreel.annotation.labels import Labels
from readreel.answer import Answer
from readreel.errors import UsageError
from readreel.reader import Reader, checked_question
from readreel.settings import BUILT_IN_METHODS
from readreel.timeline import Timeline
from readreel.web.frames import Frames
from readreel.web.jobs import Job, Lane
from readreel.web.library import Entry, Library
from readreel.web.uploads import Uploads

Result = TypeVar("Result")

NEED_NO_SCAN = ("sfa", "plain")
SCANS_IN_MEMORY = 4
LOOKUP_LIMIT = 256


class Service:
    """Three lanes keep the three speeds apart: a scan never holds up an answer, nor an answer a search.

    Only `reader` loads the model. The other lanes have copies of it, which share its index on disk.
    """

    def __init__(
        self, reader: Reader, paths: Sequence[Path], uploads: Uploads, labels: Labels | None = None, queue: int = 32
    ) -> None:
        self.uploads, self.labels, self.frames = uploads, labels, Frames()
        self.decoders = anyio.CapacityLimiter(2)  # thumbnails must not take every thread and core
        self.methods = list(dict.fromkeys([reader.settings.method, *BUILT_IN_METHODS]))
        self.answering = Lane(reader, queue)
        self.looking = Lane(reader.recipe(), LOOKUP_LIMIT)
        self._scanning = Lane(reader.recipe(), behind=self.answering)
        self.library = Library(paths, uploads.folder, self._scanning)
        self._readers = {reader.settings.method: reader}
        self._scans: LRUCache[str, Timeline] = LRUCache(SCANS_IN_MEMORY)

    def ask(
        self, entry: Entry, question: str, method: str | None, start: float | str | None, end: float | str | None
    ) -> Job[Answer]:
        question, name = checked_question(question), method or self.methods[0]
        if name not in self.methods:  # a method's name can be code to import, so a request never brings its own
            raise UsageError(f"there is no method {name!r:.60} on this server: choose {', '.join(self.methods)}")

        def answer(reader: Reader) -> Answer:
            if name not in self._readers:
                self._readers[name] = reader.with_settings(method=name)
            return self._readers[name].ask(entry.path, question, start, end)

        waits_for_scan = name not in NEED_NO_SCAN and not start and end is None
        return self.answering.submit(Job(answer, after=self.library.want(entry) if waits_for_scan else None))

    def with_scan(self, entry: Entry, use: Callable[[Timeline], Result]) -> Job[Result]:
        def look(reader: Reader) -> Result:
            timeline = self._scans[entry.id] = self._scans.get(entry.id) or reader.scan(entry.path)
            return use(timeline)

        return self.looking.submit(Job(look, after=self.library.want(entry)))

    def close(self) -> None:
        for lane in (self.answering, self.looking, self._scanning):
            lane.close()


async def _service(request: Request) -> Service:
    return cast("Service", request.app.state.service)


Served = Annotated[Service, Depends(_service)]
