"""The values that pass between the layers. Times are seconds from the start of playback."""

from __future__ import annotations

from bisect import bisect_left
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol

from readreel.geometry import Box, stays_put

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray
    from PIL.Image import Image

    Pixels = NDArray[np.uint8]


class Drawable(Protocol):
    """A decoded picture. Most frames are never looked at, so it is converted only on request."""

    def rgb(self) -> Pixels: ...

    def grey(self) -> Pixels: ...


@dataclass(frozen=True)
class Frame:
    """One upright picture, on screen from `time` until `end`."""

    time: float
    end: float
    source: Drawable = field(repr=False)

    @property
    def pixels(self) -> Pixels:
        """Rows × columns × RGB."""
        return self.source.rgb()

    @property
    def grey(self) -> Pixels:
        return self.source.grey()

    @property
    def bounds(self) -> Box:
        return Box(0, 0, *self.grey.shape[::-1])

    def picture(self, box: Box | None = None) -> Image:
        from PIL import Image

        return Image.fromarray(self.pixels[box.slices()] if box else self.pixels)


class Sighting(NamedTuple):
    time: float
    box: Box


class Change(NamedTuple):
    """What a clock or a counter said from `time` on."""

    time: float
    text: str


@dataclass(frozen=True, slots=True)
class Track:
    """One line of text, from when it appears until it goes. `time` and `box` are its clearest sighting."""

    id: int
    text: str
    confidence: float
    start: float
    end: float
    time: float
    box: Box
    path: tuple[Sighting, ...] = field(repr=False)
    overlay: bool = False
    changes: tuple[Change, ...] = ()
    rivals: tuple[str, ...] = ()  # other readings, which lost the vote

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

    def text_at(self, time: float) -> str:
        return next((change.text for change in reversed(self.changes) if change.time <= time), self.text)

    def to_json(self) -> dict[str, Any]:
        changes = [{"time": round(time, 3), "text": text} for time, text in self.changes]
        return {
            "id": self.id,
            "text": self.text,
            "confidence": round(self.confidence, 3),
            **{name: round(getattr(self, name), 3) for name in ("start", "end", "time")},
            "box": list(self.box.pixels()),
            "overlay": self.overlay,
            "sightings": self.sightings,
        } | ({"changes": changes} if changes else {})


@dataclass(frozen=True, slots=True)
class Sign(Track):
    """Lines that belong together. `tracks` are their ids in reading order, and `text` has a line for each row."""

    tracks: tuple[int, ...] = ()

    def to_json(self) -> dict[str, Any]:
        return Track.to_json(self) | {"tracks": list(self.tracks)}


@dataclass(frozen=True)
class Scan:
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

    def to_json(self) -> dict[str, Any]:
        return {
            "video": self.video,
            "width": self.width,
            "height": self.height,
            "duration": round(self.duration, 3),
            "warnings": list(self.warnings),
            "tracks": [track.to_json() for track in self.tracks],
            "signs": [sign.to_json() for sign in self.signs],
        }


@dataclass(frozen=True)
class Evidence:
    """Where an answer was read. `crop` is the part of the frame that the model saw, if more than `box`.

    `score` is how relevant the method judged it, from 0 to 1.
    """

    time: float
    box: Box
    text: str = ""
    crop: Box | None = None
    score: float | None = None

    def to_json(self) -> dict[str, Any]:
        return {"time": round(self.time, 3), "box": list(self.box.pixels()), "text": self.text}


@dataclass(frozen=True)
class Answer:
    """A method's reply to one question. `Reader` fills in `question`, `method` and `model`.

    `considered` is every view that the method scored on the way, whether or not it led to the answer.
    """

    best_guess: str
    confidence: float | None = None
    evidence: tuple[Evidence, ...] = ()
    declined: bool = False
    fell_back: bool = False
    considered: tuple[Evidence, ...] = field(default=(), repr=False)
    warnings: tuple[str, ...] = ()
    question: str = ""
    method: str = ""
    model: str = ""

    @property
    def text(self) -> str | None:
        """The answer, or None if the video does not show it."""
        return None if self.declined else self.best_guess

    def to_json(self) -> dict[str, Any]:
        return {
            "question": self.question,
            "answer": self.text,
            "best_guess": self.best_guess,
            "confidence": None if self.confidence is None else round(self.confidence, 3),
            "evidence": [evidence.to_json() for evidence in self.evidence],
            "method": self.method,
            "model": self.model,
            "fell_back": self.fell_back,
            "warnings": list(self.warnings),
        }
