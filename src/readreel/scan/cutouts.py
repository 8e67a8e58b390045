"""A doubtful line, read again from the pixels of its best sightings."""

from collections.abc import Sequence

import cv2
import numpy as np

from readreel.frame import Frame
from readreel.geometry import Box
from readreel.scan.detector import Detection
from readreel.scan.spotter import Recognition, TextSpotter
from readreel.scan.vote import Ballot, Cutout


def cutout(frame: Frame, line: Detection, reading: Recognition) -> Cutout | None:
    around = Box(*line.box.padded(2 * line.height, line.height).clipped(frame.bounds).pixels())
    zoom = min(1, 64 / line.height)
    pixels = cv2.resize(frame.pixels[around.slices()], None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA)
    return Cutout(pixels, ((line.quad - around[:2]) * zoom).astype(np.float32))


def second_readings(spotter: TextSpotter, ballots: Sequence[Ballot]) -> list[Ballot]:
    return []
