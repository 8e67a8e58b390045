"""What a live source gives."""

from pathlib import Path
from typing import NamedTuple

from readreel.frame import Frame

FAR_BEHIND = 2.0  # seconds, beyond which pictures are skipped without being decoded


class Arrival(NamedTuple):
    frame: Frame
    lead: float  # seconds until a player would show it: under 0 it is late, and at 0 it is the newest there is
    clip: Path | None = None  # its file, whose times start at 0


class Lost(NamedTuple):
    cause: str


class Pause:
    """The latest frame was the last of its clip."""
