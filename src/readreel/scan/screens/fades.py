"""Leaving out what was read in a cross-fade, where two slides' letters make words that are on neither."""

from collections.abc import Iterable, Iterator
from itertools import chain, pairwise

import numpy as np
from numpy.typing import NDArray

from readreel.frame import Frame
from readreel.geometry import Box
from readreel.scan.screens.snapshots import Snapshot

NOISE = 0.5  # what a blend leaves unexplained, as a share of its distance from the nearer screen


def without_fades(snapshots: Iterable[Snapshot | float]) -> Iterator[Snapshot | float]:
    before = None
    for snapshot, after in pairwise(chain(snapshots, [None])):
        if isinstance(snapshot, Snapshot):
            if before and isinstance(after, Snapshot) and _is_blend(snapshot, before, after):
                continue
            before = snapshot
        if snapshot is not None:
            yield snapshot


def _is_blend(snapshot: Snapshot, before: Snapshot, after: Snapshot) -> bool:
    """Judged only where its text is, since a speaker in a corner may move."""
    if not snapshot.pieces:
        return False
    old, now, new = (
        np.concatenate([_ink(each.frame, piece.line) for piece in snapshot.pieces])
        for each in (before, snapshot, after)
    )
    share = float((now - old) @ (new - old) / ((new - old) @ (new - old) or 1))
    unexplained = np.linalg.norm(now - old - share * (new - old))
    return 0 < share < 1 and bool(unexplained < NOISE * min(np.linalg.norm(now - old), np.linalg.norm(now - new)))


def _ink(frame: Frame, line: Box) -> NDArray[np.float32]:
    """Without the paper's shade, which on any slide may lie between those of its neighbours."""
    pixels = frame.grey[line.slices()].astype(np.float32).ravel()
    return np.asarray(pixels - pixels.mean())
