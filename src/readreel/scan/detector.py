"""The text lines in parts of a frame: a first look at a modest size, and a magnified second look at small text."""

import math
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

import cv2
import numpy as np

from readreel.frame import Pixels
from readreel.geometry import Box, stays_put
from readreel.scan.spotter import Quad, TextSpotter, upright_box
from readreel.scan.vicinity import Vicinity, check_crowd

STILL_PIXELS = 950_000, 3_700_000  # a still picture is enlarged to the first, or shrunk to the second
LARGEST_ZOOM = 2.0
SMALL = 18  # pixels of line height at the first look, below which the detector merges and misses lines
TILE = 384, 288  # what the second look takes in, after magnifying
MOST_REGIONS = 8
GRID = 64  # regions come in few sizes, since each new size compiles new kernels


class Detection(NamedTuple):
    quad: Quad
    box: Box

    @property
    def height(self) -> float:
        """Of the lettering, however it slants."""
        return float(min(np.linalg.norm(self.quad[1] - self.quad[0]), np.linalg.norm(self.quad[3] - self.quad[0])))


def detection_scale(frame: Box, pixels: float | None) -> float:
    """`pixels` is the size to look at; None means a close look at a still picture."""
    pixels = pixels or min(max(frame.area, STILL_PIXELS[0]), STILL_PIXELS[1])
    return min(LARGEST_ZOOM, math.sqrt(pixels / frame.area))


def whole_regions(changed: Sequence[Box], known: Sequence[Box], area: Box, scale: float) -> list[Box]:
    """The changed regions, grown so that they cut no known line, and merged where they then meet."""
    regions: list[Box] = []
    for region in changed:
        while True:
            lines = (line.padded(line.height, line.height / 4) for line in known if line.overlaps(region))
            met = [other for other in regions if other.overlaps(region)]
            regions = [other for other in regions if other not in met]
            grown = Box.around([region, *lines, *met])
            if not any(other.overlaps(grown) for other in regions):
                break
            region = grown
        regions.append(grown.clipped(area))
    if sum(region.area for region in regions) > 0.5 * area.area:
        return [area]
    if len(regions) > MOST_REGIONS:
        regions = [Box.around(regions)]
    step = GRID / scale
    sizes = ((math.ceil(region.width / step) * step, math.ceil(region.height / step) * step) for region in regions)
    return [Box.centred(*region.centre, *size).moved_inside(area) for region, size in zip(regions, sizes, strict=True)]


def lines_in(spotter: TextSpotter, pixels: Pixels, region: Box, scale: float) -> list[Detection]:
    """Cut to the picture, which another spotter's lines may reach out of."""
    found, corner = spotter.detect(pixels[region.slices()], scale), region.pixels()[:2]
    check_crowd(len(found))
    quads = (np.clip(np.add(quad, corner), 0, pixels.shape[1::-1]).astype(np.float32) for quad in found)
    return [Detection(quad, box) for quad in quads if min((box := upright_box(quad)).width, box.height) >= 1]


def is_cut(line: Box, region: Box, area: Box) -> bool:
    """Whether the line runs into an edge of the region that is not an edge of the whole area."""
    return any(abs(mine - edge) < 1.5 < abs(edge - outer) for mine, edge, outer in zip(line, region, area, strict=True))


def second_look(
    spotter: TextSpotter,
    pixels: Pixels,
    lines: list[Detection],
    wanted: Sequence[Detection],
    area: Box,
    scale: float,
    tiles: int,
) -> list[Detection]:
    """`lines`, with those around the small ones among `wanted` found again at twice the scale."""
    small = [line.box for line in wanted if line.height * scale < SMALL and line.height >= 6]
    width, height = (side / (2 * scale) for side in TILE)
    for _ in range(tiles):
        choices = (Box.centred(*box.centre, width, height).moved_inside(area) for box in small)
        tile = max(choices, key=lambda tile: sum(box.height for box in small if tile.contains(box)), default=None)
        if tile is None or not any(map(tile.contains, small)):
            break
        small = [box for box in small if not tile.contains(box)]
        found = [line for line in lines_in(spotter, pixels, tile, 2 * scale) if not is_cut(line.box, tile, area)]
        # A line that the first look saw reaching out of the tile, or large, is better left as it was.
        fixed = [line.box for line in lines if not tile.contains(line.box) or line.height * scale > 2 * SMALL]
        found = [line for line in found if all(line.box.share_inside(box) < 0.5 for box in fixed)]
        lines = [old for old in lines if old.box in fixed or all(_apart(old, new) for new in found)] + found
    return lines


def clearest(spotter: TextSpotter, pixels: Pixels, lines: Sequence[Detection]) -> list[Detection]:
    """Of lines that several searches found in one place, the one that reads best."""
    distinct = list({line.box: line for line in lines}.values())
    readings = spotter.read(pixels, [line.quad for line in distinct])
    merits = [reading.confidence**6 * len(reading.text) for reading in readings]
    kept: list[Detection] = []
    for _, line in sorted(zip(merits, distinct, strict=True), key=lambda pair: -pair[0]):
        if all(_apart(line, other) for other in kept):
            kept.append(line)
    return kept


def _apart(one: Detection, other: Detection) -> bool:
    """By their corners, since the upright boxes of slanting lines overlap those of their neighbours."""
    shared = cv2.intersectConvexConvex(one.quad, other.quad)[0] if one.box.overlaps(other.box) else 0
    return bool(shared <= 0.5 * min(cv2.contourArea(one.quad), cv2.contourArea(other.quad)))


def upright(box: Box) -> Detection:
    corners = (box.x1, box.y1), (box.x2, box.y1), (box.x2, box.y2), (box.x1, box.y2)
    return Detection(np.array(corners, np.float32), box)


def rejoined(lines: Sequence[Detection], known: Iterable[Box], widest_space: float) -> list[Detection]:
    """The detector splits a line at a wide space in some frames. Where it was whole before, it is made so again."""
    nearby: Vicinity[Detection] = Vicinity()
    for line in lines:
        nearby.add(line, line.box)
    for box in known:
        level = (
            (key, line)
            for key, line in nearby.near(box).items()
            if stays_put(box, line.box._replace(x1=box.x1)) and -box.gaps(line.box)[0] > 0.5 * line.box.height
        )
        parts = dict(level)
        gaps = (one.gaps(other)[0] for one, other in pairwise(sorted(line.box for line in parts.values())))
        if len(parts) > 1 and max(gaps) <= widest_space * box.height:
            whole = Box.around(nearby.remove(key).box for key in parts)
            nearby.add(upright(whole), whole)
    return nearby.all()
