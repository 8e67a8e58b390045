"""When and where to look in a live source. It cannot see ahead as `glances` does, so it looks at once, and again."""

import math
from collections.abc import Sequence
from typing import Any

import cv2
import numpy as np

from readreel.frame import Frame
from readreel.geometry import Box
from readreel.scan.glances import BUSY, CELL, PROBE_INTERVAL, Glance, changed_cells, regions_of, thumbnail_of

HEARTBEAT = 0.3  # seconds between checks of a still picture for changes that are too faint for a thumbnail
CLOSE_LOOKS = 0.6  # seconds between them, while something else in the picture moves


class Lookout:
    def __init__(self, area: Box) -> None:
        self._area = area
        self._passed: list[Frame] = []
        self._thumbnails: list[Any] = []
        self._reference: Any = None
        self._owed: Any = None  # the cells that have had only a quick look since they changed
        self._looked = self._looked_closely = self._checked = -math.inf

    def glance(self, frames: Sequence[Frame], interval: float) -> Glance | None:
        """At the last of the frames that have come since the call before, if it is worth reading.

        Looks at what has changed are at least `interval` seconds apart.
        """
        frame = frames[-1]
        for each in frames:
            thumbnail, scale = thumbnail_of(each)
            if len(self._passed) > 1 and self._passed[-1].time - self._passed[-2].time < PROBE_INTERVAL:
                del self._passed[-1], self._thumbnails[-1]
            self._passed.append(each)
            self._thumbnails.append(thumbnail)
        inside, is_due = self._area.scaled(scale), frame.time - self._looked >= interval
        if self._reference is None:
            wanted, still = changed_cells(cv2.erode(thumbnail, None), thumbnail, inside), True
            self._owed = np.zeros_like(wanted)
        elif (changed := changed_cells(self._reference, thumbnail, inside)).any():
            if not is_due:
                return None
            has_rested = (self._owed & ~cv2.dilate(changed, None)).any()
            still = bool(has_rested and changed.mean() < BUSY and frame.time - self._looked_closely > CLOSE_LOOKS)
            wanted, self._owed = (changed | self._owed, changed) if still else (changed, changed | self._owed)
        elif (is_due and self._owed.any()) or frame.time - self._checked >= HEARTBEAT:
            wanted, still, self._owed = self._owed, True, changed
        else:
            self._passed, self._thumbnails = [frame], [thumbnail]
            return None
        glance = Glance(
            frame, regions_of(wanted, CELL / scale, self._area), still, self._passed, self._thumbnails, scale
        )
        self._passed, self._thumbnails, self._checked = [frame], [thumbnail], frame.time
        if glance.regions or self._reference is None:  # otherwise a slow fade would never add up to a change
            self._reference, self._looked = thumbnail, frame.time
            self._looked_closely = frame.time if still else self._looked_closely
        return glance
