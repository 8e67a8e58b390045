"""From the pieces that tracking leaves to one track for each piece of text."""

import math
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from statistics import median

from rapidfuzz import fuzz

from readreel.geometry import Box, stays_put
from readreel.records import Change, Sighting, Track
from readreel.spotting.vicinity import Vicinity
from readreel.words import NUMBER, has_another_number, numbers, squeezed

LONGEST_GAP = 2.0  # seconds that a line may be hidden and still be the same line
BRIEF = 0.7  # seconds: a state this short is a slip or a keystroke, not a caption
SURE = 0.93
TICK = 1.6  # seconds: numbers that change more slowly than this are captions
_OPENING = slice(2, 10)  # a ticker's first letters, past those that the edge cuts
_CLOCK = re.compile(r"\d:\d\d")
_DIGITS = re.compile(r"\d+")


def mend(pieces: Iterable[Track]) -> list[Track]:
    tracks = _merged(pieces, _is_same_line)
    tracks = [track for run in _runs_of_a_counter(tracks) for track in ([_counter(run)] if _ticks(run) else run)]
    # Glimpses of a line can bridge two pieces of it that were too far apart before.
    return _merged(_merged(tracks, _is_part), _is_same_line)


def _merged(pieces: Iterable[Track], belongs: Callable[[Track, Track], bool]) -> list[Track]:
    """A sweep through time that joins each piece to the first recent track that it belongs with."""
    done: list[Track] = []
    recent: Vicinity[Track] = Vicinity()
    for piece in sorted(pieces, key=lambda piece: (piece.start, -len(piece.text))):
        done += recent.expire(start := piece.start)
        for key, track in sorted(recent.near(_reach(piece)).items(), key=lambda item: -item[1].end):
            if belongs(track, piece) and not _replaced_between(track, start, recent.near(track.box).values()):
                piece = _joined(recent.remove(key), piece)
        recent.add(piece, _reach(piece), piece.end + LONGEST_GAP)
    return done + recent.expire(math.inf)


def _reach(track: Track) -> Box:
    """As far as a line may have gone while it was hidden."""
    sweep = track.sweep
    margin = min(sweep.width, sweep.height) * (1 + 2 * LONGEST_GAP)
    return sweep.padded(margin, margin)


def _replaced_between(track: Track, until: float, others: Iterable[Track]) -> bool:
    """Whether other text held the track's place for a while, as when a score goes from 1 to 2 and back."""
    return track.stays_put and any(
        other.confidence > SURE
        and min(other.end, until) - max(other.start, track.end) > BRIEF
        and stays_put(other.box, track.box)
        and squeezed(other.text) not in squeezed(track.text)
        for other in others
    )


def _nearest_boxes(one: Track, other: Track) -> tuple[Box, Box, float]:
    """The two boxes at the moment when both were best known, and the time between them."""
    shorter, longer = sorted((one, other), key=lambda track: track.sightings)
    first, last = longer.path[0].time, longer.path[-1].time
    seen = min(shorter.path, key=lambda seen: max(first - seen.time, seen.time - last, 0))
    boxes = seen.box, longer.box_at(seen.time)
    apart = max(first - seen.time, seen.time - last, 0)
    return (*boxes, apart) if shorter is one else (*boxes[::-1], apart)


def _is_same_line(one: Track, other: Track) -> bool:
    texts = squeezed(one.text), squeezed(other.text)
    likeness = fuzz.ratio(*texts)
    if likeness < 70 or one.changes or other.changes:
        return False
    mine, theirs, apart = _nearest_boxes(one, other)
    if one.stays_put and other.stays_put and stays_put(mine, theirs):
        return texts[0] == texts[1] or (
            min(one.confidence, other.confidence) < SURE and not _numbers_differ(one, other)
        )
    if max(mine.share_inside(theirs), theirs.share_inside(mine)) > 0.6:
        return texts[0] == texts[1] or min(one.confidence, other.confidence) < SURE or not _numbers_differ(one, other)
    together = {seen.time for seen in one.path} & {seen.time for seen in other.path}
    if together or (_is_caption(one) and _is_caption(other) and (texts[0] != texts[1] or len(texts[0]) < 5)):
        return False
    reach = (mine.width + theirs.width) / 2 + (mine.height + theirs.height) * (1 + 2 * apart)
    sure = min(one.confidence, other.confidence) >= SURE
    return likeness >= (100 if sure else 80) and len(texts[0]) > 1 and math.dist(mine.centre, theirs.centre) < reach


def _numbers_differ(one: Track, other: Track) -> bool:
    mine, theirs = numbers(one.text), numbers(other.text)
    return bool(mine and theirs and mine != theirs) and min(one.confidence, other.confidence) > 0.8


def _is_caption(track: Track) -> bool:
    return track.stays_put and track.end - track.start > BRIEF


