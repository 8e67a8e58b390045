"""A watch: started, stopped and read from any thread."""

import atexit
import logging
import os
import threading
from collections.abc import Callable, Generator, Iterator
from contextlib import ExitStack, closing
from pathlib import Path
from typing import Self

import numpy as np

from readreel import cache
from readreel.errors import UsageError
from readreel.frame import Frame
from readreel.geometry import Box
from readreel.index.index import Index
from readreel.index.recording import Recording, recording_file
from readreel.live.album import Album, is_evidence
from readreel.live.announcer import Announcer
from readreel.live.brief import Brief
from readreel.live.bulletin import Bulletin
from readreel.live.desk import Desk
from readreel.live.event import Event
from readreel.live.rules import Meter, Words, new_text
from readreel.live.sentry import Rule, Sentry
from readreel.live.snapshot import SharedSpotter
from readreel.live.webhook import Webhook
from readreel.methods.protocol import Method
from readreel.models import VisionLanguageModel
from readreel.models.embedder import Embedder
from readreel.queries.kinds import checked_kind
from readreel.scan.detector import upright
from readreel.timeline import Track
from readreel.video import Video
from readreel.video.address import SCHEMES, Address
from readreel.video.arrival import Arrival, Lost, Pause
from readreel.video.broadcast import Broadcast
from readreel.video.playback import Inbox, played

log = logging.getLogger(__name__)

PATIENCE = 5.0  # seconds that the model, and then the webhook, get to finish at the end


class Watch:
    """Iterating gives its events until the source ends or it is stopped, and then raises what went wrong, if anything.

    As a context manager it starts, and on leaving stops and waits until all is stored.
    """

    def __init__(
        self,
        source: str | os.PathLike[str],
        brief: Brief,
        index: Index,
        answering: Callable[[], tuple[Method, VisionLanguageModel]],
    ) -> None:
        self._address, self._brief, self._index = _checked(source), brief, index
        if index.supplied:
            raise UsageError("another system's OCR describes a finished file: leave out the setting `ocr` to watch")
        self.source = self._address.name
        self._spotter, self._bulletin, self._stop = SharedSpotter(index.spotter), Bulletin(), threading.Event()
        self._rules: list[Rule] = [*map(Words, brief.words), *map(Meter, brief.series), *[new_text] * brief.text]
        self._kinds, self._answering = [*map(checked_kind, brief.kinds)], answering
        self._webhook = None if brief.webhook is None else Webhook(brief.webhook, self._bulletin)
        self._thread = threading.Thread(target=self._run, name="readreel-watch", daemon=True)
        self._starting = threading.Lock()
        self._sentry: Sentry | None = None
        self._error: Exception | None = None

    def start(self) -> Self:
        """Returns at once. It does nothing the second time."""
        with self._starting:
            if self._thread.ident is None:
                atexit.register(self.__exit__)  # a thread that is cut off inside OpenVINO aborts the process
                self._thread.start()
        return self

    def stop(self) -> None:
        """Returns at once. Events that were found by then are still given."""
        self._stop.set()

    def wait(self, timeout: float | None = None) -> bool:
        """Whether it has ended."""
        self.start()._thread.join(timeout)
        return not self.is_running

    @property
    def is_running(self) -> bool:
        return self._thread.is_alive()

    @property
    def frame(self) -> Frame | None:
        """The newest that has been decoded."""
        return self._sentry.frame if self._sentry else None

    @property
    def showing(self) -> list[Track]:
        """The surely read lines in sight. `box_at(frame.time)` says where each was seen last."""
        present = self._sentry.present if self._sentry else None
        return [line.track for line in present.lines if line.in_sight and line.track.id] if present else []

    def events(self, first: int = 0, timeout: float | None = None) -> Iterator[Event]:
        """From the one whose `number` is `first`. With a `timeout`, they end when none has come for that long."""
        yield from self.start()._bulletin.read(first, timeout)
        if self._error:
            raise self._error

    def __iter__(self) -> Iterator[Event]:
        """Leaving the loop stops the watch, which leaving `events` does not."""
        with self:
            yield from self.events()

    def __enter__(self) -> Self:
        return self.start()

    def __exit__(self, *outcome: object) -> None:
        if not self._bulletin.is_closed:
            self.stop()
        self.wait()

    def _staffed(self, method: Method, model: VisionLanguageModel) -> Desk:
        from readreel.live.kind import Kind
        from readreel.live.question import Question
        from readreel.methods.tracked.planner import plan_of
        from readreel.queries.judge import Judge

        embedder, spotter = Embedder(), self._spotter
        self._rules += [Kind(Judge(kind, model, embedder), spotter) for kind in self._kinds]
        self._rules += [
            Question(each, plan_of(each, embedder), method, model, spotter) for each in self._brief.questions
        ]
        return Desk(model, embedder, self._fail)

    def _fail(self, error: Exception) -> None:
        self._error = self._error or error
        self.stop()

    def _run(self) -> None:
        if self._webhook:
            self._webhook.start()
        try:
            with ExitStack() as stack:
                self._sentry = self._posted(stack)
                self._warm_up(self._sentry.desk)
                log.info("Watching %s", self.source)
                self._sentry.follow(stack.enter_context(closing(self._opened())))
        except Exception as error:  # noqa: BLE001 (it is raised to whoever takes the events)
            self._fail(error)
        finally:
            self._bulletin.close()
        if self._webhook:
            self._webhook.finish(PATIENCE)
        atexit.unregister(self.__exit__)

    def _posted(self, stack: ExitStack) -> Sentry:
        brief, index, limit = self._brief, self._index, self._brief.pictures_mb * 1e6
        album = None if brief.evidence is None else Album(Path(brief.evidence), limit)
        file = recording_file(self._address, index.folder)
        recording = stack.enter_context(closing(Recording(file, limit)))
        if not index.folder:
            cache.make_room([file.parent])
        announcer = stack.enter_context(closing(Announcer(self.source, recording, self._bulletin, album)))
        desk = self._staffed(*self._answering()) if brief.kinds or brief.questions else None
        if desk:
            desk.start()
            stack.callback(desk.finish, self._stop, PATIENCE)
        folder = Path(self.source) if self._address.kind == "folder" else None
        return Sentry(self._spotter, index.effort, self._rules, recording, announcer, desk, folder)

    def _warm_up(self, desk: Desk | None) -> None:
        """A stream does not wait for the model to load, but a file can."""
        blank = np.zeros((64, 64, 3), np.uint8)
        self._spotter.detect(blank, 1.0)
        self._spotter.read(blank, [upright(Box(0, 0, 64, 32)).quad])
        while desk and self._address.kind == "file" and not self._stop.is_set():
            if desk.is_ready.wait(0.1):
                break

    def _opened(self) -> Generator[Arrival | Lost | Pause, None, None]:
        address = self._address
        if address.kind == "file":
            yield from played(Path(address.target), self._stop)
        elif address.kind == "folder":
            # Its own pictures would give events, and those more pictures.
            yield from Inbox(Path(address.target), self._stop, None if self._brief.evidence is None else is_evidence)
        else:
            yield from Broadcast(address, self._stop)


def _checked(source: object) -> Address:
    if not isinstance(source, str | os.PathLike) or not os.fspath(source):
        raise UsageError('there is no source: give an address, "camera", "-", a folder or a file')
    address = Address.of(source)
    if address.kind == "network" and address.name.partition(":")[0] not in SCHEMES:
        raise UsageError(f"{address.name} cannot be watched: give an address of {', '.join(SCHEMES)}")
    if address.kind == "file":
        Video(address.target)  # a bad one is refused before anything loads
    return address
