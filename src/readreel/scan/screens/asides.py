"""Text that comes and goes beside a screen's own: live captions, menus, and what a speaker's camera sees."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from readreel.geometry import Box
from readreel.scan.screens.changes import letters, only_numbers_differ
from readreel.scan.screens.drafts import HELD
from readreel.scan.screens.pieces import INK, Piece
from readreel.scan.screens.snapshot import Snapshot

TOP, BOTTOM = 0.12, 0.75  # of the picture's height: captions lie outside these
LONGEST_CAPTION = 8.0  # seconds
CAPTION_ROWS = 3
FEWEST_CHANGES = 2  # in one place. Once may be the next slide, with the same title
NEARBY = 30.0  # seconds within which those changes count
CAMERA_STIRS, CAMERA_WINDOW = 4, 4.0  # a camera is seen moving this often, within these seconds either way
CAMERA_SHARE = 0.15, 0.6  # of the picture's height: a spinner is smaller, and a page that scrolls is larger


class Stir(NamedTuple):
    """A region that was still moving when it was looked at."""

    time: float
    region: Box


def without_asides(snapshots: Sequence[Snapshot], stirs: Sequence[Stir], end: float) -> list[Snapshot]:
    snapshots = _without(snapshots, set(_filmed(snapshots, stirs)))
    lives = _lives(snapshots, end)
    changes = [change for pair in pairwise(snapshots) for change in _changes(*pair, lives)]
    asides = set()
    for snapshot in snapshots:
        recent = [box for time, box in changes if abs(time - snapshot.start) < NEARBY]
        if len(recent) >= FEWEST_CHANGES:
            passing = (piece for piece in snapshot.pieces if _may_pass(piece, snapshot, lives))
            asides |= {piece for piece in passing if sum(map(piece.box.overlaps, recent)) >= FEWEST_CHANGES}
    return _without(snapshots, asides)


def _without(snapshots: Sequence[Snapshot], asides: set[Piece]) -> list[Snapshot]:
    """What is left of a snapshot has held, if it was all there before or is all there after."""
    left = [each._replace(pieces=[piece for piece in each.pieces if piece not in asides]) for each in snapshots]
    for number, (one, other) in enumerate(pairwise(left)):
        if one.pieces == other.pieces and len(one.pieces) < len(snapshots[number].pieces):
            left[number] = one._replace(steady=True)
    return left


def _filmed(snapshots: Sequence[Snapshot], stirs: Sequence[Stir]) -> Iterator[Piece]:
    """Those in an inset that keeps moving."""
    for snapshot in snapshots:
        least, most = (share * snapshot.height for share in CAMERA_SHARE)
        insets = [box for time, box in stirs if abs(time - snapshot.time) < CAMERA_WINDOW and least < box.height < most]
        for piece in snapshot.pieces if len(insets) >= CAMERA_STIRS else ():
            around = [box for box in insets if box.contains(piece.box) and box.height > 3 * piece.box.height]
            own = [other for other in snapshot.pieces if not any(map(other.box.overlaps, around))]
            if (
                len(around) >= CAMERA_STIRS
                and _is_on_a_plate(piece, snapshot)
                and 2 * letters(own) > letters(snapshot.pieces)
            ):
                yield piece


def _lives(snapshots: Sequence[Snapshot], end: float) -> dict[Piece, float]:
    """The seconds for which each piece's text stayed in its place, however often it was read."""
    spans: dict[Piece, list[float]] = {}
    before: dict[str, list[Piece]] = {}
    for snapshot, until in zip(snapshots, [*(each.start for each in snapshots[1:]), end], strict=False):
        now: dict[str, list[Piece]] = {}
        for piece in snapshot.pieces:
            same = (spans[old] for old in before.get(piece.text, ()) if old.box.iou(piece.box) > 0.5)
            spans[piece] = next(same, [snapshot.start, until])
            spans[piece][1] = until
            now.setdefault(piece.text, []).append(piece)
        before = now
    return {piece: until - start for piece, (start, until) in spans.items()}


def _changes(before: Snapshot, after: Snapshot, lives: dict[Piece, float]) -> Iterator[tuple[float, Box]]:
    """When, and in which rows, passing text went while the screen's own stayed. A value that changes is its own."""
    there = set(after.pieces)
    lost = [piece for piece in before.pieces if piece not in there and not after.keeps(piece)]
    passing = lost and all(_may_pass(piece, before, lives) for piece in lost)
    if passing and len(lost) < len(before.pieces) and not only_numbers_differ(lost, after.pieces):
        rows = Box.around(piece.box for piece in lost)
        yield after.start, rows.padded(before.height, min(piece.box.height for piece in lost))


def _may_pass(piece: Piece, snapshot: Snapshot, lives: dict[Piece, float]) -> bool:
    """Whether it looks like a caption or a menu, and is as soon gone."""
    plate, level = _is_on_a_plate(piece, snapshot), piece.box.centre[1] / snapshot.height
    if lives[piece] > LONGEST_CAPTION or TOP < level < BOTTOM:
        return plate and lives[piece] <= HELD
    return plate or (level >= BOTTOM and _stands_apart(piece, snapshot))


def _is_on_a_plate(piece: Piece, snapshot: Snapshot) -> bool:
    return abs(piece.paper - snapshot.paper) > INK / 2


def _stands_apart(piece: Piece, snapshot: Snapshot) -> bool:
    """Whether few rows lead up to it without a gap, as many do to a terminal's last."""
    block = piece.box
    for other in sorted(snapshot.pieces, key=lambda other: -other.box.y2):
        if other.box.y1 < block.y1 < other.box.y2 + piece.box.height / 2:
            block = block._replace(y1=other.box.y1)
    return block.height < (CAPTION_ROWS + 0.5) * piece.box.height
