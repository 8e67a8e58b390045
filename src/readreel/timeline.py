"""All that was written in a video, where and when. Times are seconds from the start of playback."""

from bisect import bisect_left, bisect_right
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from readreel.geometry import Box, stays_put
from readreel.screen import Screen

RIVALS_SHOWN = 3


class Sighting(NamedTuple):
    time: float
    box: Box


class Reading(NamedTuple):
    """What a track or a sign said between two times."""

    text: str
    start: float
    end: float

    @property
    def time(self) -> float:
        return self.start

    def to_json(self) -> dict[str, Any]:
        return {"time": round(self.start, 3), "end": round(self.end, 3), "text": self.text}


@dataclass(frozen=True, slots=True)
class Track:
    """One line of text, from when it appears until it goes. `time` and `box` are its clearest sighting."""

    id: int | None  # given once it is in a timeline, and surely read
    text: str
    confidence: float
    start: float
    end: float
    time: float
    box: Box
    path: tuple[Sighting, ...] = field(repr=False)
    overlay: bool = False
    changes: tuple[Reading, ...] = ()  # its readings, if it has several
    rivals: tuple[str, ...] = ()  # what else it may say, the likeliest first
    foreign: bool = False  # it is in a script that the recogniser cannot spell

    @property
    def readings(self) -> tuple[Reading, ...]:
        return self.changes or (Reading(self.text, self.start, self.end),)

    @property
    def sightings(self) -> int:
        return len(self.path)

    @property
    def stays_put(self) -> bool:
        """Whether it keeps one place in the picture. A line may grow sideways as it is typed."""
        odd = len(self.path) // 8  # a few stray boxes at either end do not count
        return all(stays_put(self.box, sighting.box) for sighting in (self.path[odd], self.path[-1 - odd]))

    @property
    def sweep(self) -> Box:
        """All that it covers on its way."""
        return Box.around([self.box, *(seen.box for seen in self.path)])

    def box_at(self, time: float) -> Box:
        later = bisect_left(self.path, time, key=lambda sighting: sighting.time)
        if later in (0, len(self.path)):
            return self.path[-bool(later)].box
        before, after = self.path[later - 1], self.path[later]
        # What approaches at a steady speed crosses the picture faster as it grows.
        gone, left = (time - before.time) * before.box.height, (after.time - time) * after.box.height
        return before.box.towards(after.box, gone / (gone + left or 1))

    def reading_at(self, time: float) -> Reading:
        return self.readings[max(0, bisect_right(self.changes, time, key=lambda reading: reading.start) - 1)]

    def text_at(self, time: float) -> str:
        return self.reading_at(time).text

    def to_json(self) -> dict[str, Any]:
        changes = [reading.to_json() for reading in self.changes]
        return {
            "id": self.id,
            "text": self.text,
            "confidence": round(self.confidence, 3),
            **{name: round(getattr(self, name), 3) for name in ("start", "end", "time")},
            "box": list(self.box.pixels()),
            "overlay": self.overlay,
            "sightings": self.sightings,
            "rivals": list(self.rivals[:RIVALS_SHOWN]),
        } | ({"changes": changes} if changes else {})


@dataclass(frozen=True, slots=True)
class Sign(Track):
    """Lines that belong together. `tracks` are their ids in reading order, and `text` has a line for each row."""

    id: int
    tracks: tuple[int | None, ...] = ()

    def to_json(self) -> dict[str, Any]:
        return Track.to_json(self) | {"tracks": list(self.tracks)}


@dataclass(frozen=True)
class Timeline:
    """All the text in a video. `unclear` are lines that were seen but not read with confidence."""

    video: str
    width: int
    height: int
    duration: float
    frame_rate: float
    tracks: tuple[Track, ...] = ()
    signs: tuple[Sign, ...] = ()
    unclear: tuple[Track, ...] = ()
    warnings: tuple[str, ...] = ()
    screens: tuple[Screen, ...] = ()

    def to_json(self) -> dict[str, Any]:
        return {
            "video": self.video,
            "width": self.width,
            "height": self.height,
            "duration": round(self.duration, 3),
            "warnings": list(self.warnings),
            "tracks": [track.to_json() for track in self.tracks],
            "signs": [sign.to_json() for sign in self.signs],
            "unclear": [track.to_json() for track in self.unclear],
        }
