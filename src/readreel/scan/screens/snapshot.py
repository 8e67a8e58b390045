"""The text of a screen at one moment."""

from collections.abc import Sequence
from typing import NamedTuple

from readreel.geometry import Box
from readreel.scan.screens.changes import survives
from readreel.scan.screens.pieces import Piece


class Snapshot(NamedTuple):
    """Text that appeared at `start` and was read at `time`. It has no pieces if the picture is no screen."""

    pieces: Sequence[Piece]
    start: float
    time: float
    steady: bool  # what was new in it then stayed for a moment
    height: float  # of the picture
    paper: float  # the picture's commonest grey level
    unchanged: Sequence[Box] = ()  # where the snapshot before had text that is read otherwise now, but looks the same

    def keeps(self, piece: Piece) -> bool:
        return survives(piece, self.pieces) or any(piece.box.iou(box) > 0.7 for box in self.unchanged)
