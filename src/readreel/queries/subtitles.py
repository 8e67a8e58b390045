"""Burned-in subtitles, told from all the other text by their place, their size and their coming and going."""

import math
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from statistics import median
from typing import NamedTuple

from readreel.geometry import Box, side_by_side
from readreel.index.clip import Clip
from readreel.queries.subtitle_repairs import Centred, in_turn, with_end_marks
from readreel.scan.assembly import GLIMPSE
from readreel.scan.efforts import CAPTIONS
from readreel.scan.signs import COLUMN, in_reading_order
from readreel.timeline import Reading, Timeline, Track
from readreel.words import has_ideographs

Anchor = Callable[[Box], float]

LONGEST_STAY = 20.0  # seconds: a line that stays longer is a title or a label
SAME_SIZE = 1.3  # times the height: boxes differ this much between lines with and without descenders
NEAR_SIZE = 1.7  # the same, in the subtitles' own rows: more lets in other text, and less loses lines
SHORT_LINE = 0.3  # more, for a line of one character, around which the detector leaves more room
CENTRED = 0.06  # of the picture's width
USUAL_STAY, USUAL_LENGTH = 4.0, 12  # seconds and characters, past which a cue speaks no more for its style
IN_ROW = 0.6  # of the taller box: less lets in more lines that ran into other text, and more of that text
TOGETHER = 0.2  # seconds: lines that come this nearly at once are one cue
LOW = 0.7  # of the picture's height, from where on subtitles may be set flush left
NOTHING = "no subtitles were found: give their place with --region, or see all the text with `readreel scan`"


class Subtitles(NamedTuple):
    cues: list[Reading]
    warnings: list[str]


def subtitles_of(clip: Clip, region: Box | None = None) -> Subtitles:
    """Subtitles are large and plain, so a light scan reads them. Within a `region`, any place will do."""
    timeline = replace(clip.index, effort=CAPTIONS).scan(clip.video.path, region=region)
    lines = [
        with_end_marks(replace(track, text=text, start=start, end=end, changes=()))
        for track in (*timeline.tracks, *filter(_is_worth_a_cue, timeline.unclear))
        if track.stays_put and not _is_stamp(track)
        for text, start, end in track.readings
        if end - start < LONGEST_STAY
    ]
    lines = _whole(lines)
    best, anchor = _likeliest(lines, timeline, region is not None)
    best = _in_band(best, timeline)
    if anchor is _centre:
        best = list(_mended(clip, timeline, region, best, lines))
    cues = list(_cues(_without_banners([line for line in in_turn(clip, best) if line.end > line.start])))
    return Subtitles(cues, [*timeline.warnings, *[NOTHING] * (not cues)])


def _is_worth_a_cue(track: Track) -> bool:
    """A doubtful cue is easier to correct than a missing one."""
    return not track.foreign and track.confidence > 0.8 and track.end - track.start > GLIMPSE


def _is_stamp(track: Track) -> bool:
    return track.overlay or (bool(track.changes) and sum(map(str.isalpha, track.text)) < len(track.text) / 2)


def _whole(lines: Sequence[Track]) -> list[Track]:
    """The detector splits a line at a wide space, and neither part is then centred."""
    whole: list[Track] = []
    for line in sorted(lines, key=lambda line: (line.start, line.box.x1)):
        for at in range(bisect_left(whole, line.start - TOGETHER, key=lambda line: line.start), len(whole)):
            if _is_beside(other := whole[at], line):
                text = " ".join(part.text for part in sorted((other, line), key=lambda part: part.box.x1))
                whole[at] = replace(other, text=text, box=Box.around([other.box, line.box]))
                break
        else:
            whole.append(line)
    return whole


def _is_beside(one: Track, other: Track) -> bool:
    small, large = sorted((one.box.height, other.box.height))
    is_near = side_by_side(one.box, other.box) and one.box.gaps(other.box)[0] < CAPTIONS.widest_space * small
    return is_near and large < SAME_SIZE * small and abs(one.end - other.end) < TOGETHER and not _is_column(one)


def _size(line: Track) -> float:
    return line.box.width if _is_column(line) else line.box.height


def _is_column(line: Track) -> bool:
    return line.box.height > COLUMN * line.box.width and has_ideographs(line.text)


def _centre(box: Box) -> float:
    return box.centre[0]


# Where a line is set from: its centre, its left edge, or for a column its top.
_ANCHORS: tuple[Anchor, ...] = (_centre, lambda box: box.x1, lambda box: box.y1)


def _styles(lines: Sequence[Track], anchor: Anchor) -> list[list[Track]]:
    """Lines of one size that are set from one place. The longest of each shows it best."""
    styles: list[list[Track]] = []
    for line in sorted(lines, key=lambda line: -len(line.text)):
        if _is_column(line) != (anchor is _ANCHORS[-1]):
            continue
        for style in styles:
            size = _size(style[0])
            fits = 1 / SAME_SIZE < _size(line) / size < SAME_SIZE + SHORT_LINE / len(line.text)
            if fits and abs(anchor(line.box) - anchor(style[0].box)) < size:
                style.append(line)
                break
        else:
            styles.append([line])
    return styles


def _likeliest(lines: Sequence[Track], timeline: Timeline, placed: bool) -> tuple[list[Track], Anchor | None]:
    styles = ((style, anchor) for anchor in _ANCHORS for style in _styles(lines, anchor))
    rated = [(merit, *each) for each in styles if (merit := _merit(*each, timeline, placed))]
    if not rated:
        return [], None
    _, best, anchor = max(rated, key=lambda each: each[0])
    # A long line that is set flush left may happen to be centred.
    chosen = set(map(id, best))
    return next(((style, its) for _, style, its in rated if chosen < set(map(id, style))), (best, anchor))


