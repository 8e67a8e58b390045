"""Text that another OCR system read, as a scan."""

import hashlib
import json
import os
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any

from readreel.errors import DataError, first_line
from readreel.geometry import Box
from readreel.records import Scan, Sighting, Track
from readreel.spotting.mending import mend
from readreel.spotting.signs import group_signs, in_rows
from readreel.video import Video

_PER_FRAME = re.compile(r"(.+)_(\d+)")
Line = tuple[str, list[Sighting], float]  # its text, its path, and how long each sighting stands for


class SuppliedText:
    """`source` is a folder or one file, in any of three formats:

    Cloud Vision words, a file for each frame (`<video>_<frame>.json`), as RoadTextVQA releases them; Video Intelligence
    tracks (`<video>.json`); or RoadText tracks, with many videos to a file.
    """

    def __init__(self, source: Path) -> None:
        if not source.exists():
            raise DataError(f"there is no OCR at {source}: name a folder or a JSON file")
        self._source = source
        self._collections: dict[Path, dict[str, Any]] = {}

    def scan(self, video: Video, start: float, end: float) -> Scan:
        try:
            lines = list(self._lines(video))
        except (KeyError, TypeError, ValueError, AttributeError) as error:
            raise DataError(
                f"the OCR of {video.path.name} in {self._source} is malformed ({first_line(error)})"
            ) from error
        pieces = []
        for text, sightings, period in lines:
            clipped = (Sighting(time, box.clipped(video.bounds)) for time, box in sightings)
            if text.strip() and (path := sorted(seen for seen in clipped if seen.box.area)):
                whole = _track(text.strip(), path, period)
                if path := _path_within(whole, start, end, period):
                    pieces.append(_track(whole.text, path, period))
        ordered = sorted(mend(pieces) if video.path.stem in self._frames else pieces, key=lambda track: track.start)
        tracks = tuple(replace(track, id=number) for number, track in enumerate(ordered, 1))
        size = video.width, video.height
        return Scan(str(video.path), *size, video.duration, video.frame_rate, tracks, tuple(group_signs(tracks)))

    def digest(self) -> str:
        """Of all that it holds, wherever that is kept."""
        whole = hashlib.sha256()
        for stem, path in sorted(self._files.items()):
            whole.update(os.fsencode(stem) + hashlib.sha256(path.read_bytes()).digest())
        return whole.hexdigest()[:32]

    @cached_property
    def _files(self) -> dict[str, Path]:
        return {
            path.stem: path for path in ([self._source] if self._source.is_file() else self._source.rglob("*.json"))
        }

    @cached_property
    def _frames(self) -> dict[str, list[tuple[int, Path]]]:
        frames = defaultdict(list)
        for stem, path in self._files.items():
            if match := _PER_FRAME.fullmatch(stem):
                frames[match[1]].append((int(match[2]), path))
        return {stem: sorted(numbered) for stem, numbered in frames.items()}

    def _lines(self, video: Video) -> Iterable[Line]:
        stem = video.path.stem
        if stem in self._frames:
            return (
                line for number, path in self._frames[stem] for line in _vision(_load(path), number / video.frame_rate)
            )
        if stem in self._files and "annotationResults" in (document := _load(self._files[stem])):
            return _video_intelligence(document, video)
        for path in self._files.values():
            if path not in self._collections:
                self._collections[path] = {} if "annotationResults" in (document := _load(path)) else document
            if stem in self._collections[path]:
                return _roadtext(self._collections[path][stem], video.frame_rate)
        raise DataError(f"{self._source} has no OCR for {video.path.name}: check --ocr")


def _track(text: str, path: list[Sighting], period: float) -> Track:
    time, box = max(path, key=lambda seen: seen.box.area)
    return Track(0, text, 1.0, path[0].time, path[-1].time + period, time, box, tuple(path))


def _path_within(track: Track, start: float, end: float, period: float) -> list[Sighting]:
    """A line is also there between its sightings, so an edge of the range that falls between two gets one."""
    path = [seen for seen in track.path if start - period < seen.time <= end]
    for edge in (start, end):
        if track.start < edge < track.path[-1].time and not any(edge - period < seen.time <= edge for seen in path):
            path.append(Sighting(edge, track.box_at(edge)))
    return sorted(path)


def _load(path: Path) -> Any:
    return json.loads(path.read_bytes())


def _around(vertices: list[dict[str, float]], width: float = 1, height: float = 1) -> Box:
    xs, ys = ([vertex.get(axis, 0) * size for vertex in vertices] for axis, size in (("x", width), ("y", height)))
    return Box(min(xs), min(ys), max(xs), max(ys))


def _vision(document: dict[str, Any], time: float) -> Iterator[Line]:
    """The words joined into lines, which is what the paper used."""
    words = [
        (w["description"], _around(w["boundingPoly"]["vertices"])) for w in document.get("textAnnotations", [])[1:]
    ]
    words = [(text, box) for text, box in words if box.area]
    for row in in_rows([box for _, box in words]):
        lines: list[tuple[str, Box]] = []
        for text, box in (words[index] for index in row):
            if lines and box.gaps(lines[-1][1])[0] < box.height:
                lines[-1] = f"{lines[-1][0]} {text}", Box.around([lines[-1][1], box])
            else:
                lines.append((text, box))
        yield from ((text, [Sighting(time, box)], 1.0) for text, box in lines)


def _video_intelligence(document: dict[str, Any], video: Video) -> Iterator[Line]:
    def seconds(offset: str | dict[str, Any]) -> float:
        return (
            float(offset[:-1])
            if isinstance(offset, str)
            else float(offset.get("seconds", 0)) + offset.get("nanos", 0) / 1e9
        )

    def sighting(frame: dict[str, Any]) -> Sighting:
        box = _around(frame["rotatedBoundingBox"]["vertices"], video.width, video.height)
        return Sighting(seconds(frame.get("timeOffset", "0s")), box)

    for result in document["annotationResults"]:
        for text in result.get("textAnnotations", []):
            for segment in text["segments"]:
                yield text["text"], list(map(sighting, segment["frames"])), 1 / video.frame_rate


def _roadtext(frames: dict[str, Any], frame_rate: float) -> Iterator[Line]:
    paths = defaultdict(list)
    texts: dict[Any, list[str]] = defaultdict(list)
    for number, frame in frames.items():
        for label in frame["labels"] or ():
            box = Box(*(label["box2d"][edge] for edge in Box._fields))
            paths[label["id"]].append(Sighting((int(number) - 1) / frame_rate, box))
            texts[label["id"]] += [label["ocr"]] if label.get("ocr") else []
    for key, path in paths.items():
        yield max(dict.fromkeys(texts[key]), key=texts[key].count, default=""), path, 1 / frame_rate
