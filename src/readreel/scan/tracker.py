"""Linking the lines of each look into trails, by position, motion and reading."""

import math
from bisect import bisect_left
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from itertools import cycle

from rapidfuzz import fuzz

from readreel.frame import Frame
from readreel.geometry import Box
from readreel.scan import detector
from readreel.scan.cutouts import cutout, second_readings
from readreel.scan.detector import Detection
from readreel.scan.efforts import Effort
from readreel.scan.glances import Glance
from readreel.scan.motion import follow
from readreel.scan.patches import Patch
from readreel.scan.spotter import Recognition, TextSpotter
from readreel.scan.trails import LEGIBLE, SURE, Trail
from readreel.scan.vicinity import Vicinity
from readreel.scan.vote import Ballot
from readreel.timeline import Sighting, Track
from readreel.words import squeezed

PATIENCE = 1.7  # seconds out of sight after which a trail ends
KEYSTROKE = 0.7  # seconds: a line that grows sooner is being typed, and one that waits longer is another caption
STOOD = 0.25  # seconds in one place that show a line to be a caption
SMALLEST = 8  # pixels of line height, margin included, that can be read at all
CERTAIN = 0.98
BLOT = 0.4  # confidence, and likeness: higher loses the distant first sightings of real signs
LONG_LINE = 5  # times its height: a shorter one is as quick to read as to compare
MOST_TWINS = 8


