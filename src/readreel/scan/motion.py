"""Where a box has gone, and whether the camera moved, from optical flow between thumbnails."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import cv2
import numpy as np

from readreel.geometry import Box


def _followed(points: Any, thumbnails: Sequence[Any]) -> Any:
    """Where each point ends up; not a number for one that is lost."""
    moved, found = points.astype(np.float32).reshape(-1, 1, 2), np.ones(len(points), bool)
    for before, after in pairwise(thumbnails):
        moved, status, _ = cv2.calcOpticalFlowPyrLK(before, after, moved, None, winSize=(15, 15), maxLevel=3)
        found &= status.ravel().astype(bool)
    return np.where(found[:, None], moved.reshape(-1, 2), np.nan)


def follow(boxes: Sequence[Box], thumbnails: Sequence[Any], scale: float) -> tuple[list[Box], bool]:
    """The boxes after the motion, and whether most of the picture moved. Local flow serves camera and objects alike."""
    height, width = thumbnails[0].shape
    scenery = np.stack(np.meshgrid(np.linspace(0.1, 0.9, 7) * width, np.linspace(0.1, 0.9, 5) * height), -1).reshape(
        -1, 2
    )
    along = [[(box.x1 + share * box.width, box.centre[1]) for share in (0.25, 0.5, 0.75)] for box in boxes]
    points = np.concatenate([scenery, np.reshape(along, (-1, 2)) * scale])
    shifts = (_followed(points, thumbnails) - points) / scale
    moved = []
    for box, flows in zip(boxes, shifts[len(scenery) :].reshape(-1, 3, 2), strict=True):
        flows = flows[~np.isnan(flows[:, 0])]
        moved.append(box.shifted(*np.median(flows, 0).tolist()) if len(flows) else box)
    distances = np.hypot(*shifts[: len(scenery)].T) * scale
    return moved, bool((distances > 1.5).sum() > max(8, (distances <= 1.5).sum()))
