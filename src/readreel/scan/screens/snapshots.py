"""A video as the screens that it shows, each read once and only where it has changed."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, pairwise

from readreel.frame import Frame
from readreel.geometry import Box, in_rows
from readreel.scan.detector import Detection, detection_scale, is_cut, whole_regions
from readreel.scan.glances import Glance, glances
from readreel.scan.patches import Patch
from readreel.scan.screens.changes import DOUBTFUL, letters
from readreel.scan.screens.pieces import Piece, detected, read_pieces
from readreel.scan.spotter import TextSpotter

MOVING_INTERVAL = 0.5  # seconds between looks while the whole picture moves
GHOST = 0.06  # of a piece's contrast: a change this faint may be the last slide's letters going
STEADY = 0.45  # seconds that text must hold, which text in a fade or a wipe does not


@dataclass(frozen=True)
class Snapshot:
    """The text of `frame`, which appeared at `start`. It is `steady` if what was new in it then stayed for a moment."""

    frame: Frame
    pieces: Sequence[Piece]
    start: float
    steady: bool


def snapshots(frames: Iterable[Frame], bounds: Box, spotter: TextSpotter) -> Iterator[Snapshot | float]:
    """A screen for each change of text, and at last the time when the video ends."""
    pieces: list[Piece] = []
    settled = False
    for glance, following in pairwise(chain(glances(frames, bounds, MOVING_INTERVAL), [None])):
        if not isinstance(glance, Glance):
            yield glance.end if glance else 0.0
            return
        before, pieces = pieces, _updated(pieces, glance, bounds, spotter)
        if settled and [piece.text for piece in pieces] == [piece.text for piece in before]:
            continue
        new = [piece for piece in pieces if piece not in before]
        later = following.frames if isinstance(following, Glance) else []
        settled = _holds(pieces, new or pieces, later, glance.frame.time + STEADY)
        yield Snapshot(glance.frame, pieces, _appeared(new, glance), settled)


def _updated(pieces: Sequence[Piece], glance: Glance, bounds: Box, spotter: TextSpotter) -> list[Piece]:
    intact = [piece for piece in pieces if _is_intact(piece, glance, bounds)]
    changed = [*glance.regions, *(piece.line for piece in pieces if piece not in intact)]
    regions = whole_regions(changed, [piece.line for piece in pieces], bounds, detection_scale(bounds, None))
    lines = detected(spotter, glance.frame, regions)
    if any(is_cut(line.box, region, bounds) for region in regions for line in lines if line.box.overlaps(region)):
        rows = Box.around(regions)._replace(x1=bounds.x1, x2=bounds.x2).padded(0, max(line.height for line in lines))
        lines = detected(spotter, glance.frame, [rows := rows.clipped(bounds)])
        lines = [line for line in lines if not is_cut(line.box, rows, bounds)]
    fresh = [line for line in lines if not _is_known(line, intact)]
    kept = [piece for piece in intact if all(piece.box.share_inside(line.box) < 0.5 for line in fresh)]
    return read_pieces(spotter, glance.frame, fresh, kept)


def _is_intact(piece: Piece, glance: Glance, bounds: Box) -> bool:
    """Neither changed nor typed further. A doubtful piece, perhaps read in a fade, takes any chance of a new look."""
    with_next = piece.box._replace(x2=piece.box.x2 + piece.box.height / 2).clipped(bounds)
    return not any(map(with_next.overlaps, glance.regions)) or (
        min(piece.reading.confidences) >= DOUBTFUL
        and piece.patch.is_unchanged_in(glance.frame, tolerance=GHOST)
        and Patch(glance.frames[0], with_next).is_unchanged_in(glance.frame)
    )


def _is_known(line: Detection, pieces: Sequence[Piece]) -> bool:
    return any(line.box.padded(-line.height / 8, -line.height / 3).share_inside(piece.line) > 0.99 for piece in pieces)


def _appeared(new: Sequence[Piece], glance: Glance) -> float:
    longest = max(new, key=lambda piece: piece.box.width, default=None)
    return (longest.patch.last_shown(glance.frames[::-1]) if longest else glance.frame).time


def _holds(pieces: Sequence[Piece], new: Sequence[Piece], later: Sequence[Frame], until: float) -> bool:
    """`later` run from the last frame that is known to be unchanged to the next look."""
    if not later or later[0].end >= until:
        return True
    frame = later[min(len(later) - 1, bisect_left(later, until, key=lambda frame: frame.end))]
    gone = [piece for piece in pieces if not piece.patch.is_unchanged_in(frame, shaken=True)]
    typing = len(in_rows([piece.box for piece in gone])) == 1 and letters(gone) < letters(pieces) / 2
    return typing or letters([piece for piece in gone if piece in new]) <= 0.3 * letters(new)