class Tracker:
    def __init__(self, spotter: TextSpotter, frame: Box, area: Box, effort: Effort) -> None:
        self._spotter, self._frame, self._area, self._effort = spotter, frame, area, effort
        self._trails: list[Trail] = []
        self._sizes = cycle(effort.pixels)
        self._ended: list[Track] = []
        self._earlier: list[Frame] = []  # those that led to the glance before
        self._found_before: list[Detection] = []

    def update(self, glance: Glance) -> None:
        still = glance.still and self._effort.close_looks
        if still:
            glance = replace(glance, regions=[*glance.regions, *self._faintly_changed(glance)])
        scale = detector.detection_scale(self._frame, None if still else next(self._sizes))
        regions = detector.whole_regions(glance.regions, [t.expected for t in self._trails], self._area, scale)
        affected = [trail for trail in self._trails if any(map(trail.expected.overlaps, glance.regions))]
        moved, scenery_moved = follow([trail.expected for trail in affected], glance.thumbnails, glance.thumbnail_scale)
        for trail, box in zip(affected, moved, strict=True):
            if trail.end is not None or not trail.patch.is_unchanged_in(glance.frame):
                trail.expected = box
        lines = self._find(glance.frame, regions, scale, self._effort.tiles * (4 if still else 1))
        self._end_vanished(affected, glance)
        seen = self._link(lines, glance)
        for trail in self._trails:
            trail.glances_past_moving_scenery += scenery_moved and not glance.still and trail.end is None
        for trail in affected:
            if trail not in seen and trail.end is None and not _is_overlooked(trail, glance.frame, lines):
                trail.end = trail.patch.last_shown(glance.frames).end
        now, self._earlier = glance.frame.time, glance.frames
        self._found_before = [line for line, reading in self.showing() if reading.confidence > LEGIBLE]
        self._retire(lambda trail: trail.end is not None and (trail.replaced or now - trail.end > PATIENCE))

    def _faintly_changed(self, glance: Glance) -> list[Box]:
        """A thumbnail is too coarse to show that small, dim digits have changed."""
        fixed = (trail for trail in self._trails if trail.end is None and trail.is_fixed)
        unnoticed = (trail for trail in fixed if not any(map(trail.expected.overlaps, glance.regions)))
        return [trail.expected for trail in unnoticed if not trail.patch.is_unchanged_in(glance.frame)]

    def _end_vanished(self, trails: Sequence[Trail], glance: Glance) -> None:
        """The same words, shown again after a pause, are another caption."""
        for trail in trails:
            last = trail.patch.vanishes_in(glance.frames) if trail.end is None and trail.is_fixed else None
            if last and last.time - trail.path[0].time >= STOOD:  # or it may only have moved on
                trail.end, trail.replaced = last.end, True
        self._retire(lambda trail: trail.replaced)

    def showing(self) -> list[tuple[Detection, Recognition]]:
        """The lines in sight at the latest glance, each as it was last found and read."""
        return [(trail.detection, trail.ballots[-1].reading) for trail in self._trails if trail.end is None]

    def unfinished(self, latest: Frame) -> list[Track]:
        """The lines that are still being followed, as they would be voted now."""
        trails = (replace(trail, end=latest.end) if trail.end is None else trail for trail in self._trails)
        return [track for trail in trails for track in trail.to_tracks()]

    def take_ended(self) -> list[Track]:
        """The lines that have ended since the call before. `finish` then leaves them out."""
        ended, self._ended = self._ended, []
        return ended

    def finish(self, last: Frame) -> list[Track]:
        for trail in self._trails:
            trail.end = last.end if trail.end is None else trail.end
        self._retire(lambda trail: True)
        return self._ended

    def _retire(self, is_over: Callable[[Trail], bool]) -> None:
        for trail in filter(is_over, self._trails):
            self._ended += trail.to_tracks(second_readings(self._spotter, trail.ballots) if self._effort.tiles else ())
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
        smallest = max(SMALLEST, self._effort.smallest * min(self._frame.width, self._frame.height))
        fixed = (trail.expected for trail in self._trails if trail.end is None and trail.is_fixed)
        return detector.rejoined([line for line in found if line.height >= smallest], fixed, self._effort.widest_space)

    def _link(self, lines: Sequence[Detection], glance: Glance) -> set[Trail]:
        """Extends or starts a trail for each line, and returns those trails."""
        frame, boxes = glance.frame, {index: line.box for index, line in enumerate(lines)}
        linked = {
            index: trail
            for index, trail in _assign(self._trails, boxes, lambda trail, at: _overlap(trail, boxes[at]), 0.5).items()
            if self._is_known(trail, lines[index], frame)
        }
        unread = [index for index in range(len(lines)) if index not in linked]
        readings = self._read(frame, [lines[index] for index in unread])
        inner = self._area.padded(-1, -1)
        nearby, taken, ballots = _vicinity(self._trails), set(linked.values()), {}
        for index, reading in zip(unread, readings, strict=True):
            line = lines[index]
            ballot = Ballot(Sighting(frame.time, line.box), reading, line.height, inner.contains(line.box))
            near = nearby.near(line.box).values()
            if ticker := next((t for t in near if t not in taken and t.scrolls_on(ballot)), None):
                ticker.add(ballot, Patch(frame, line.box))
                linked[index] = ticker
                taken.add(ticker)
            elif not any(trail.is_glimpsed_in(ballot) for trail in near):
                ballots[index] = ballot._replace(cutout=cutout(frame, line, reading))
        free = [trail for trail in self._trails if trail not in taken]
        matches = _assign(
            free, {index: lines[index].box for index in ballots}, lambda t, i: _affinity(t, ballots[i]), 0.3
        )
        for index, ballot in ballots.items():
            linked[index] = self._continued(matches.get(index), ballot, lines[index], glance)
        for index, trail in linked.items():
            trail.path.append(Sighting(frame.time, lines[index].box))
            trail.detection, trail.expected, trail.end = lines[index], lines[index].box, None
        return set(linked.values())

    def _read(self, frame: Frame, lines: Sequence[Detection]) -> list[Recognition]:
        """A line that has only scrolled has the very pixels of one that was read before."""
        read = sorted((t for t in self._trails if t.ballots[-1].reading.confidence > CERTAIN), key=_width)
        known: dict[int, Recognition] = {}
        for at, line in enumerate(lines):
            first = bisect_left(read, line.box.width - line.height / 2, key=_width)
            for trail in read[first : bisect_left(read, line.box.width + line.height / 2, key=_width)][:MOST_TWINS]:
                if line.box.width > LONG_LINE * line.height and trail.patch.has_moved_to(frame, line.box):
                    known[at] = trail.ballots[-1].reading
                    break
        fresh = iter(self._spotter.read(frame.pixels, [line.quad for at, line in enumerate(lines) if at not in known]))
        return [known.get(at) or next(fresh) for at in range(len(lines))]

    def _continued(self, trail: Trail | None, ballot: Ballot, line: Detection, glance: Glance) -> Trail:
        """The trail that takes the ballot: this one, or a new one if other text has taken its place."""
        frame, frames, box = glance.frame, glance.frames, line.box
        patch, tail = Patch(frame, box), Patch(frame, box._replace(x1=max(box.x1, box.x2 - box.height)))
        start, typed = None, trail and trail.typed_part(ballot)
        if typed and any(old.box.share_inside(box._replace(x1=typed.x1)) > 0.7 for old in self._found_before):
            typed = None  # the detector has only run it into its neighbour
        resumed = Patch(frame, typed).sharpest_change(frames).time if typed else None
        if trail is None:
            was_empty = not any(old.box.overlaps(box) for old in self._found_before)
            start = _appeared(box, frames, self._earlier if was_empty else ())
        elif resumed is not None and (
            (completed := tail.last_shown(frames[::-1]).time) > resumed or resumed - trail.completed < KEYSTROKE
        ):
            trail.grow(box, completed)
        elif (rewritten := trail.rewritten_part(ballot)) and not (
            trail.patch.is_unchanged_in(frame) and patch.is_unchanged_in(frames[0])
        ):
            start = Patch(frame, rewritten).sharpest_change(frames).time
            trail.replaced, trail.end = True, trail.end or start
        if start is not None:
            trail = Trail(start, patch, box, line, completed=tail.last_shown(frames[::-1]).time)
            self._trails.append(trail)
        assert trail
        trail.add(ballot, patch)
        return trail

    def _is_known(self, trail: Trail, line: Detection, frame: Frame) -> bool:
        """Whether reading this line would only repeat what the trail says."""
        if trail.patch.is_unchanged_in(frame, shaken=len(trail.ballots) > 3):
            before = trail.ballots[-1]
            same_extent = abs(before.sighting.box.width - line.box.width) < 0.4 * line.height
            return same_extent and (len(trail.ballots) > 1 or before.reading.confidence > CERTAIN)
        return not trail.needs_reading(Sighting(frame.time, line.box), line.height)


