"""An answer, and where it was read."""

from dataclasses import dataclass, field
from typing import Any

from readreel.geometry import Box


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
    video: str = ""  # `Reader` fills it in

    def to_json(self) -> dict[str, Any]:
        return {"time": round(self.time, 3), "box": list(self.box.pixels()), "text": self.text, "video": self.video}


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
    items: tuple[Evidence, ...] | None = None  # of a list or a count, in order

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
        } | ({} if self.items is None else {"items": [item.to_json() for item in self.items]})
