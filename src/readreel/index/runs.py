"""The runs in a recording, each of which stands in for a video."""

import json
import math
import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from readreel.errors import VideoError
from readreel.frame import Frame
from readreel.geometry import Box
from readreel.index.recording import holds, recording_file
from readreel.timecodes import format_time
from readreel.timeline import Sighting, Timeline, Track
from readreel.video import Video
from readreel.video.address import Address
from readreel.words import squeezed

FRAME_RATE = 10.0  # of the pictures that a watch looks at
REPORTED = 0.9  # the confidence of a reading that was reported, and then lost its vote


@dataclass(frozen=True)
class Run:
    """As it was when it was looked up. `path` is the source, and for any but a stream's latest run `#` and a label."""

    path: Path
    file: Path
    number: int
    width: int
    height: int
    until: float

    def video(self) -> Video:
        from readreel.video.stills import Stills

        [(first,)] = _rows(self.file, "SELECT min(time) FROM pictures WHERE run = ?", self.number)
        first = self.until if first is None else first
        gone = f"only the text is kept from before {format_time(first)}: raise --pictures-mb to keep more pictures"
        return Stills(replace(self._empty, warnings=(gone,) * (first > 1)), self._shown_at)

    def timeline(self, start: float = 0.0, end: float = math.inf) -> Timeline:
        from readreel.index.parts import load_part
        from readreel.scan.stream import timeline_of

        rows = _rows(self.file, "SELECT part FROM parts WHERE run = ? ORDER BY start", self.number)
        parts = [load_part(text).within(start, end) for (text,) in rows]
        parts = [
            replace(
                part,
                fragments=tuple(each for each in part.fragments if each.start <= each.end),
                drafts=tuple(each for each in part.drafts if each.start <= each.end),
            )
            for part in parts
        ]
        timeline = timeline_of(self._empty, parts, min(end, self.until) - start)
        outvoted = (track for track in self._outvoted(timeline) if start <= track.time <= end)
        return replace(timeline, unclear=(*timeline.unclear, *outvoted))

    @property
    def _empty(self) -> Timeline:
        return Timeline(str(self.path), self.width, self.height, self.until, FRAME_RATE)

    def _outvoted(self, timeline: Timeline) -> Iterator[Track]:
        """Whatever was reported can be searched for, even if later sightings read otherwise."""
        known = {squeezed(each.text) for track in (*timeline.tracks, *timeline.signs) for each in track.readings}
        for (row,) in _rows(self.file, "SELECT event FROM events WHERE run = ?", self.number):
            event = json.loads(row)
            if event["event"] in ("text", "match") and squeezed(event["text"]) not in known:
                seen = Sighting(event["time"], Box(*event["box"]))
                yield Track(None, event["text"], REPORTED, seen.time, seen.time, *seen, (seen,))

    def _shown_at(self, time: float) -> Frame:
        from readreel.video.stills import Still

        latest = "SELECT time, jpeg FROM pictures WHERE run = ? AND time <= ? ORDER BY time DESC LIMIT 1"
        following = "SELECT min(time) FROM pictures WHERE run = ? AND time > ?"
        [(start, jpeg)] = _rows(self.file, latest, self.number, time) or [(0.0, None)]
        [(end,)] = _rows(self.file, following, self.number, time)
        return Frame(start, max(self.until, start) if end is None else end, Still(jpeg, self.width, self.height))


def runs_of(source: Path, index: Path | None) -> list[Run]:
    """The oldest first. A clip that is still in its file is left out, since a scan of it reads more."""
    address = Address.of(source)
    source, file = Path(address.name), recording_file(address, index)
    if not os.path.isfile(file):  # noqa: PTH113 (takes a folder that cannot be read)
        return []
    query = "SELECT label, clip, edition, run, width, height, until FROM runs WHERE until > 0 ORDER BY run"
    rows = _rows(file, query)
    latest = {label: number for label, _, _, number, *_ in rows}
    runs: dict[object, Run] = {}
    for label, clip, edition, number, *rest in rows:
        if clip and holds(Path(os.fsdecode(clip)), edition):
            continue
        name = f"{source}#{label}" if number == latest[label] else f"{source}#{label}#{number}"
        run = Run(source if not clip and number == rows[-1][3] else Path(name), file, number, *rest)
        if run.until >= runs.get((label, edition), run).until:  # of two watches of one clip, the fuller counts
            runs[label, edition] = run
    return list(runs.values())


def run_at(path: Path, index: Path | None) -> Run | None:
    if os.path.isfile(path):  # noqa: PTH113 (as above)
        return None
    name = str(path)
    sources = [name, *(name[:at] for at, letter in enumerate(name) if at and letter == "#")]
    return next((run for source in sources for run in runs_of(Path(source), index) if run.path == path), None)


def _rows(file: Path, query: str, *values: object) -> list[Any]:
    try:
        with closing(sqlite3.connect(f"{file.absolute().as_uri()}?mode=rw", timeout=30, uri=True)) as database:
            return database.execute(query, values).fetchall()
    except sqlite3.Error as error:
        raise VideoError(f"cannot read what a watch stored in {file.parent} ({error}): remove that folder") from error
