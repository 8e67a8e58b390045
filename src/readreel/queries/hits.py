"""The places that a search or a find gives."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple, Self

from readreel.errors import ReadreelError
from readreel.geometry import Box
from readreel.index.catalogue import Doubt
from readreel.scan.stamps import Stamp
from readreel.timeline import Sign


@dataclass(frozen=True)
class Hit:
    video: str
    text: str
    start: float
    end: float
    time: float
    box: Box
    score: float
    overlay: bool
    doubt: Doubt | None = field(default=None, kw_only=True)

    def to_json(self) -> dict[str, Any]:
        return vars(self) | {"box": list(self.box.pixels())}


@dataclass(frozen=True)
class Listed(Hit):
    """`rivals` are other readings of its lines, and `stamp` is what the video's overlay said at `time`."""

    sightings: int
    rivals: tuple[str, ...]
    stamp: Stamp | None = None

    @classmethod
    def of(cls, sign: Sign, video: str, score: float, stamp: Stamp | None = None) -> Self:
        start, end, time = (round(time, 3) for time in (sign.start, sign.end, sign.time))
        text, rivals = sign.text.replace("\n", " "), tuple(dict.fromkeys(sign.rivals))
        return cls(
            video, text, start, end, time, sign.box, round(score, 3), sign.overlay, sign.sightings, rivals, stamp
        )

    def to_json(self) -> dict[str, Any]:
        return super().to_json() | {"rivals": list(self.rivals), "stamp": self.stamp and self.stamp.to_json()}


class Found(NamedTuple):
    hits: list[Hit]  # the best first from a search, and in the order passed from `find`
    warnings: list[str]
    errors: list[ReadreelError]

    def __bool__(self) -> bool:
        return bool(self.hits)
