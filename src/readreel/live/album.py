"""A folder of evidence pictures, of which the oldest go when it is full."""

import logging
import re
from collections import deque
from datetime import UTC, datetime
from pathlib import Path

from readreel.exports.evidence import marked
from readreel.jpeg import jpeg
from readreel.live.event import Event, Finding
from readreel.safe_files import replacing

log = logging.getLogger(__name__)

QUALITY = 85
_OWN = re.compile(r"\d{8}T\d{6}\.\d{3}Z-\d{6,}-(text|match|value|answer)\.jpg")  # no other file is ever removed


def is_evidence(path: Path) -> bool:
    return bool(_OWN.fullmatch(path.name))


class Album:
    def __init__(self, folder: Path, most_bytes: float) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self._folder, self._limit = folder, most_bytes
        own = sorted(path for path in folder.iterdir() if is_evidence(path))
        self._files = deque((path.name, path.stat().st_size) for path in own)
        self._size = sum(size for _, size in self._files)

    def add(self, event: Event, finding: Finding) -> Path | None:
        """Its name holds nothing that was read in the video. The newest is kept whatever its size."""
        if not finding.box:
            return None
        path = self._folder / f"{_stamp(event.clock)}-{event.number:06}-{event.event}.jpg"
        try:
            self._folder.mkdir(exist_ok=True)  # its pictures may have been carried off with it
            with replacing(path) as draft:
                size = draft.write_bytes(jpeg(marked(finding.frame, finding.box), QUALITY))
        except OSError as error:
            log.warning("The picture of event %d was not saved in %s (%s)", event.number, self._folder, error.strerror)
            return None
        self._size += size
        while self._size > self._limit and self._files:
            name, freed = self._files.popleft()
            (self._folder / name).unlink(missing_ok=True)
            self._size -= freed
        self._files.append((path.name, size))
        return path


def _stamp(clock: datetime) -> str:
    return f"{clock.astimezone(UTC):%Y%m%dT%H%M%S.%f}"[:-3] + "Z"
