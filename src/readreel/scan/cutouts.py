"""A doubtful line, read again from the pixels of its best sightings."""

from collections.abc import Sequence

import cv2
import numpy as np

from readreel.frame import Frame
from readreel.geometry import Box
from readreel.scan.detector import Detection
from readreel.scan.spotter import Quad, Recognition, TextSpotter
from readreel.scan.vote import Ballot, Cutout, vote

CERTAIN = 0.97  # lower is quicker, and leaves more slips
HOPELESS = 0.45  # higher is quicker, and gives up on more real text
TALLEST = 96  # pixels of line height that are kept
STRETCH = 1.4  # narrow and foreshortened letters read better when wider
LONGER, TIGHTER = 0.15, 0.12  # of its height: the detector clips a line's ends, and takes in parts of its neighbours


def cutout(frame: Frame, line: Detection, reading: Recognition) -> Cutout | None:
    """None if reading it again would not help. What runs down the picture would be stretched the wrong way."""
    if not HOPELESS < reading.confidence < CERTAIN or len(reading.text) < 2 or line.box.height > line.box.width:
        return None
    around = Box(*line.box.padded(line.height / 2, 2).clipped(frame.bounds).pixels())
    zoom = min(1, TALLEST / line.height) * np.array([STRETCH, 1])
    pixels = cv2.resize(frame.pixels[around.slices()], None, fx=zoom[0], fy=zoom[1], interpolation=cv2.INTER_CUBIC)
    return Cutout(pixels, ((line.quad - around[:2]) * zoom).astype(np.float32))


def second_readings(spotter: TextSpotter, ballots: Sequence[Ballot]) -> list[Ballot]:
    """The best sighting in two other framings, and the next best in one."""
    if vote(ballots).confidence > CERTAIN:
        return []
    more = []
    for rank, ballot in enumerate(sorted(ballots, key=lambda ballot: -ballot.weight)[:2]):
        if ballot.cutout:
            pixels, quad = ballot.cutout
            readings = spotter.read(pixels, [_tightened(quad), quad][: 2 - rank])
            more += [ballot._replace(reading=reading) for reading in readings]
    return more


def _tightened(quad: Quad) -> Quad:
    along, down = quad[1] - quad[0], quad[3] - quad[0]
    along, down = LONGER * along * np.linalg.norm(down) / np.linalg.norm(along), TIGHTER * down
    return np.array(quad + np.array([down - along, down + along, along - down, -along - down]), np.float32)
