"""Knowing a cross-fade, where two slides' letters make words that are on neither."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from readreel.frame import Frame
from readreel.geometry import Box

NOISE = 0.5  # what a blend leaves unexplained, as a share of its distance from the nearer screen


def is_blend(lines: Sequence[Box], before: Frame, frame: Frame, after: Frame) -> bool:
    """Judged only where the frame's text is, since a speaker in a corner may move."""
    if not lines:
        return False
    old, now, new = (np.concatenate([_ink(each, line) for line in lines]) for each in (before, frame, after))
    share = float((now - old) @ (new - old) / ((new - old) @ (new - old) or 1))
    unexplained = np.linalg.norm(now - old - share * (new - old))
    return 0 < share < 1 and bool(unexplained < NOISE * min(np.linalg.norm(now - old), np.linalg.norm(now - new)))


def _ink(frame: Frame, line: Box) -> NDArray[np.float32]:
    """Without the paper's shade, which on any slide may lie between those of its neighbours."""
    pixels = frame.grey[line.slices()].astype(np.float32).ravel()
    return np.asarray(pixels - pixels.mean())
