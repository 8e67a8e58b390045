"""Numbers as segment displays show them: the point has no room of its own, and a 1 stands at the right of its cell."""

import re
from itertools import pairwise
from typing import Any

import cv2
import numpy as np

from readreel.scan.ctc import Letter, Steps

_NUMBER = re.compile(r"-? ?\d[\d .:]{0,6}\d ?(°?[CF]|°|%|[kK]?g|lb|[VAW])?")
SURE_SPACE = 0.85  # a space before a 1 that is less likely than this is the empty part of its cell
FAINT_POINT = 0.01  # the ink is looked at above this probability; lower finds more points, and serifs too
SLANTS = np.linspace(-0.1, 0.3, 9)
FOOT = 0.2  # the share of the digits' height that a point lies in
CLEAR, INKED = 0.3, 0.4  # of the digits' contrast


def with_display_marks(letters: list[Letter], steps: Steps) -> list[Letter]:
    """A line that is one number, with a point that the network passed over, and without a space that it made up."""
    if not _NUMBER.fullmatch(text := "".join(letter.text for letter in letters)):
        return letters
    letters = [
        letter
        for at, letter in enumerate(letters)
        if not (text[at : at + 2] == " 1" and letter.confidence < SURE_SPACE)
    ]
    if "." in text or ":" in text:
        return letters
    gaps = [
        (chance, at, before, after)
        for at, (before, after) in enumerate(pairwise(letters), 1)
        if (before.text + after.text).isdigit() and (chance := steps.chance(".", before, after)) > FAINT_POINT
    ]
    if gaps:
        body, foot = _ink_by_column(steps.line)
        for _, at, before, after in sorted(gaps, reverse=True):
            between = slice(int(before.x), int(after.x))
            if strength := _point_in(body[between], foot[between]):
                return [*letters[:at], Letter(".", strength, before.last, after.first), *letters[at:]]
    return letters


def _ink_by_column(line: Any) -> tuple[Any, Any]:
    """The most ink above the digits' feet and at them, from 0 to 1, with their slant taken out."""
    grey = cv2.cvtColor(line, cv2.COLOR_RGB2GRAY).astype(np.float32)
    ink = grey - np.median(np.concatenate([grey[0], grey[-1], grey[:, 0], grey[:, -1]]))
    ink *= np.sign(np.sum(ink**3))  # light on dark, or dark on light
    ink = np.clip(ink / max(1, np.percentile(ink, 97)), 0, 1)
    height, width = ink.shape
    shears = (np.array([[1, slant, -slant * height / 2], [0, 1, 0]]) for slant in SLANTS)
    ink = max((cv2.warpAffine(ink, shear, (width, height)) for shear in shears), key=lambda ink: ink.sum(0).var())
    rows = np.flatnonzero(ink.max(1) >= INKED * ink.max())
    top, bottom = rows[0], rows[-1] + 1
    ankle = bottom - round(FOOT * (bottom - top))
    return ink[top : max(top + 1, ankle - 2)].max(0), ink[min(ankle, bottom - 1) : bottom].max(0)


def _point_in(body: Any, foot: Any) -> float:
    """How strong a peak of ink lies under clear ground. A digit's own foot only fades away from it."""
    peaks = (foot[1:-1] >= foot[:-2]) & (foot[1:-1] >= foot[2:]) & (foot[1:-1] > INKED) & (body[1:-1] < CLEAR)
    return float(foot[1:-1][peaks].max(initial=0))
