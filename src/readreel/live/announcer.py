"""Findings to events. Each is in the index before any receiver hears of it."""

import threading
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from readreel.index.recording import Recording
from readreel.live.album import Album
from readreel.live.bulletin import Bulletin
from readreel.live.event import Event, Finding


class Origin(NamedTuple):
    run: int
    clip: Path | None


class Announcer:
    """Any thread may announce."""

    def __init__(self, source: str, recording: Recording, bulletin: Bulletin, album: Album | None) -> None:
        self._source, self._recording, self._bulletin, self._album = source, recording, bulletin, album
        self._lock, self._closed = threading.Lock(), False

    def announce(self, origin: Origin, findings: Sequence[Finding]) -> None:
        for finding in findings:
            with self._lock:
                if self._closed:
                    return
                sort, text, box, frame, details = finding
                clock, number = datetime.now().astimezone(), self._bulletin.count
                event = Event(sort, self._source, frame.time, clock, text, box, number, details, origin.clip)
                event = replace(event, picture=self._album.add(event, finding) if self._album else None)
                self._recording.put_events(origin.run, [event.to_json()])
                self._bulletin.post(event)

    def close(self) -> None:
        """What a model still finds after this is dropped."""
        with self._lock:
            self._closed = True
