"""Leaving out what was read in a cross-fade, where two slides' letters make words that are on neither."""

from collections.abc import Iterable, Iterator
from itertools import chain, pairwise

import numpy as np
from numpy.typing import NDArray

from readreel.geometry import Box
from readreel.records import Frame
from readreel.screens.watching import Screen

NOISE = 0.5  # what a blend leaves unexplained, as a share of its distance from the nearer screen


def without_fades(screens: Iterable[Screen | float]) -> Iterator[Screen | float]:
    before = None
    for screen, after in pairwise(chain(screens, [None])):
        if isinstance(screen, Screen):
            if before and isinstance(after, Screen) and _is_blend(screen, before, after):
                continue
            before = screen
        if screen is not None:
            yield screen


def _is_blend(screen: Screen, before: Screen, after: Screen) -> bool:
    """Judged only where its text is, since a speaker in a corner may move."""
    if not screen.pieces:
        return False
    old, now, new = (
        np.concatenate([_ink(each.frame, piece.line) for piece in screen.pieces]) for each in (before, screen, after)
    )
    share = float((now - old) @ (new - old) / ((new - old) @ (new - old) or 1))
    unexplained = np.linalg.norm(now - old - share * (new - old))
    return 0 < share < 1 and bool(unexplained < NOISE * min(np.linalg.norm(now - old), np.linalg.norm(now - new)))


def _ink(frame: Frame, line: Box) -> NDArray[np.float32]:
    """Without the paper's shade, which on any slide may lie between those of its neighbours."""
    pixels = frame.grey[line.slices()].astype(np.float32).ravel()
    return np.asarray(pixels - pixels.mean())
