"""The values that pass between the layers. Times are seconds from the start of playback."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Protocol

from readreel.geometry import Box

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

    def picture(self, box: Box | None = None) -> Image:
        from PIL import Image

        return Image.fromarray(self.pixels[box.slices()] if box else self.pixels)


@dataclass(frozen=True)
class Evidence:
    """Where an answer was read. `crop` is the part of the frame that the model saw, if more than `box`."""

    time: float
    box: Box
    text: str = ""
    crop: Box | None = None

    def to_json(self) -> dict[str, Any]:
        return {"time": round(self.time, 3), "box": list(self.box.pixels()), "text": self.text}


@dataclass(frozen=True)
class Answer:
    """A method's reply to one question. `Reader` fills in `question`, `method` and `model`."""

    best_guess: str
    confidence: float | None = None
    evidence: tuple[Evidence, ...] = ()
    declined: bool = False
    fell_back: bool = False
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