def _is_part(one: Track, other: Track) -> bool:
    """Whether the shorter is a glimpse of the longer: half hidden, cut by the edge, or still being typed."""
    part, whole = sorted((one, other), key=lambda track: len(squeezed(track.text)))
    short, long = squeezed(part.text), squeezed(whole.text)
    if not short or len(short) == len(long):
        return False
    slips = 0 if len(short) < 3 else 1 if part.confidence > SURE else len(short) / 3  # a cut letter is often misread
    if fuzz.partial_ratio(short, long) < 100 * (1 - slips / len(short)) - 1:
        return False
    if (
        min(part.confidence, whole.confidence) > SURE
        and not whole.changes
        and has_another_number(part.text, whole.text)
    ):
        return False
    inner, outer, apart = _nearest_boxes(part, whole)
    at_once = min(part.end, whole.end) - max(part.start, whole.start) > 0.5 * (part.end - part.start)
    if part.changes or whole.changes:
        return at_once and bool(whole.changes) and inner.share_inside(outer) > 0.6
    mid_word = whole.text.startswith(part.text) and whole.text[len(part.text) - 1 :][:2].isalpha()
    if _is_caption(part) and part.confidence > SURE and not at_once and not (mid_word and part.end - part.start < TICK):
        return False
    if whole.confidence < part.confidence - 0.15:
        return False
    margin = min(2, 2 * apart) * outer.height * (not whole.stays_put or whole.sightings == 1)
    # Far off, the detector may split a line for a moment, and the line's own box is then only its other half.
    split = inner.width * (at_once and part.sightings == 1 and short in long and not whole.stays_put)
    return inner.share_inside(outer.padded(margin + split, margin / 2)) > 0.6


def _joined(one: Track, other: Track) -> Track:
    def merit(track: Track) -> float:
        return track.confidence**4 * len(squeezed(track.text)) * (1 + 0.1 * min(track.sightings, 3))

    loser, winner = sorted((one, other), key=lambda track: (merit(track), track.box.area))
    if _holds(loser, winner):
        loser, winner = winner, loser
    whole = len(loser.text) > 0.8 * len(winner.text)  # the box of a part is not the line's box
    path = {seen.time: seen for seen in (*(loser.path if whole else ()), *winner.path)}
    rivals = (text for text in (*winner.rivals, loser.text) if squeezed(text) not in squeezed(winner.text))
    return replace(
        winner,
        start=min(one.start, other.start),
        end=max(one.end, other.end),
        path=tuple(sorted(path.values())),
        overlay=one.overlay or other.overlay,
        rivals=tuple(dict.fromkeys(rivals))[:3],
    )


def _holds(whole: Track, part: Track) -> bool:
    return len(whole.text) > len(part.text) and part.text in whole.text and whole.confidence > SURE


def _runs_of_a_counter(tracks: Iterable[Track]) -> Iterator[list[Track]]:
    """Tracks that follow one another in one place as a clock or a ticker does. Any other track is a run of one."""
    runs: Vicinity[list[Track]] = Vicinity()
    for track in sorted(tracks, key=lambda track: track.start):
        if not (NUMBER.search(track.text) or len(track.text) > 2 * _OPENING.stop) or not track.stays_put:
            yield [track]
            continue
        yield from runs.expire(track.start)
        oldest_first = sorted(runs.near(track.box).items(), key=lambda item: item[1][0].start)
        key = next((key for key, run in oldest_first if _counts_on(run[-1], track)), None)
        run = [] if key is None else runs.remove(key)
        run.append(track)
        runs.add(run, track.box, track.end + LONGEST_GAP)
    yield from runs.expire(math.inf)


def _counts_on(before: Track, after: Track) -> bool:
    if after.start <= before.start or not stays_put(before.box, after.box):
        return False
    shapes = (squeezed(_DIGITS.sub("0", track.text)) for track in (before, after))
    numbered = NUMBER.search(before.text) and NUMBER.search(after.text)
    return _scrolled(before, after) or bool(numbered and fuzz.ratio(*shapes) >= 70)


def _scrolled(before: Track, after: Track) -> bool:
    opening = squeezed(after.text)[_OPENING]
    as_long = len(after.text) > 0.6 * len(before.text)  # or it is only the end of a line that was read in two
    return as_long and len(opening) > 5 and squeezed(before.text).find(opening) > _OPENING.start


def _ticks(run: Sequence[Track]) -> bool:
    if len(run) < 2 or median(track.end - track.start for track in run[:-1]) > TICK:
        return False
    scrolls = len(run) > 2 and all(map(_scrolled, run[:2], run[1:3]))
    return len(run) >= 6 or scrolls or all(_CLOCK.search(track.text) for track in run[:2])


def _counter(run: Sequence[Track]) -> Track:
    """One track for a running clock or a ticker. Its text is one that it really showed, and `changes` has them all."""
    path: dict[float, Sighting] = {seen.time: seen for track in run for seen in track.path}
    return replace(
        max(run, key=lambda track: track.confidence),
        start=run[0].start,
        end=max(track.end for track in run),
        path=tuple(sorted(path.values())),
        changes=tuple(Change(track.start, track.text) for track in run),
        overlay=any(track.overlay for track in run),
        rivals=(),
    )
