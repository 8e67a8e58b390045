"""A slide or a terminal, once and complete."""

from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Screen:
    """A slide or screen. `time` is when it was complete, and `again` has the times when it was returned to."""

    text: str
    start: float
    end: float
    time: float
    again: tuple[float, ...] = ()

    def to_json(self) -> dict[str, Any]:
        times = {name: round(getattr(self, name), 3) for name in ("start", "end", "time")}
        return {"text": self.text, **times, "again": [round(time, 3) for time in self.again]}
