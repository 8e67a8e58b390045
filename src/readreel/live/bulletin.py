"""A watch's latest events, which any number of receivers read, each at its own pace."""

import logging
import threading
from collections import deque
from collections.abc import Iterator

from readreel.live.event import Event

log = logging.getLogger(__name__)

KEPT = 5000  # events by which a receiver may fall behind


class Bulletin:
    def __init__(self) -> None:
        self._events: deque[Event] = deque(maxlen=KEPT)
        self._changed, self.is_closed = threading.Condition(), False
        self.count = 0

    def post(self, event: Event) -> None:
        with self._changed:
            self._events.append(event)
            self.count += 1
            self._changed.notify_all()

    def close(self) -> None:
        with self._changed:
            self.is_closed = True
            self._changed.notify_all()

    def read(self, number: int = 0, timeout: float | None = None) -> Iterator[Event]:
        """From the event of that number until it is closed, or until none has come for `timeout` seconds."""
        while event := self._next(number, timeout):
            if event.number > number:
                log.warning("A receiver is too slow, and has missed %d events", event.number - number)
            number = event.number + 1
            yield event

    def _next(self, number: int, timeout: float | None) -> Event | None:
        with self._changed:
            self._changed.wait_for(lambda: self.is_closed or number < self.count, timeout)
            return self._events[max(number - self.count, -len(self._events))] if number < self.count else None
