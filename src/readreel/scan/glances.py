"""When and where to look: often where things move, at once where something appears, never where nothing changes."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, pairwise
from typing import Any, NamedTuple

import cv2
import numpy as np

from readreel.frame import Frame
from readreel.geometry import Box

PROBE_INTERVAL = 0.095
THUMBNAIL_SIDE = 640
CELL = 8  # thumbnail pixels
CHANGED = 12  # grey levels: above compression noise, below pale text
RINGING = 0.1  # the share of an edge's contrast by which it shimmers at each key frame
BUSY, QUIET = 0.15, 0.02  # shares of the picture in motion
QUIET_INTERVAL = 1.0
LEEWAY = 0.1  # seconds by which a glance may move to a sharper frame
BURST = 4  # looks in a row at things that appear; after that, one a second


@dataclass(frozen=True)
class Glance:
    """A frame worth reading."""

    frame: Frame
    regions: list[Box]  # what has changed since the look before
    still: bool  # the change has come to rest, so a slow, close look will last
    frames: list[Frame]  # from the last one known to be unchanged, up to this one
    thumbnails: list[Any]  # of some of those frames, close enough together to follow motion
    thumbnail_scale: float


class _Probe(NamedTuple):
    frames: list[Frame]  # since the probe before, ending with the one that it shows
    thumbnail: Any
    scale: float


def glances(frames: Iterable[Frame], area: Box, busy_interval: float) -> Iterator[Glance | Frame]:
    """The frames to read within `area`, and at the end the last frame of all."""
    passed: list[Frame] = []
    thumbnails: list[Any] = []
    reference, credit = None, float(BURST)
    for probe, following in pairwise(chain(_probes(frames), [None])):
        assert probe
        frame, thumbnail, inside = probe.frames[-1], probe.thumbnail, area.scaled(probe.scale)
        credit = min(BURST, credit + frame.end - probe.frames[0].time)
        passed += probe.frames
        thumbnails.append(thumbnail)
        if reference is None:
            # The detector overlooks a small line in a vast blank, and blanks need no search anyway.
            changed, due, still = changed_cells(cv2.erode(thumbnail, None), thumbnail, inside), True, True
        elif (changed := changed_cells(reference, thumbnail, inside)).any():
            moving = changed_cells(thumbnail, (following or _Probe([], thumbnails[-2], 0)).thumbnail, inside)
            # What stays as it is, or is gone again by the next probe, will not get any clearer by waiting.
            under_way = cv2.dilate(moving & changed_cells(reference, (following or probe).thumbnail, inside), None)
            still = frame.end - frame.time >= busy_interval or (changed & ~under_way).sum() > 0.6 * changed.sum()
            interval = np.interp(moving.mean(), (QUIET, BUSY), (max(QUIET_INTERVAL, busy_interval), busy_interval))
            waited = frame.time - passed[0].time
            # A hand-held camera blurs some frames far more than others.
            sharpens = following is not None and _sharpness(following.thumbnail) > _sharpness(thumbnail)
            due = waited >= interval + (LEEWAY if sharpens else -LEEWAY) - 0.02 or (
                still and (credit >= 1 or not following)
            )
            due |= not following and waited > busy_interval / 2
        else:
            passed, thumbnails = [frame], [thumbnail]
            continue
        if due:
            credit = max(0, credit - still)
            yield Glance(frame, regions_of(changed, CELL / probe.scale, area), still, passed, thumbnails, probe.scale)
            reference, passed, thumbnails = thumbnail, [frame], [thumbnail]
    yield from passed[-1:]


def _probes(frames: Iterable[Frame]) -> Iterator[_Probe]:
    since, probed_at = [], -1.0
    for frame in frames:
        since.append(frame)
        if frame.time - probed_at >= PROBE_INTERVAL or frame.end - frame.time >= PROBE_INTERVAL:
            yield _Probe(since, *thumbnail_of(frame))
            since, probed_at = [], frame.time
    if since:
        yield _Probe(since, *thumbnail_of(since[-1]))


def thumbnail_of(frame: Frame) -> tuple[Any, float]:
    grey, scale = frame.grey, 1.0
    while grey.size > THUMBNAIL_SIDE**2 * 9 / 16 and min(grey.shape) > 16:
        height, width = (side // 2 for side in grey.shape)  # halving exactly is many times faster than any other ratio
        grey = cv2.resize(grey[: 2 * height, : 2 * width], (width, height), interpolation=cv2.INTER_AREA)
        scale /= 2
    return np.ascontiguousarray(grey), scale


def _sharpness(thumbnail: Any) -> float:
    return float(cv2.norm(cv2.Laplacian(thumbnail, cv2.CV_16S), cv2.NORM_L1))


def changed_cells(before: Any, after: Any, area: Box) -> Any:
    before, after = before[area.slices()], after[area.slices()]
    difference = _peaks(cv2.absdiff(before, after))
    if difference.max() <= CHANGED:
        return np.zeros_like(difference)
    contrast = np.minimum(*(_peaks(picture) - ~_peaks(~picture) for picture in (before, after)))
    return (difference > CHANGED + RINGING * contrast).astype(np.uint8)


def _peaks(picture: Any) -> Any:
    return cv2.dilate(picture, np.ones((CELL, CELL), np.uint8), anchor=(0, 0))[::CELL, ::CELL]


def regions_of(changed: Any, cell: float, area: Box) -> list[Box]:
    _, _, boxes, _ = cv2.connectedComponentsWithStats(cv2.dilate(changed, np.ones((3, 7), np.uint8)))
    found = (Box(x, y, x + width, y + height) for x, y, width, height, _ in boxes[1:].tolist())
    return [box.scaled(cell).shifted(area.x1, area.y1).clipped(area) for box in found]
