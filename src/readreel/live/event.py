"""What a watch reports."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Any, Literal, NamedTuple

from readreel.frame import Frame
from readreel.geometry import Box

Sort = Literal["text", "match", "value", "answer", "lost", "back"]


class Finding(NamedTuple):
    """An event before it is announced."""

    event: Sort
    text: str
    box: Box | None
    frame: Frame
    details: Mapping[str, Any] = {}


@dataclass(frozen=True)
class Event:
    """`time` is the frame's, in seconds of the run, and `clock` is when it was reported. `number` counts from 0.

    `details` say what it answers: "for" or "kind", "series" with "value" and "unit", "question", or "cause".
    """

    event: Sort
    source: str
    time: float
    clock: datetime
    text: str
    box: Box | None
    number: int
    details: Mapping[str, Any] = field(default_factory=dict)
    clip: Path | None = None  # of a folder
    picture: Path | None = None  # the evidence, if it is saved

    def to_json(self) -> dict[str, Any]:
        files = {name: str(path) for name in ("clip", "picture") if (path := getattr(self, name))}
        return {
            "event": self.event,
            "source": self.source,
            "time": round(self.time, 3),
            "clock": self.clock.isoformat(timespec="milliseconds"),
            "text": self.text,
            "box": self.box and list(self.box.pixels()),
            "number": self.number,
            **self.details,
            **files,
        }