def _merit(style: Sequence[Track], anchor: Anchor, timeline: Timeline, placed: bool) -> float:
    """Subtitles fill much of the time, keep changing, and are centred or low. What is neither counts for nothing."""
    centred = anchor is _centre and abs(median(_centre(line.box) for line in style) / timeline.width - 0.5) < CENTRED
    low = median(line.box.y2 for line in style) > LOW * timeline.height
    place = 1 + low if centred else 0.7 * low if not _is_column(style[0]) else 1
    cues = list(_cues(style))
    if len(cues) == 1 and not (placed or (centred and low)):
        return 0.0
    shown = sum(min(cue.end - cue.start, USUAL_STAY) * min(1, len(cue.text) / USUAL_LENGTH) for cue in cues)
    return (place or placed) * shown * math.sqrt(_size(style[0]))


def _in_band(style: Sequence[Track], timeline: Timeline) -> list[Track]:
    """Without text that only happens to be set alike: a cue is low, or stands where one did at another time."""
    rows = [round(line.box.centre[1] / _size(style[0])) for line in style]
    starts: dict[int, list[float]] = defaultdict(list)
    for line, row in zip(style, rows, strict=True):
        for near in (row - 1, row, row + 1):
            starts[near].append(line.start)
    reused = {row for row, times in starts.items() if max(times) - min(times) > TOGETHER}
    low = sorted((line for line in style if line.box.y2 > LOW * timeline.height), key=lambda line: line.start)
    low_starts = [line.start for line in low]

    def intrudes(line: Track) -> bool:
        """Subtitles that move up, out of the way of credits, leave their own place empty."""
        earlier = bisect_left(low_starts, line.start - TOGETHER)
        return bool(earlier) and low[earlier - 1].end > line.start + TOGETHER

    elsewhere = (line.start for line, row in zip(style, rows, strict=True) if row in reused and not intrudes(line))
    usual = sorted([*low_starts, *elsewhere])
    return [line for line in style if _between(usual, line.start - TOGETHER, line.start + TOGETHER)] or list(style)


def _without_banners(lines: Sequence[Track]) -> list[Track]:
    """A line that stays while two cues come and go is no part of either."""
    by_start = sorted(lines, key=lambda line: line.start)
    starts = [line.start for line in by_start]

    def is_banner(line: Track) -> bool:
        later = (by_start[at] for at in _between(starts, line.start + TOGETHER, line.end))
        passing = [other for other in later if other.end < line.end - TOGETHER]
        return bool(passing) and passing[-1].start - passing[0].start > TOGETHER

    return [line for line in by_start if not is_banner(line)]


def _between(times: Sequence[float], start: float, end: float) -> range:
    return range(bisect_left(times, start), bisect_right(times, end))


def _mended(
    clip: Clip, timeline: Timeline, region: Box | None, style: Sequence[Track], lines: Sequence[Track]
) -> Iterator[Track]:
    """A centred style's lines, with those in its rows that the detector gave a poor box."""
    size, members = median(map(_size, style)), set(map(id, style))
    axis = median(_centre(line.box) for line in style)
    axis = timeline.width / 2 if abs(axis - timeline.width / 2) < size / 2 else axis
    rows = {round(line.box.centre[1]): line.box for line in sorted(style, key=lambda line: -abs(_size(line) - size))}
    others = [t for t in (*timeline.tracks, *timeline.unclear) if t.stays_put and not t.box.x1 < axis < t.box.x2]
    centred = Centred(clip, clip.video.bounds.clipped(region or clip.video.bounds), axis, others)
    for line in lines:
        row = min(rows.values(), key=lambda row: abs(row.centre[1] - line.box.centre[1]))
        level = -row.gaps(line.box)[1] > IN_ROW * max(row.height, line.box.height)
        if mended := level and centred.reread(line, row):
            yield mended
        elif id(line) in members or _is_alike(line, row, axis):
            yield line


def _is_alike(line: Track, row: Box, axis: float) -> bool:
    """In that row or the next, and so nearly centred that its size may be further off."""
    is_near = abs(_centre(line.box) - axis) < row.height / 2 and row.gaps(line.box)[1] < row.height / 2
    size = max(line.box.height, line.box.width * (len(line.text) == 1))  # a character may be flat, as the Chinese 1 is
    return is_near and 1 / NEAR_SIZE < size / row.height < NEAR_SIZE


def _cues(lines: Sequence[Track]) -> Iterator[Reading]:
    """One for each stretch of time in which the same lines show."""
    edges: list[float] = []
    for time in sorted(time for line in lines for time in (line.start, line.end)):
        if not edges or time - edges[-1] > TOGETHER:
            edges.append(time)
    waiting, showing = sorted(lines, key=lambda line: -line.start), list[Track]()
    for start, end in pairwise(edges):
        while waiting and waiting[-1].start < (start + end) / 2:
            showing.append(waiting.pop())
        if showing := [line for line in showing if line.end > (start + end) / 2]:
            text = "\n".join(" ".join(line.text for line in row) for row in in_reading_order(showing, start))
            # The edges stand for several times that nearly agree, of which the lines' own are the true ones.
            began = max(line.start for line in showing)
            ended = min(line.end for line in showing)
            yield Reading(text, began if began >= start else start, ended if ended <= end + TOGETHER else end)
