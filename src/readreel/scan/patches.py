"""Comparing the pixels of a line between frames, which costs far less than reading it."""

from bisect import bisect_left
from collections.abc import Sequence
from copy import copy
from functools import cached_property
from itertools import pairwise
from typing import Any

import cv2
import numpy as np

from readreel.frame import Frame
from readreel.geometry import Box

PATCH_HEIGHT = 24
THERE, GONE = 0.8, 0.45  # correlations: further apart, fewer captions are seen to go, and fewer hidden signs
HALF_THE_INK, ALL_THE_INK = 0.6, 0.85  # shares
BLINK = 0.1  # seconds: the shortest pause between two captions that is sure to be seen
SAME_INK = 0.2  # of the line's contrast, averaged over a patch half a character in size


class Patch:
    """A line as it looked in one frame."""

    def __init__(self, frame: Frame, box: Box) -> None:
        self._box = Box(*box.pixels())
        self._shrink = max(1, round(min(box.width, box.height) / PATCH_HEIGHT))
        self._pixels = self._cut(frame, 0)

    def is_unchanged_in(self, frame: Frame, shaken: bool = False, tolerance: float = SAME_INK) -> bool:
        """Down to a single digit. With `shaken`, it may have moved a little."""
        height, width = self._pixels.shape
        around = self._cut(frame, min(height, width) // 2 if shaken else 0)
        x, y = cv2.minMaxLoc(cv2.matchTemplate(around, self._pixels, cv2.TM_SQDIFF))[2] if shaken else (0, 0)
        difference = cv2.absdiff(self._pixels, around[y : y + height, x : x + width])
        side = max(2, min(difference.shape) // 5)
        return bool(cv2.blur(difference, (side, side)).max() <= tolerance * np.ptp(self._pixels))

    def has_moved_to(self, frame: Frame, box: Box) -> bool:
        moved = copy(self)
        shift = (round(theirs - mine) for theirs, mine in zip(box.centre, self._box.centre, strict=True))
        moved._box = self._box.shifted(*shift)
        return frame.bounds.contains(moved._box) and moved.is_unchanged_in(frame, shaken=True)

    def likeness_in(self, frame: Frame) -> float:
        """The best correlation nearby, up to 1."""
        return self._likeness_to(self._cut(frame, 3 * min(self._pixels.shape) // 2))

    def _likeness_to(self, around: Any) -> float:
        return float(cv2.matchTemplate(around, self._pixels, cv2.TM_CCOEFF_NORMED).max())

    def last_shown(self, frames: Sequence[Frame]) -> Frame:
        """`frames` lead, in either direction of time, from one that shows the line to one that does not."""
        halfway = (self.likeness_in(frames[0]) + self.likeness_in(frames[-1])) / 2
        gone = bisect_left(
            frames, True, 1, max(1, len(frames) - 1), key=lambda frame: self.likeness_in(frame) < halfway
        )
        if self._ink_in(frames[-1]) < HALF_THE_INK:  # a cut to another scene behind a caption leaves its ink
            gone = bisect_left(
                frames, True, gone, max(gone, len(frames) - 1), key=lambda f: self._ink_in(f) < ALL_THE_INK
            )
        return frames[gone - 1]

    def _ink_in(self, frame: Frame) -> float:
        """The share of its letters' pixels that have kept their shade."""
        now = self._cut(frame, 0)[self._ink]
        return float((np.abs(now.astype(int) - self._pixels[self._ink]) <= SAME_INK * np.ptp(self._pixels)).mean())

    @cached_property
    def _ink(self) -> Any:
        """The palest pixels, unless the ground itself is that pale."""
        dark, ground, pale = np.percentile(self._pixels, (8, 50, 92))
        return self._pixels >= pale if pale - ground > 0.3 * (ground - dark) else self._pixels <= dark

    def vanishes_in(self, frames: Sequence[Frame]) -> Frame | None:
        """The last frame that shows the line, if it then goes all at once, as only a caption does."""
        step = max(1, bisect_left(frames, BLINK, key=lambda frame: abs(frame.time - frames[0].time)))
        sampled = [*range(0, len(frames) - 1, step), len(frames) - 1]
        there = [self._likeness_to(self._cut(frames[at], 0)) for at in sampled]
        for now, likeness in enumerate(there):
            if likeness < GONE:
                shown = [at for at in range(max(0, now - 2), now) if there[at] > THERE]
                after = frames[sampled[now]]
                if not shown or self.likeness_in(after) > THERE or self._ink_in(after) > ALL_THE_INK:
                    return None
                return self.last_shown(frames[sampled[shown[-1]] : sampled[now] + 1])
        return None

    def is_still_in(self, frame: Frame) -> bool:
        """Whether its letters are in their place, whatever moves behind them."""
        return self._likeness_to(self._cut(frame, 0)) > THERE

    def sharpest_change(self, frames: Sequence[Frame]) -> Frame:
        """The frame that differs most from the one before. Scenery drifts, but a caption changes at once."""
        cuts = (self._cut(frame, 0) for frame in frames)
        jumps = [float((cv2.absdiff(*pair).astype(np.float32) ** 3).sum()) for pair in pairwise(cuts)]
        return frames[int(np.argmax([0, *jumps]))]

    def _cut(self, frame: Frame, margin: int) -> Any:
        grey, step = frame.grey, self._shrink
        x1, y1, x2, y2 = self._box.pixels()
        left, top = (edge - min(margin, edge // step) * step for edge in (x1, y1))  # whole steps keep pixels aligned
        pixels = grey[top : y2 + margin * step, left : x2 + margin * step]
        height, width = pixels.shape[0] // step, pixels.shape[1] // step
        return cv2.resize(pixels[: height * step, : width * step], (width, height), interpolation=cv2.INTER_AREA)
