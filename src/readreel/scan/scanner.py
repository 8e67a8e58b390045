"""A file to its timeline, a part at a time so that a long scan can stop and resume."""

import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from readreel import progress
from readreel.errors import UsageError
from readreel.frame import reported
from readreel.geometry import Box
from readreel.scan.efforts import Effort
from readreel.scan.spotter import TextSpotter
from readreel.scan.stream import Part, StreamScanner, timeline_of
from readreel.timeline import Timeline
from readreel.video import Video

PART = 120.0  # seconds


class Scanner:
    def __init__(
        self, video: Video, spotter: TextSpotter, start: float, end: float, region: Box | None, effort: Effort
    ):
        self._video, self._spotter, self._effort = video, spotter, effort
        self._start, self._end = video.span(start, end)
        self._area = Box(*(region or video.bounds).clipped(video.bounds).pixels())
        if region and min(self._area.width, self._area.height) < 8:
            raise UsageError(f"the region lies outside {video.path}, which is {video.width}×{video.height}: move it")
        self.length = min(self._end, video.duration) - self._start
        cuts = (number * PART for number in range(1, round(video.duration / PART)))
        #: Cut where the whole video's are, so that a range and the whole share their parts.
        self.spans = list(pairwise([self._start, *(cut for cut in cuts if self._start < cut < self._end), self._end]))

    def scan_part(self, start: float, end: float) -> Part:
        """Parts share no state, so stored ones, and those that run side by side, give what an unbroken scan does."""
        video = self._video.reopened() if len(self.spans) > 1 else self._video
        stream = StreamScanner(self._spotter, video.bounds, self._area, self._effort)
        length = min(end, video.duration) - start
        with progress.task("Scanning a part", length) as report:
            stream.feed(reported(video.frames(start, end), lambda time: report(min(time - start, length))))
        return replace(stream.finish().within(start, end), warnings=tuple(video.warnings_between(start, end)))

    def assemble(self, parts: Sequence[Part]) -> Timeline:
        video = self._video
        duration = max(video.duration, parts[-1].end) if math.isinf(self._end) else video.duration
        empty = Timeline(str(video.path), video.width, video.height, duration, video.frame_rate)
        return timeline_of(empty, parts, self.length)
