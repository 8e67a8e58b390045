"""Lines grouped into signs, in reading order."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise, zip_longest
from operator import methodcaller
from statistics import median

from readreel.geometry import Box, in_rows, side_by_side
from readreel.scan.vicinity import Vicinity
from readreel.timeline import Reading, Sighting, Sign, Track
from readreel.words import has_ideographs

CAPTION = 1.0  # seconds
NEAR = 0.5
MOST_MOMENTS = 12
COLUMN = 1.3  # times as tall as wide
OTHER_SIZE = 1.3  # times the height: less splits a table whose columns differ a little


@dataclass(eq=False)
class _Group:
    tracks: list[Track]
    start: float  # from when until when all its lines show
    end: float
    moves: bool


def group_signs(tracks: Sequence[Track]) -> list[Sign]:
    """Every track is in exactly one sign. `tracks` are in order of their starts."""
    groups = {track.id: _Group([track], track.start, track.end, not track.stays_put) for track in tracks}
    for one, other in sorted(_neighbours(tracks), key=lambda pair: -min(track.sightings for track in pair)):
        larger, smaller = sorted((groups[one.id], groups[other.id]), key=lambda group: -len(group.tracks))
        # A line that was seen once cannot show that two moving signs travel together.
        if min(one.sightings, other.sightings) == 1 and larger.moves and smaller.moves:
            continue
        start, end = max(larger.start, smaller.start), min(larger.end, smaller.end)
        # The lines of a sign are all on screen together, which stops captions from chaining one to the next.
        if larger is not smaller and start <= end:
            larger.tracks += smaller.tracks
            larger.start, larger.end, larger.moves = start, end, larger.moves or smaller.moves
            groups.update(dict.fromkeys((track.id for track in smaller.tracks), larger))
    return [_sign(number, group.tracks) for number, group in enumerate(dict.fromkeys(groups.values()), 1)]


def _neighbours(tracks: Sequence[Track]) -> Iterator[tuple[Track, Track]]:
    showing: Vicinity[Track] = Vicinity()
    for track in tracks:
        showing.expire(track.start)
        reach = (sweep := track.sweep).padded(sweep.height, sweep.height)
        yield from ((other, track) for other in showing.near(reach).values() if _belong_together(other, track))
        showing.add(track, sweep, track.end)


def _belong_together(one: Track, other: Track) -> bool:
    start, end = max(one.start, other.start), min(one.end, other.end)
    shorter, longer = sorted((one, other), key=lambda track: track.end - track.start)
    if end - start < 0.5 * (shorter.end - shorter.start):
        return False
    if longer.stays_put and shorter.sightings > 1 and not shorter.stays_put:
        return False
    if longer.stays_put and longer.end - longer.start > CAPTION and end - start < 0.8 * (longer.end - longer.start):
        return False  # a caption that comes and goes beside a line that stays
    if one.stays_put and other.stays_put:
        return _adjacent(*_boxes([one, other], one.time, clearest=True))
    # Far off, everything is next to everything else, and a sign that passes in front of another is so for a while.
    pairs = _clear_pairs(one, other)
    fitting = [pair for pair in pairs if _adjacent(*pair) and _lined_up(*pair)]
    return len(fitting) > 0.6 * len(pairs) and _offset_drift(fitting[0], fitting[-1]) < 0.35


def _clear_pairs(one: Track, other: Track) -> list[tuple[Box, Box]]:
    """Their boxes at the moments when both were seen and neither was far from its clearest width."""
    first, last = max(one.path[0].time, other.path[0].time), min(one.path[-1].time, other.path[-1].time)
    times = sorted({seen.time for seen in (*one.path, *other.path) if first <= seen.time <= last})
    pairs = [(one.box_at(time), other.box_at(time)) for time in times[:: 1 + len(times) // MOST_MOMENTS]]
    return [pair for pair in pairs if min(pair[0].width / one.box.width, pair[1].width / other.box.width) > NEAR]


def _lined_up(one: Box, other: Box) -> bool:
    """As a sign writer sets lines: on one row in one size, or one above the other."""
    small, large = sorted((one.height, other.height))
    if side_by_side(one, other):
        return large < 1.4 * small and abs(one.centre[1] - other.centre[1]) < 0.25 * small
    return -one.gaps(other)[0] > 0.7 * min(one.width, other.width)


def _offset_drift(*pairs: tuple[Box, Box]) -> float:
    """How far the two lines slid across each other, as a share of the wider."""
    before, after = ((one.centre[0] - other.centre[0]) / max(one.width, other.width) for one, other in pairs)
    return abs(after - before)


def _adjacent(one: Box, other: Box) -> bool:
    small, large = sorted((one.height, other.height))
    across, down = one.gaps(other)
    if large > 3.5 * small:
        return False
    if side_by_side(one, other):
        return across < small
    return down < 0.8 * small and -across > 0.4 * min(one.width, other.width)


def _boxes(tracks: Sequence[Track], time: float, clearest: bool = False) -> list[Box]:
    """Columns of Chinese or Japanese are turned into rows, since they follow one another from right to left."""
    boxes = [track.box if clearest else track.box_at(time) for track in tracks]
    columns = all(
        box.height > COLUMN * box.width and has_ideographs(t.text) for t, box in zip(tracks, boxes, strict=True)
    )
    return [Box(box.y1, -box.x2, box.y2, -box.x1) for box in boxes] if columns else boxes


def in_reading_order(tracks: Sequence[Track], time: float) -> list[list[Track]]:
    """Row by row, but a block in another size of type, such as a logo beside a headline, is read on its own."""
    boxes = _boxes(tracks, time, clearest=all(track.stays_put for track in tracks))
    blocks: list[list[int]] = []
    right = -math.inf
    for at in sorted(range(len(boxes)), key=lambda at: boxes[at].x1):
        if boxes[at].x1 > right - boxes[at].height / 2:
            blocks.append([])
        blocks[-1].append(at)
        right = max(right, boxes[at].x2)
    sizes = [median(boxes[at].height for at in block) for block in blocks]
    if min(map(len, blocks)) < 2 or max(sizes) < OTHER_SIZE * min(sizes):
        blocks = [list(range(len(boxes)))]
    return [[tracks[block[at]] for at in row] for block in blocks for row in in_rows([boxes[at] for at in block])]


def _text(rows: Sequence[Sequence[Track]], text_of: Callable[[Track], str]) -> str:
    return "\n".join(" ".join(map(text_of, row)) for row in rows)


def _readings(rows: Sequence[Sequence[Track]]) -> tuple[Reading, ...]:
    """One for each change in any of its lines."""
    tracks = [track for row in rows for track in row]
    if len(tracks) == 1 or not any(track.changes for track in tracks):
        return tracks[0].changes
    starts = {change.start for track in tracks for change in track.changes[1:]} | {min(t.start for t in tracks)}
    spans = pairwise([*sorted(starts), max(track.end for track in tracks)])
    return tuple(Reading(_text(rows, methodcaller("text_at", start)), start, end) for start, end in spans)


def _rivals(rows: Sequence[Sequence[Track]]) -> tuple[str, ...]:
    """Those of its lines: the first of each before the second of any, and the least sure line first."""
    tracks = sorted((track for row in rows for track in row), key=lambda track: track.confidence)
    return tuple(rival for rank in zip_longest(*(track.rivals for track in tracks)) for rival in rank if rival)


def _sign(number: int, tracks: Sequence[Track]) -> Sign:
    start, end = max(track.start for track in tracks), min(track.end for track in tracks)
    votes: dict[float, float] = defaultdict(float)
    for track in tracks:
        for seen in track.path:
            if start <= seen.time <= end:
                votes[seen.time] += (
                    track.confidence * min(seen.box.area, track.box.area) * (1 + (seen.time == track.time))
                )
    time = max(votes, key=votes.__getitem__, default=start) if len(tracks) > 1 else tracks[0].time
    rows = in_reading_order(tracks, time)
    longest = max(tracks, key=lambda track: track.sightings)
    times = sorted({time, *(seen.time for seen in longest.path)})
    path = tuple(Sighting(when, Box.around(track.box_at(when) for track in tracks)) for when in times)
    return Sign(
        id=number,
        text=_text(rows, lambda track: track.text),
        confidence=sum(track.confidence for track in tracks) / len(tracks),
        start=min(track.start for track in tracks),
        end=max(track.end for track in tracks),
        time=time,
        box=path[times.index(time)].box,
        path=path,
        overlay=all(track.overlay for track in tracks),
        changes=_readings(rows),
        rivals=_rivals(rows),
        tracks=tuple(track.id for row in rows for track in row),
    )
