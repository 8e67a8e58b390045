"""Text that another OCR system read, as a scan."""

import filecmp
import hashlib
import os
import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import cached_property
from itertools import takewhile
from operator import eq
from pathlib import Path
from typing import Any, NamedTuple

from readreel.errors import DataError, UsageError, first_line
from readreel.geometry import Box
from readreel.scan import ocr_formats
from readreel.scan.fragments import mend
from readreel.scan.ocr_formats import SuppliedLine
from readreel.scan.signs import group_signs
from readreel.timeline import Sighting, Timeline, Track
from readreel.video import Video

_PER_FRAME = re.compile(r"(.+)_(\d+)")


class _Entry(NamedTuple):
    """What a file, or a set of files for frames, says about a video of this name."""

    file: Path
    name: str
    lines: list[SuppliedLine]
    per_frame: bool = False


class SuppliedText:
    """`source` is a folder or one file, in any of three formats:

    Cloud Vision words, a file for each frame (`<video>_<frame>.json`), as RoadTextVQA releases them; Video Intelligence
    tracks (`<video>.json`); or RoadText tracks, with many videos to a file.
    """

    def __init__(self, source: Path) -> None:
        if not source.exists():
            raise DataError(f"there is no OCR at {source}: name a folder or a JSON file")
        self._source = source
        self._owners: dict[tuple[Path, str], Path] = {}

    def scan(self, video: Video, start: float, end: float, region: Box | None = None) -> Timeline:
        """A line counts as in the `region` while at least half of it is."""
        area = (region or video.bounds).clipped(video.bounds)
        if not area.area:
            raise UsageError(f"the region lies outside {video.path}, which is {video.width}×{video.height}: move it")
        entry, pieces = self._entry(video), []
        for text, sightings, period in entry.lines:
            inside = (seen for seen in sightings if seen.box.clipped(video.bounds).share_inside(area) >= 0.5)
            clipped = (Sighting(time, box.clipped(area)) for time, box in inside)
            if text and (path := sorted(clipped)):
                whole = _track(text, path, period)
                if path := _path_within(whole, start, end, period):
                    pieces.append(_track(whole.text, path, period))
        ordered = sorted(mend(pieces) if entry.per_frame else pieces, key=lambda track: track.start)
        tracks = tuple(replace(track, id=number) for number, track in enumerate(ordered, 1))
        size = video.width, video.height
        return Timeline(str(video.path), *size, video.duration, video.frame_rate, tracks, tuple(group_signs(tracks)))

    def digest(self) -> str:
        """Of all that it holds, wherever that is kept."""
        whole = hashlib.sha256()
        for path in sorted(self._files, key=lambda path: path.stem):
            whole.update(os.fsencode(path.stem) + hashlib.sha256(path.read_bytes()).digest())
        return whole.hexdigest()[:32]

    @cached_property
    def _files(self) -> list[Path]:
        return [self._source] if self._source.is_file() else sorted(self._source.rglob("*.json"))

    @cached_property
    def _named(self) -> dict[str, list[Path]]:
        """The files that are named after each video, with or without a frame's number."""
        named = defaultdict(list)
        for path in self._files:
            named[path.stem].append(path)
            if match := _PER_FRAME.fullmatch(path.stem):
                named[match[1]].append(path)
        return dict(named)

    @cached_property
    def _collections(self) -> dict[str, list[tuple[Path, Any]]]:
        """Each video's frames in RoadText's files."""
        videos = defaultdict(list)
        for path in self._files:
            with _reading(path):
                for name, frames in ocr_formats.load(path).items():
                    if isinstance(frames, dict) and all(map(str.isdecimal, frames)):
                        videos[name].append((path, frames))
        return dict(videos)

    def _entry(self, video: Video) -> _Entry:
        """Among several for its name, the one in folders that are named like the video's."""
        path = video.path.resolve()
        entries = list(self._own_entries(video)) or list(self._collected_entries(video))
        if not entries:
            formats = "Cloud Vision, Video Intelligence or RoadText"
            raise DataError(f"{self._source} has no OCR for {video.path.name} from {formats}: check --ocr")
        shared = [_shared_folders(entry.file.resolve(), path) for entry in entries]
        best, *rivals = (entry for entry, count in zip(entries, shared, strict=True) if count == max(shared))
        if rival := next((entry for entry in rivals if entry.lines != best.lines), None):
            raise DataError(f"both {best.file} and {rival.file} may be the OCR of {video.path}: give --ocr only one")
        owner = self._owners.setdefault((best.file, best.name), path)
        if owner != path and owner.exists() and not filecmp.cmp(owner, path, shallow=False):
            raise DataError(
                f"{best.file} may be the OCR of {owner} or of {path}: keep each one's in a folder named like its own"
            )
        return best

    def _own_entries(self, video: Video) -> Iterator[_Entry]:
        stem, folders = video.path.stem, dict[Path, _Entry]()
        for path in sorted(self._named.get(stem, ()), key=lambda path: (len(path.stem), path.stem)):
            with _reading(path):
                document = ocr_formats.load(path)
                if "annotationResults" in document:
                    if path.stem == stem:  # clip_2.json is another video's, and no frame of this one
                        yield _Entry(path, stem, _checked(ocr_formats.video_intelligence(document, video)))
                elif path.stem != stem and path.stem not in document:
                    lines = ocr_formats.vision(document, int(path.stem[len(stem) + 1 :]) / video.frame_rate)
                    folders.setdefault(path.parent, _Entry(path, stem, [], True)).lines.extend(_checked(lines))
        yield from folders.values()

    def _collected_entries(self, video: Video) -> Iterator[_Entry]:
        """`scan` names videos of one stem by their paths, as day1__clip.mp4."""
        parts = video.path.absolute().parts
        names = [*("__".join(parts[first:]) for first in range(1, len(parts))), video.path.stem]
        name = next((name for name in names if name in self._collections), "")
        for path, frames in self._collections[name] if name else ():
            with _reading(path):
                yield _Entry(path, name, _checked(ocr_formats.roadtext(frames, video.frame_rate)))


@contextmanager
def _reading(path: Path) -> Iterator[None]:
    try:
        yield
    except ocr_formats.MALFORMED as error:
        raise DataError(f"the OCR in {path} is malformed ({first_line(error)}): correct or remove it") from error


def _checked(lines: Iterator[SuppliedLine]) -> list[SuppliedLine]:
    """Text and numbers, so that nothing else fails later and far from its file."""
    return [
        (text.strip(), [Sighting(time, Box(*map(float, box))) for time, box in path], period)
        for text, path, period in lines
    ]


def _shared_folders(one: Path, other: Path) -> int:
    return sum(takewhile(bool, map(eq, reversed(one.parent.parts), reversed(other.parent.parts))))


def _track(text: str, path: list[Sighting], period: float) -> Track:
    time, box = max(path, key=lambda seen: seen.box.area)
    return Track(None, text, 1.0, path[0].time, path[-1].time + period, time, box, tuple(path))


def _path_within(track: Track, start: float, end: float, period: float) -> list[Sighting]:
    """A line is also there between its sightings, so an edge of the range that falls between two gets one."""
    path = [seen for seen in track.path if start - period < seen.time <= end]
    for edge in (start, end):
        if track.start < edge < track.path[-1].time and not any(edge - period < seen.time <= edge for seen in path):
            path.append(Sighting(edge, track.box_at(edge)))
    return sorted(path)
