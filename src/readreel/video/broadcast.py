"""A stream, a camera or a pipe as frames on one clock, however often it breaks."""

import logging
import math
import threading
import time
from collections.abc import Generator, Iterator
from contextlib import closing

from readreel.errors import VideoError
from readreel.frame import Frame
from readreel.video.address import Address
from readreel.video.arrival import Arrival, Lost
from readreel.video.connection import Connection
from readreel.video.display import Display, Shown
from readreel.video.timestamps import LONGEST_PAUSE

log = logging.getLogger(__name__)

FIRST_WAIT, LONGEST_WAIT = 0.25, 8.0  # seconds between attempts, doubling
STEADY = 3.0  # seconds that a connection must last for the wait to start small again
START_UP = 10.0  # seconds for which a server that has given no picture yet is tried
TICK = 1e-3

_REMEDIES = {
    "network": "check the address, the password, and that the stream is running",
    "camera": "check that the camera is there, and that no other program uses it",
    "pipe": "pipe in a format that needs no seeking, as `ffmpeg -i FILE -c copy -f mpegts -` writes",
}


class Broadcast:
    """Times run from its first frame, and go on through a break. Later frames keep the first one's size."""

    def __init__(self, address: Address, stop: threading.Event) -> None:
        self._address, self._stop = address, stop
        self._display: Display | None = None
        self._time, self._came = -TICK, math.inf  # the latest frame's, and when that was

    def __iter__(self) -> Generator[Arrival | Lost, None, None]:
        """`Lost` comes after each attempt that fails. It is an error only if there has never been a picture."""
        address, began, wait = self._address, time.monotonic(), FIRST_WAIT
        while True:
            opened = time.monotonic()
            with closing(Connection(address, self._stop)) as connection:
                yield from self._arrivals(connection)
                while address.kind == "pipe" and not (connection.is_over or self._stop.is_set()):
                    yield from [Lost(connection.cause)] if self._display else []  # a pipe cannot be opened again
                    yield from self._arrivals(connection)
            if self._stop.is_set():
                return
            if self._display:
                if connection.is_finite and connection.is_over:
                    return
                wait = FIRST_WAIT if self._came - opened > STEADY else wait
                yield Lost(connection.cause)
            elif address.kind != "network" or connection.is_hopeless or time.monotonic() + wait > began + START_UP:
                name = "standard input" if address.name == "-" else address.name
                raise VideoError(f"cannot watch {name} ({connection.cause}): {_REMEDIES[address.kind]}")
            elif wait == FIRST_WAIT:
                log.info("Waiting for %s (%s)", address.name, connection.cause)
            if self._stop.wait(wait):
                return
            wait = min(2 * wait, LONGEST_WAIT)

    def _arrivals(self, connection: Connection) -> Iterator[Arrival]:
        before = math.inf
        for picture, lead in connection.pictures():
            self._display = self._display or Display(picture.frame, connection.pixel_aspect)
            step, now = picture.time - before, time.monotonic()
            if not 0 <= step < LONGEST_PAUSE:  # the stream's clock is new, or has leapt
                step = now - self._came
            self._time, self._came, before = self._time + max(TICK, step), now, picture.time
            end = self._time + max(TICK, picture.end - picture.time)
            yield Arrival(Frame(self._time, end, Shown(picture.frame, self._display)), lead)
