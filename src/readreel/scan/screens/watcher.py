"""Building screens as the glances go by, from the lines that the tracker has found and read."""

import copy
from bisect import bisect_left
from collections.abc import Sequence
from typing import NamedTuple

from readreel.frame import Frame
from readreel.geometry import Box, in_rows
from readreel.scan.glances import Glance
from readreel.scan.screens.asides import Stir, without_asides
from readreel.scan.screens.changes import letters
from readreel.scan.screens.drafts import Draft, drafts_of, joined
from readreel.scan.screens.fades import is_blend
from readreel.scan.screens.paper import is_screen, paper_of
from readreel.scan.screens.pieces import Line, Piece
from readreel.scan.screens.sheet import Look, Sheet
from readreel.scan.screens.snapshot import Snapshot
from readreel.scan.spotter import TextSpotter

STEADY = 0.45  # seconds that text must hold, which text in a fade or a wipe does not
HINDSIGHT = 150.0  # seconds of snapshots in which captions are told from slides: more is surer, and takes memory


class _Shot(NamedTuple):
    snapshot: Snapshot
    sheet: Sheet
    frame: Frame


class ScreenWatcher:
    """It works one glance behind, since what comes next says whether a picture holds still."""

    def __init__(self, spotter: TextSpotter, area: Box, close_looks: bool) -> None:
        self._spotter, self._area, self._close_looks = spotter, area, close_looks
        self._look: Look | None = None
        self._lines: Sequence[Line] = ()
        self._latest: _Shot | None = None  # which may yet prove to be a fade
        self._before: _Shot | None = None
        self._sheet = Sheet()
        self._snapshots: tuple[Snapshot, ...] = ()
        self._stirs: tuple[Stir, ...] = ()
        self._drafts: Sequence[Draft] = ()

    def update(self, glance: Glance, lines: Sequence[Line]) -> None:
        """`lines` are all those in sight."""
        self._settle(glance.frames)
        self._look = Look(glance, lines, self._lines, glance.still and self._close_looks)
        self._lines = lines

    def drafts(self, since: Sequence[Frame]) -> list[Draft]:
        """All so far, given the latest frames. Watching can go on afterwards."""
        ended = copy.copy(self)  # no field is changed in place
        ended._settle(since)
        ended._keep_latest()
        return ended._drafted(since[-1].end)

    def _settle(self, later: Sequence[Frame]) -> None:
        """`later` run from the last frame that is known to be unchanged since the look, to the next look."""
        if not (look := self._look):
            return
        glance, before = look.glance, self._sheet
        until = glance.frame.time + STEADY
        stays = later[0].end >= until
        then = glance.frame if stays else later[min(len(later) - 1, bisect_left(later, until, key=lambda f: f.end))]
        # The last glance has nothing after it to be compared with.
        other = glance.frames[0] if then is glance.frame and not stays else then
        if look.lines and is_screen(glance.frame, other):
            self._sheet = before.updated(look, then, self._area, self._spotter)
            recent = (stir for stir in self._stirs if stir.time > glance.frame.time - HINDSIGHT)
            self._stirs = (*recent, *(Stir(glance.frame.time, box) for box in glance.regions if not glance.still))
        else:
            self._sheet = Sheet()
        pieces, settled = self._sheet.pieces, not self._latest or self._latest.snapshot.steady
        if settled and [piece.text for piece in pieces] == [piece.text for piece in before.pieces]:
            return
        new = [piece for piece in pieces if piece not in before.patches]
        steady = stays or _holds(self._sheet, new or pieces, then)
        frame, start = glance.frame, _appeared(self._sheet, new, glance)
        self._add(Snapshot(pieces, start, frame.time, steady, frame.bounds.height, paper_of(frame)), frame)

    def _add(self, snapshot: Snapshot, frame: Frame) -> None:
        before, latest = self._before, self._latest
        if not (
            before and latest and is_blend([p.line for p in latest.sheet.pieces], before.frame, latest.frame, frame)
        ):
            self._keep_latest()
        self._latest = _Shot(snapshot, self._sheet, frame)

    def _keep_latest(self) -> None:
        if not self._latest:
            return
        snapshot, sheet, frame = self._latest
        if self._snapshots and snapshot.start > self._snapshots[0].start + HINDSIGHT:
            self._drafts, self._snapshots = self._drafted(snapshot.start), ()
        earlier = self._before.sheet.patches.items() if self._before and sheet.patches else ()
        unchanged = [p.box for p, patch in earlier if p not in sheet.patches and patch.is_unchanged_in(frame)]
        self._snapshots += (snapshot._replace(unchanged=unchanged),)
        self._before = self._latest

    def _drafted(self, end: float) -> list[Draft]:
        return joined(self._drafts, drafts_of(without_asides(self._snapshots, self._stirs, end), end))


def _appeared(sheet: Sheet, new: Sequence[Piece], glance: Glance) -> float:
    longest = max(new, key=lambda piece: piece.box.width, default=None)
    return (sheet.patches[longest].last_shown(glance.frames[::-1]) if longest else glance.frame).time


def _holds(sheet: Sheet, new: Sequence[Piece], later: Frame) -> bool:
    gone = [piece for piece, patch in sheet.patches.items() if not patch.is_unchanged_in(later, shaken=True)]
    typing = len(in_rows([piece.box for piece in gone])) == 1 and letters(gone) < letters(sheet.pieces) / 2
    return typing or letters([piece for piece in gone if piece in new]) <= 0.3 * letters(new)
