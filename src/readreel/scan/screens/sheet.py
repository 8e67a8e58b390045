"""The pieces of text on a screen, brought up to date only where it has changed."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import cv2

from readreel.frame import Frame
from readreel.geometry import Box
from readreel.scan.detector import Detection, detection_scale, is_cut, whole_regions
from readreel.scan.glances import Glance
from readreel.scan.patches import Patch
from readreel.scan.screens.pieces import INK, Line, Piece, blots, detected, is_sure, read_pieces, uncovered
from readreel.scan.spotter import TextSpotter

GHOST = 0.06  # of a piece's contrast: a change this faint may be the last slide's letters going
FEWEST_MISSED = 3  # letters outside every line that are worth a closer search


@dataclass(frozen=True)
class Look:
    """A glance, with what the tracker made of it."""

    glance: Glance
    lines: Sequence[Line]  # all in sight
    before: Sequence[Line]  # at the glance before
    close: bool  # whether the search was fine enough for small print

    @cached_property
    def found(self) -> list[Detection]:
        """The tracker holds on to a line that has all but faded, beside the one that it finds in its place."""
        earlier = {id(line) for line, _ in self.before}
        fresh = [line for line, _ in self.lines if id(line) not in earlier]
        held = (line for line, _ in self.lines if id(line) in earlier)
        return fresh + [old for old in held if not any(_share_ink(old.box, new.box) for new in fresh)]

    @cached_property
    def read(self) -> list[Line]:
        """Those read in this very frame. One that has scrolled among its like may have been taken for another."""
        earlier = {id(reading) for _, reading in self.before}
        return [(line, reading) for line, reading in self.lines if id(reading) not in earlier]


@dataclass(frozen=True)
class Sheet:
    """Each piece, with its pixels as they were when it was read."""

    patches: dict[Piece, Patch] = field(default_factory=dict)

    @property
    def pieces(self) -> list[Piece]:
        return list(self.patches)

    def updated(self, look: Look, later: Frame, area: Box, spotter: TextSpotter) -> "Sheet":
        """`later` is a moment after the look, and tells print from what moves beside it."""
        glance, frame = look.glance, look.glance.frame
        intact = [piece for piece in self.patches if self._is_intact(piece, glance)]
        lost = [piece.line for piece in self.patches.keys() - set(intact)]
        changed = [*glance.regions, *sorted(lost)] if self.patches else [area]
        lines = [line for line in look.found if any(map(line.box.overlaps, changed)) and not _is_known(line, intact)]
        if not look.close and (missed := _missed(look, later, changed, intact)):
            closer = _searched(spotter, frame, missed, [line.box for line in look.found], area)
            lines = [old for old in lines if not any(_share_ink(old.box, new.box) for new in closer)]
            lines += [line for line in closer if not _is_known(line, intact)]
        if not (lines or lost or glance.still):
            return self
        kept = [piece for piece in intact if all(piece.box.share_inside(line.box) < 0.5 for line in lines)]
        pieces = read_pieces(spotter, frame, lines, kept, look.read, changed)
        fresh = {piece: Patch(frame, piece.box.padded(0, -0.15 * piece.box.height)) for piece in pieces[len(kept) :]}
        return Sheet({piece: self.patches[piece] for piece in kept} | fresh)

    def _is_intact(self, piece: Piece, glance: Glance) -> bool:
        """Neither changed nor typed further. A doubtful piece, perhaps read in a fade, takes any new look."""
        with_next = piece.box._replace(x2=piece.box.x2 + piece.box.height / 2).clipped(glance.frame.bounds)
        return not any(map(with_next.overlaps, glance.regions)) or (
            is_sure(piece.reading)
            and self.patches[piece].is_unchanged_in(glance.frame, tolerance=GHOST)
            and Patch(glance.frames[0], with_next).is_unchanged_in(glance.frame)
        )


def _share_ink(one: Box, other: Box) -> bool:
    """The margins of neighbouring rows overlap too, but by less."""
    return max(one.share_inside(other), other.share_inside(one)) > 0.4


def _is_known(line: Detection, pieces: Sequence[Piece]) -> bool:
    return any(line.box.padded(-line.height / 8, -line.height / 3).share_inside(piece.line) > 0.99 for piece in pieces)


def _missed(look: Look, later: Frame, changed: Sequence[Box], intact: Sequence[Piece]) -> list[Box]:
    """The changed regions with ink that stays, and that a coarse search has left unread or in doubt."""
    frame = look.glance.frame
    sure = [*(line.box for line, reading in look.read if is_sure(reading)), *(piece.line for piece in intact)]
    height = min(line.height for line in look.found)
    marks = [mark for mark in uncovered(list(blots(frame, height)), sure) if any(map(mark.overlaps, changed))]
    motion = cv2.absdiff(frame.grey, later.grey)
    marks = [mark for mark in marks if motion[mark.padded(height / 2, height / 2).slices()].max() < INK / 2]
    inside = ([mark for mark in marks if mark.overlaps(region)] for region in changed)
    return [Box.around(some).padded(height, height) for some in inside if len(some) >= FEWEST_MISSED]


def _searched(
    spotter: TextSpotter, frame: Frame, wanted: Sequence[Box], known: Sequence[Box], area: Box
) -> list[Detection]:
    regions = whole_regions(wanted, known, area, detection_scale(frame.bounds, None))
    found = ((line, region) for region in regions for line in detected(spotter, frame, [region]))
    return [line for line, region in found if not is_cut(line.box, region, area)]
