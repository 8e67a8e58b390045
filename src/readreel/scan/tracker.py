"""Linking the lines of each look into trails, by position, motion and reading."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import cycle
from typing import TypeVar

import numpy as np
from rapidfuzz import fuzz

from readreel.frame import Frame
from readreel.geometry import Box
from readreel.scan import detector
from readreel.scan.detector import Detection
from readreel.scan.glances import Glance
from readreel.scan.motion import follow
from readreel.scan.patches import Patch
from readreel.scan.spotter import Recognition, TextSpotter
from readreel.scan.trails import LEGIBLE, SURE, Trail
from readreel.scan.vote import Ballot
from readreel.timeline import Sighting, Track
from readreel.words import squeezed

Seen = TypeVar("Seen")

PATIENCE = 1.7  # seconds out of sight after which a trail ends
SMALLEST = 8  # pixels of line height, margin included, that can be read at all


@dataclass(frozen=True)
class Effort:
    interval: float  # seconds between looks while the whole picture moves
    pixels: tuple[float, ...]  # the sizes at which a moving picture is searched, in turn
    tiles: int  # second looks in each frame
    close_looks: bool  # whether a picture at rest is searched at full size


# No one size finds both large and small text, and taking turns costs no more than a middling size does.
THOROUGH = Effort(0.4, (520_000, 160_000, 1_100_000), 1, True)
FAST = Effort(1.0, (300_000,), 0, False)


class Tracker:
    def __init__(self, spotter: TextSpotter, frame: Box, area: Box, effort: Effort) -> None:
        self._spotter, self._frame, self._area, self._effort = spotter, frame, area, effort
        self._trails: list[Trail] = []
        self._sizes = cycle(effort.pixels)
        self._ended: list[Track] = []

    def update(self, glance: Glance) -> None:
        still = glance.still and self._effort.close_looks
        scale = detector.detection_scale(self._frame, None if still else next(self._sizes))
        regions = detector.whole_regions(glance.regions, [t.expected for t in self._trails], self._area, scale)
        affected = [trail for trail in self._trails if any(map(trail.expected.overlaps, glance.regions))]
        moved, scenery_moved = follow([trail.expected for trail in affected], glance.thumbnails, glance.thumbnail_scale)
        for trail, box in zip(affected, moved, strict=True):
            if trail.end is not None or not trail.patch.is_unchanged_in(glance.frame):
                trail.expected = box
        lines = self._find(glance.frame, regions, scale, self._effort.tiles * (4 if still else 1))
        seen = self._link(lines, glance)
        for trail in self._trails:
            trail.glances_past_moving_scenery += scenery_moved and trail.end is None
        for trail in affected:
            if trail not in seen and trail.end is None and not trail.patch.is_unchanged_in(glance.frame):
                trail.end = trail.patch.last_shown(glance.frames).end
        self._retire(
            lambda trail: trail.end is not None and (trail.replaced or glance.frame.time - trail.end > PATIENCE)
        )

    def showing(self) -> list[tuple[Detection, Recognition]]:
        """The lines in sight at the latest glance, each as it was last found and read."""
        return [(trail.detection, trail.ballots[-1].reading) for trail in self._trails if trail.end is None]

    def finish(self, last: Frame) -> list[Track]:
        for trail in self._trails:
            trail.end = last.end if trail.end is None else trail.end
        self._retire(lambda trail: True)
        return self._ended

    def _retire(self, is_over: Callable[[Trail], bool]) -> None:
        self._ended += [track for trail in self._trails if is_over(trail) and (track := trail.to_track()).text]
        self._trails = [trail for trail in self._trails if not is_over(trail)]

    def _find(self, frame: Frame, regions: Sequence[Box], scale: float, tiles: int) -> list[Detection]:
        lines: list[Detection] = []
        for region in regions:
            found = detector.lines_in(self._spotter, frame.pixels, region, scale)
            if cut := [line.box for line in found if detector.is_cut(line.box, region, self._area)]:
                # New text that reaches out of what changed, such as a word that joins a line.
                margin = max(box.height for box in cut)
                rows = Box(self._area.x1, region.y1 - margin, self._area.x2, region.y2 + margin).clipped(self._area)
                if any(all(box.share_inside(trail.expected) < 0.7 for trail in self._trails) for box in cut):
                    region, found = rows, detector.lines_in(self._spotter, frame.pixels, rows, scale)
            whole = (line for line in found if not detector.is_cut(line.box, region, self._area))
            lines += [line for line in whole if all(line.box.share_inside(other.box) < 0.7 for other in lines)]
        known = [trail.expected for trail in self._trails if trail.best.reading.confidence > SURE]
        unread = [line for line in lines if all(line.box.iou(box) < 0.5 for box in known)]
        found = detector.second_look(self._spotter, frame.pixels, lines, unread, self._area, scale, tiles)
        if tiles and frame.is_photo:  # a photo has no other frames to make up for a poor box
            coarse = detector.lines_in(self._spotter, frame.pixels, self._area, scale / 2)
            found = detector.clearest(self._spotter, frame.pixels, [*lines, *found, *coarse])
        return [line for line in found if line.height >= SMALLEST]

    def _link(self, lines: Sequence[Detection], glance: Glance) -> set[Trail]:
        """Extends or starts a trail for each line, and returns those trails."""
        frame = glance.frame
        linked = {
            index: trail
            for index, trail in _assign(self._trails, [line.box for line in lines], _overlap, 0.5).items()
            if self._is_known(trail, lines[index], frame)
        }
        unread = [index for index in range(len(lines)) if index not in linked]
        readings = self._spotter.read(frame.pixels, [lines[index].quad for index in unread])
        inner = self._area.padded(-1, -1)
        ballots = [
            Ballot(
                Sighting(frame.time, lines[index].box), reading, lines[index].height, inner.contains(lines[index].box)
            )
            for index, reading in zip(unread, readings, strict=True)
        ]
        free = [trail for trail in self._trails if trail not in linked.values()]
        whole = {
            i: b for i, b in zip(unread, ballots, strict=True) if not any(t.is_glimpsed_in(b) for t in self._trails)
        }
        matches = _assign(free, list(whole.values()), _affinity, 0.3)
        for number, (index, ballot) in enumerate(whole.items()):
            patch, trail = Patch(frame, ballot.sighting.box), matches.get(number)
            rewritten = trail and trail.rewritten_part(ballot)
            if (
                trail
                and rewritten
                and not (trail.patch.is_unchanged_in(frame) and patch.is_unchanged_in(glance.frames[0]))
            ):
                start = Patch(frame, rewritten).sharpest_change(glance.frames).time
                trail.replaced, trail.end = True, trail.end or start
                self._trails.append(trail := Trail(start, patch, ballot.sighting.box, lines[index]))
            elif trail is None:
                self._trails.append(
                    trail := Trail(patch.last_shown(glance.frames[::-1]).time, patch, ballot.sighting.box, lines[index])
                )
            trail.add(ballot, patch)
            linked[index] = trail
        for index, trail in linked.items():
            trail.path.append(Sighting(frame.time, lines[index].box))
            trail.detection, trail.expected, trail.end = lines[index], lines[index].box, None
        return set(linked.values())

    def _is_known(self, trail: Trail, line: Detection, frame: Frame) -> bool:
        """Whether reading this line would only repeat what the trail says."""
        if trail.patch.is_unchanged_in(frame, shaken=len(trail.ballots) > 3):
            before = trail.ballots[-1]
            same_extent = abs(before.sighting.box.width - line.box.width) < 0.4 * line.height
            return same_extent and (len(trail.ballots) > 1 or before.reading.confidence > 0.98)
        return not trail.needs_reading(Sighting(frame.time, line.box), line.height)


def _overlap(trail: Trail, box: Box) -> float:
    # Flow can be dragged off an overlay by the scenery behind it, so its last place counts too.
    return max(trail.expected.iou(box), trail.path[-1].box.iou(box))


def _affinity(trail: Trail, ballot: Ballot) -> float:
    box = ballot.sighting.box
    reach = max(box.width, trail.expected.width) + 3 * max(box.height, trail.expected.height)
    distance = min(math.dist(box.centre, known.centre) for known in (trail.expected, trail.path[-1].box)) / reach
    if distance > 1 or not 0.45 < ballot.height / trail.ballots[-1].height < 2.2:
        return 0.0
    overlap, best = _overlap(trail, box), trail.best.reading
    likeness = fuzz.ratio(squeezed(best.text), squeezed(ballot.reading.text)) / 100
    if min(best.confidence, ballot.reading.confidence) < LEGIBLE:
        return overlap + likeness * bool(overlap)
    if likeness >= 0.8 and len(best.text) > 1:
        return overlap + likeness * (1 - distance / 2)
    return overlap + likeness if likeness >= 0.45 and overlap > 0.2 else 0.0


def _assign(
    trails: Sequence[Trail], seen: Sequence[Seen], score: Callable[[Trail, Seen], float], least: float
) -> dict[int, Trail]:
    """Pairs off trails and what was seen, the best-scoring pair first."""
    scores = np.array([[score(trail, item) for trail in trails] for item in seen]).reshape(len(seen), len(trails))
    pairs: dict[int, Trail] = {}
    for index, column in sorted(np.argwhere(scores >= least).tolist(), key=lambda pair: -scores[pair[0], pair[1]]):
        if index not in pairs and trails[column] not in pairs.values():
            pairs[index] = trails[column]
    return pairs
