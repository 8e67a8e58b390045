"""The little of a timeline that the page lists. It is kept in the index, since an hour's timeline loads slowly."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from readreel.reader import Reader
from readreel.timeline import Timeline, Track

VERSION = 2  # raise it whenever `_outline` changes


class Outline(NamedTuple):
    tracks: int
    json: str


def outline_of(reader: Reader, path: Path, scan: Callable[[], Timeline]) -> Outline:
    return Outline(*reader.index.notes(path)(["outline", VERSION], lambda: _outline(scan())))


def _outline(timeline: Timeline) -> Outline:
    parts = {
        "warnings": timeline.warnings,
        "tracks": list(map(_placed, timeline.tracks)),
        "signs": list(map(_placed, timeline.signs)),
    }
    return Outline(len(timeline.tracks), json.dumps(parts, separators=(",", ":")))


def _placed(track: Track) -> dict[str, Any]:
    times = {name: round(getattr(track, name), 3) for name in ("start", "end", "time")}
    texts = [reading.text for reading in track.changes]
    said = {"text": f"{texts[0]} … {texts[-1]}", "readings": texts} if texts else {"text": track.text}
    return said | times | {"box": track.box.pixels(), "overlay": track.overlay}
