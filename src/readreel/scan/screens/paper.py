"""Telling a screen from a camera's picture, at a cost that a scan of a street does not notice."""

from typing import Any

import cv2
import numpy as np

from readreel.frame import Frame

SAMPLES = 120  # across the picture's shorter side
SAME_SHADE = 3  # grey levels
MOVED = 12  # grey levels
PAPER = 0.45  # of the picture in one shade: slides have over 0.7, and streets under 0.4
AT_REST = 0.01  # of the picture in motion: a pointer moves less, and a passer-by more
SMOOTH, INSET = 0.7, 0.05  # a slide on a gradient is this smooth, and its speaker moves no more than this


def paper_of(frame: Frame) -> float:
    """Its commonest grey level."""
    counts = np.bincount(_sampled(frame).ravel(), minlength=256)
    return float(np.convolve(counts, np.bartlett(2 * SAME_SHADE + 3), "same").argmax())


def is_screen(frame: Frame, later: Frame) -> bool:
    """Whether it is mostly blank paper, or else is at rest until a moment `later`."""
    grey = _sampled(frame)
    inked = (np.abs(grey - paper_of(frame)) > SAME_SHADE).view(np.uint8)
    left, top, width, height = cv2.boundingRect(inked)  # black bars around a film are no paper
    if inked[top : top + height, left : left + width].sum() <= (1 - PAPER) * width * height:
        return True
    moved = (cv2.absdiff(grey, _sampled(later)) > MOVED).mean()
    smooth = (cv2.morphologyEx(grey, cv2.MORPH_GRADIENT, np.ones((2, 2), np.uint8)) <= SAME_SHADE).mean()
    return bool(moved < (INSET if smooth > SMOOTH else AT_REST))


def _sampled(frame: Frame) -> Any:
    step = max(1, min(frame.grey.shape) // SAMPLES)
    return np.ascontiguousarray(frame.grey[::step, ::step])
