"""When and where to look: often where things move, at once where something appears, never where nothing changes."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, pairwise
from typing import Any

import cv2
import numpy as np

from readreel.geometry import Box
from readreel.records import Frame

PROBE_INTERVAL = 0.095
THUMBNAIL_SIDE = 640
CELL = 8  # thumbnail pixels
CHANGED = 12  # grey levels: above compression noise, below pale text
BUSY, QUIET = 0.2, 0.03  # shares of the picture in motion
QUIET_INTERVAL = 1.0
BURST = 4  # looks in a row at things that appear; after that, one a second
HELD = 0.19  # a frame shown for this long is a still picture


@dataclass(frozen=True)
class Look:
    """A frame worth reading."""

    frame: Frame
    regions: list[Box]  # what has changed since the look before
    still: bool  # the change has come to rest, so a slow, close look will last
    frames: list[Frame]  # from the last one known to be unchanged, up to this one
    thumbnails: list[Any]  # of some of those frames, close enough together to follow motion
    thumbnail_scale: float


def looks(frames: Iterable[Frame], area: Box, busy_interval: float) -> Iterator[Look | Frame]:
    """The frames to read within `area`, and at the end the last frame of all."""
    passed: list[Frame] = []
    thumbnails: list[Any] = []
    reference, probed_at, credit = None, -1.0, float(BURST)
    for frame, following in pairwise(chain(frames, [None])):
        assert frame
        passed.append(frame)
        held = following is None or frame.end - frame.time >= HELD
        if frame.time - probed_at < PROBE_INTERVAL and not held:
            continue
        credit, probed_at = min(BURST, credit + frame.time - probed_at), frame.time
        thumbnail, scale = _thumbnail(frame)
        thumbnails.append(thumbnail)
        if reference is None:
            regions, due, still = [area], True, True
        else:
            changed = _changed_cells(reference, thumbnail, area.scaled(scale))
            if not changed.any():
                passed, thumbnails = [frame], [thumbnail]
                continue
            moving = _changed_cells(thumbnails[-2], thumbnail, area.scaled(scale))
            waited = frame.time - passed[0].time
            interval = np.interp(moving.mean(), (QUIET, BUSY), (max(QUIET_INTERVAL, busy_interval), busy_interval))
            at_rest = changed & ~cv2.dilate(moving, None)
            still = frame.end - frame.time >= max(HELD, busy_interval) or at_rest.sum() > 0.6 * changed.sum()
            due = waited >= interval - 0.02 or (still and credit >= 1) or (following is None and waited > HELD)
            regions = _regions(changed, CELL / scale, area) if due else []
        if due:
            credit = max(0, credit - still)
            yield Look(frame, regions, still, passed, thumbnails, scale)
            reference, passed, thumbnails = thumbnail, [frame], [thumbnail]
    yield from passed[-1:]


def _thumbnail(frame: Frame) -> tuple[Any, float]:
    grey, scale = frame.grey, 1.0
    while grey.size > THUMBNAIL_SIDE**2 * 9 / 16 and min(grey.shape) > 16:
        height, width = (
            grey.shape[0] // 2,
            grey.shape[1] // 2,
        )  # halving exactly is many times faster than any other ratio
        grey, scale = (
            cv2.resize(grey[: 2 * height, : 2 * width], (width, height), interpolation=cv2.INTER_AREA),
            scale / 2,
        )
    return np.ascontiguousarray(grey), scale


def _changed_cells(before: Any, after: Any, area: Box) -> Any:
    difference = cv2.absdiff(before[area.slices()], after[area.slices()])
    peaks = cv2.dilate(difference, np.ones((CELL, CELL), np.uint8), anchor=(0, 0))[::CELL, ::CELL]
    return (peaks > CHANGED).astype(np.uint8)


def _regions(changed: Any, cell: float, area: Box) -> list[Box]:
    _, _, boxes, _ = cv2.connectedComponentsWithStats(cv2.dilate(changed, np.ones((3, 7), np.uint8)))
    found = (Box(x, y, x + width, y + height) for x, y, width, height, _ in boxes[1:].tolist())
    return [box.scaled(cell).shifted(area.x1, area.y1).clipped(area) for box in found]
