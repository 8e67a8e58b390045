"""The live sources that were named when the server started. A request can name one only by its number."""

import hashlib
import shutil
import threading
import traceback
from collections import deque
from collections.abc import Callable
from datetime import UTC, datetime
from pathlib import Path
from urllib.parse import urlsplit

from readreel.errors import ReadreelError
from readreel.live.event import Event
from readreel.live.watch import Watch
from readreel.reader import Reader
from readreel.video.address import Address
from readreel.web import schemas
from readreel.web.failures import described

EVENTS_KEPT = 1000
PATIENCE = 15.0  # seconds for a watch to store what it has


class Source:
    """Its events are numbered on from one watch to the next."""

    def __init__(self, source: str, reader: Reader, pictures: Path, hide: Callable[[object], str]) -> None:
        self._source, self._address, self._reader, self._hide = source, Address.of(source), reader, hide
        self._folder = pictures / hashlib.sha256(self._address.name.encode(errors="replace")).hexdigest()[:16]
        self._events: deque[tuple[schemas.LiveEvent, Path | None]] = deque(maxlen=EVENTS_KEPT)
        self._changing, self._pump = threading.Lock(), threading.Thread()
        self.name, self.wanted = _name_of(self._address), schemas.Wanted()
        self.since = datetime.now(UTC)
        self.error: str | None = None
        self._is_lost = False
        self.watch = self._made(self.wanted)  # a bad source is refused before the server starts

    @property
    def state(self) -> schemas.LiveState:
        if not self._pump.is_alive():
            return "failed" if self.error else "stopped"
        return "lost" if self._is_lost else "watching" if self.watch.frame else "connecting"

    def start(self, wanted: schemas.Wanted | None = None) -> None:
        """With `wanted`, in place of the watch that is under way."""
        with self._changing:
            if wanted:
                watch = self._made(wanted)
                self._end()
                self.watch, self.wanted = watch, wanted
            self.error, self._is_lost = None, False
            self._pump = threading.Thread(target=self._collect, args=[self.watch], daemon=True)
            self._pump.start()

    def stop(self) -> None:
        with self._changing:
            self._end()

    def close(self) -> None:
        self.stop()
        shutil.rmtree(self._folder, ignore_errors=True)

    def events(self, after: int = 0) -> list[schemas.LiveEvent]:
        return [event for event, _ in list(self._events) if event.number > after]

    def picture(self, number: int) -> Path | None:
        return next((path for event, path in list(self._events) if event.number == number), None)

    def _made(self, wanted: schemas.Wanted) -> Watch:
        return self._reader.watch(self._source, evidence=self._folder, **wanted.model_dump())

    def _end(self) -> None:
        self.watch.stop()
        if self._pump.is_alive():
            self._pump.join(PATIENCE)

    def _collect(self, watch: Watch) -> None:
        try:
            for event in watch.events():
                self._is_lost = event.event == "lost" or (self._is_lost and event.event != "back")
                self._events.append((self._presented(event), event.picture))
        except Exception as error:  # noqa: BLE001 (the page is told)
            if not isinstance(error, ReadreelError):
                traceback.print_exc()
            self.error = self._told(described(error)[1])

    def _presented(self, event: Event) -> schemas.LiveEvent:
        details = event.details
        about = next((details[name] for name in ("for", "kind", "series", "question") if name in details), "")
        return schemas.LiveEvent(
            number=self._events[-1][0].number + 1 if self._events else 1,
            event=event.event,
            clock=event.clock,
            text=" ".join(filter(None, [event.text, details.get("unit")])),
            about=about or self._told(details.get("cause", "")),
            confidence=details.get("confidence"),
            pictured=event.picture is not None,
        )

    def _told(self, message: str) -> str:
        for name in (self._address.target, self._address.name) if self._address.kind == "network" else ():
            message = message.replace(name, self.name)
        return self._hide(message)


def _name_of(address: Address) -> str:
    """Of an address only its host, since even its path may be a key."""
    if address.kind == "network":
        return urlsplit(address.name)._replace(path="", query="", fragment="").geturl()
    return "standard input" if address.name == "-" else Path(address.name).absolute().name
