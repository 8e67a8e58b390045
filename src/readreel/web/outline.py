"""The little of a timeline that the page lists. It is kept in the index, since an hour's timeline loads slowly."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any, Literal, NamedTuple

from readreel.reader import Reader
from readreel.timeline import Timeline, Track

VERSION = 3  # raise it whenever `_outline` changes

Part = Literal["signs", "tracks"]  # apart, so that the list of signs need not wait for the tracks


class Outline(NamedTuple):
    lines: int
    json: str


def outline_of(reader: Reader, path: Path, part: Part, scan: Callable[[], Timeline]) -> Outline:
    return Outline(*reader.index.notes(path)(["outline", VERSION, part], lambda: _outline(scan(), part)))


def _outline(timeline: Timeline, part: Part) -> Outline:
    lines = list(map(_placed, getattr(timeline, part)))
    return Outline(len(lines), json.dumps({"warnings": timeline.warnings, "lines": lines}, separators=(",", ":")))


def _placed(track: Track) -> dict[str, Any]:
    times = {name: round(getattr(track, name), 3) for name in ("start", "end", "time")}
    texts = [reading.text for reading in track.changes]
    said = {"text": f"{texts[0]} … {texts[-1]}", "readings": texts} if texts else {"text": track.text}
    return said | times | {"box": track.box.pixels()} | ({"overlay": True} if track.overlay else {})
