"""A video or photo on disk, read as a stream of frames."""

import math
import os
from collections.abc import Generator, Iterable, Iterator, Mapping
from contextlib import closing, suppress
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import TypeVar

import av

from readreel.errors import UsageError, VideoError
from readreel.frame import Frame
from readreel.geometry import Box
from readreel.timecodes import format_time
from readreel.video.container import check_size, is_heif, is_photo, open_video, picture_streams, size_limit
from readreel.video.decoder import Decoded, decode, deinterlaced, from_key_frame, held_until_next
from readreel.video.display import Display, Shown
from readreel.video.heif import grid_of, stitched
from readreel.video.photo_damage import is_broken
from readreel.video.timestamps import Damage, Timestamps

Key = TypeVar("Key")

SLACK = 1e-3  # times come back from JSON rounded to the millisecond
WORTH_SEEKING = 2.0  # seconds that are quicker to skip than to decode


class Video:
    """Opens the file and decodes one frame, so an unreadable file fails here. A photo is one frame of no duration."""

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.path = Path(path)
        self._damage = Damage()
        container, stream = open_video(self.path)
        with container:
            self.is_photo = is_photo(container)
            codec = stream.codec_context.name
            self.frame_rate = float(stream.guessed_rate or 25)
            self._grid = grid_of(self.path) if is_heif(container) else None
            self._other_streams = 0 if self.is_photo else len(picture_streams(container)) - 1
            self._declared_duration = Timestamps(container, stream, self._damage).declared_duration
            pixel_aspect = stream.sample_aspect_ratio
        with closing(self._decoded(0.0)) as pictures:
            first = next(pictures, None)
        if first is None:
            raise VideoError(f"{self.path} has no picture that can be decoded: it is damaged, or {size_limit()}")
        self._display = Display(first.frame, pixel_aspect)
        self.width, self.height = self._display.width, self._display.height
        check_size(self.path, self.width, self.height)
        self._is_broken = is_broken(self.path, codec, self.is_photo)

    def reopened(self) -> "Video":
        """For another thread."""
        other = Video(self.path)
        other.duration = self.duration  # which may take a pass over the whole file
        return other

    @property
    def bounds(self) -> Box:
        return Box(0, 0, self.width, self.height)

    @cached_property
    def duration(self) -> float:
        if self.is_photo:
            return 0.0
        if self._declared_duration:
            return self._declared_duration
        container, stream = open_video(self.path)
        with container:
            return max(time + length for _, time, length in Timestamps(container, stream, self._damage).packets())

    @property
    def warnings(self) -> list[str]:
        """What was left out of the frames read so far."""
        return self.warnings_between(-math.inf, math.inf)

    def warnings_between(self, start: float, end: float) -> list[str]:
        others = (
            f"the file has {self._other_streams + 1} video streams, and only the main one was read: "
            "copy another out to read it, as with `ffmpeg -i FILE -map 0:v:1 -c copy OTHER.mkv`"
        )
        broken = "the file is damaged or cut off, and text may be missing: copy or download it again"
        damage = self._damage.warnings(start, end) or [broken] * self._is_broken
        return [others] * bool(self._other_streams) + damage

    def span(self, start: float | None, end: float | None) -> tuple[float, float]:
        """A time range checked against the video. An end past the last frame means "to the end"."""
        start = start or 0.0
        if start and start >= self.duration:
            length = format_time(self.duration)
            raise UsageError(f"{self.path} ends at {length}, before {format_time(start)}: give an earlier time")
        if end is not None and end < start:
            raise UsageError(f"the end ({format_time(end)}) is before the start ({format_time(start)}): swap them")
        return start, math.inf if end is None or end >= self.duration else end

    def frames(self, start: float = 0.0, end: float = math.inf) -> Generator[Frame, None, None]:
        """Every frame on screen from `start` to `end`; at least one, the nearest."""
        latest = None
        with closing(self._decoded(start)) as decoded:
            for picture in held_until_next(deinterlaced(decoded)):
                time, until = (0.0, 0.0) if self.is_photo else (max(0.0, picture.time), picture.end)
                if latest and time > end + SLACK:
                    return
                latest = Frame(time, until, Shown(picture.frame, self._display), self.is_photo)
                if until > start + SLACK:
                    yield latest
                if self.is_photo:
                    break
        if latest and latest.end <= start + SLACK:
            yield latest

    def frames_at(self, times: Iterable[float]) -> Iterator[Frame]:
        """The frame on screen at each time. Rising times are the quickest."""
        stream, frame, previous = None, None, 0.0
        try:
            for time in times:
                far = frame is not None and time - frame.end > WORTH_SEEKING and bool(self._declared_duration)
                if stream is None or frame is None or time < previous or far:
                    stream = self.frames(time)
                    frame = next(stream, None) or next(stream := self.frames())
                while frame.end <= time + SLACK and (following := next(stream, None)):
                    frame = following
                previous = time
                yield frame
        finally:
            if stream:
                stream.close()

    def frames_for(self, times: Mapping[Key, float]) -> Iterator[tuple[Key, Frame]]:
        """Each key with the frame at its time, in the order that is quickest to decode."""
        keys = sorted(times, key=times.__getitem__)
        return zip(keys, self.frames_at(times[key] for key in keys), strict=True)

    def frame_at(self, time: float) -> Frame:
        return next(self.frames_at([time]))

    def _decoded(self, start: float, seek: bool = True) -> Generator[Decoded, None, None]:
        container, stream = open_video(self.path)
        with container:
            if self._grid:
                check_size(self.path, self._grid.width, self._grid.height)
                yield Decoded(stitched(container, self._grid, self.path), 0.0, 0.0)
                return
            timestamps = Timestamps(container, stream, self._damage)
            seek = seek and timestamps.indexed and start > 0
            if seek:
                with suppress(av.FFmpegError):
                    timestamps.seek(start)
            pictures = decode(stream, timestamps, from_key_frame(timestamps.packets(), start), self._damage)
            first = next(pictures, None)
            if seek and (first is None or first.time > start + SLACK):  # the index misled us
                yield from self._decoded(start, seek=False)
            elif first:
                yield from chain([first], pictures)
