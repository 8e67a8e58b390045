"""A sign as a row of a list."""

from dataclasses import dataclass
from typing import Any, Self

from readreel.index.search import Hit
from readreel.listing.stamps import Stamp
from readreel.records import Sign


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
