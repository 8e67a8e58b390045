"""The places that a search or a find gives."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Self

from readreel.errors import ReadreelError
from readreel.geometry import Box
from readreel.index.catalogue import Doubt
from readreel.queries.positions.position import Position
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
    """`rivals` are other readings of its lines, and `stamp` is what the video's overlay said at `time`.

    `position` is where the camera was then, and `speed_kmh` is the stamp's.
    """

    sightings: int
    rivals: tuple[str, ...]
    stamp: Stamp | None = None
    position: Position | None = None
    speed_kmh: float | None = None

    @classmethod
    def of(
        cls,
        sign: Sign,
        video: str,
        score: float,
        stamp: Stamp | None = None,
        position: Position | None = None,
        speed_kmh: float | None = None,
    ) -> Self:
        start, end, time = (round(time, 3) for time in (sign.start, sign.end, sign.time))
        text, rivals = sign.text.replace("\n", " "), tuple(dict.fromkeys(sign.rivals))
        hit = video, text, start, end, time, sign.box, round(score, 3), sign.overlay
        return cls(*hit, sign.sightings, rivals, stamp, position, speed_kmh)

    def to_json(self) -> dict[str, Any]:
        stamp, position = self.stamp and self.stamp.to_json(), self.position and self.position._asdict()
        return super().to_json() | {"rivals": list(self.rivals), "stamp": stamp, "position": position}


class Found(NamedTuple):
    hits: list[Hit]  # the best first from a search, and in the order passed from `find`
    warnings: list[str]
    errors: list[ReadreelError]

    @classmethod
    def of(cls, pieces: Iterable["Found"]) -> "Found":
        whole = cls([], [], [])
        for piece in pieces:
            whole.hits.extend(piece.hits)
            whole.warnings.extend(piece.warnings)
            whole.errors.extend(piece.errors)
        return whole

    def __bool__(self) -> bool:
        return bool(self.hits)