def _is_overlooked(trail: Trail, frame: Frame, lines: Sequence[Detection]) -> bool:
    """Whether a line that the detector did not find is there all the same."""
    if trail.patch.is_unchanged_in(frame):
        return True
    middle = trail.expected.padded(0, -0.4 * trail.expected.height)
    return trail.is_fixed and trail.patch.is_still_in(frame) and not any(line.box.overlaps(middle) for line in lines)


def _appeared(box: Box, frames: Sequence[Frame], earlier: Sequence[Frame]) -> float:
    """A line that is typed out is there from its first letter on, which the glance before may have overlooked."""
    head = Patch(frames[-1], box._replace(x2=min(box.x2, box.x1 + 0.8 * box.height)))
    first = head.vanishes_in([*earlier, *frames][::-1])
    return min(Patch(frames[-1], box).last_shown(frames[::-1]).time, first.time if first else math.inf)


def _width(trail: Trail) -> float:
    return trail.ballots[-1].sighting.box.width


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
        # One look at a blot in the scenery is no start for a line that is plain to read, and nothing like it.
        is_blot = len(trail.ballots) == 1 and best.confidence < BLOT > likeness and ballot.reading.confidence > CERTAIN
        return 0.0 if is_blot else overlap + likeness * bool(overlap)
    if likeness >= 0.8 and len(best.text) > 1:
        return overlap + likeness * (1 - distance / 2)
    is_typed_on = len(best.text) > 1 and ballot.reading.text.startswith(best.text) and trail.typed_part(ballot)
    return overlap + likeness if (likeness >= 0.45 and overlap > 0.2) or is_typed_on else 0.0


def _vicinity(trails: Sequence[Trail]) -> Vicinity[Trail]:
    """Each as far as it may have gone."""
    nearby: Vicinity[Trail] = Vicinity()
    for trail in trails:
        box = trail.expected
        nearby.add(trail, Box.around([box, trail.path[-1].box]).padded(3 * box.height + box.width / 2, 4 * box.height))
    return nearby


def _assign(
    trails: Sequence[Trail], boxes: Mapping[int, Box], score: Callable[[Trail, int], float], least: float
) -> dict[int, Trail]:
    """Pairs off trails and the numbers of boxes, the best-scoring pair first."""
    nearby = _vicinity(trails)
    scored = ((score(trail, at), at, trail) for at, box in boxes.items() for trail in nearby.near(box).values())
    pairs, taken = dict[int, Trail](), set[Trail]()
    for merit, at, trail in sorted(scored, key=lambda pair: -pair[0]):
        if merit >= least and at not in pairs and trail not in taken:
            taken.add(trail)
            pairs[at] = trail
    return pairs
