"""From the fragments that tracking leaves to one track for each fragment of text."""

import math
from collections.abc import Callable, Iterable
from dataclasses import replace

from rapidfuzz import fuzz

from readreel.geometry import Box, stays_put
from readreel.scan.counters import LONGEST_GAP, TICK, with_counters
from readreel.scan.vicinity import Vicinity
from readreel.scan.vote import RIVALS_SHOWN
from readreel.timeline import Track
from readreel.words import has_another_number, numbers, squeezed

BRIEF = 0.7  # seconds: a state this short is a slip or a keystroke, not a caption
PAUSE = 0.05  # seconds between two showings of a caption: less is rounding
SURE = 0.93


def mend(fragments: Iterable[Track]) -> list[Track]:
    tracks = with_counters(_merged(fragments, _is_same_line))
    # Glimpses of a line can bridge two fragments of it that were too far apart before.
    return _merged(_merged(tracks, _is_part), _is_same_line)


def _merged(fragments: Iterable[Track], belongs: Callable[[Track, Track], bool]) -> list[Track]:
    """A sweep through time that joins each fragment to the first recent track that it belongs with."""
    done: list[Track] = []
    recent: Vicinity[Track] = Vicinity()
    for fragment in sorted(fragments, key=lambda fragment: (fragment.start, -len(fragment.text))):
        done += recent.expire(start := fragment.start)
        for key, track in sorted(recent.near(_reach(fragment)).items(), key=lambda item: -item[1].end):
            if belongs(track, fragment) and not _replaced_between(track, start, recent.near(track.box).values()):
                fragment = _joined(recent.remove(key), fragment)
        recent.add(fragment, _reach(fragment), fragment.end + LONGEST_GAP)
    return done + recent.all()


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
        if min(one.confidence, other.confidence) < SURE:
            return texts[0] == texts[1] or not _numbers_differ(one, other)
        paused = max(one.start, other.start) - min(one.end, other.end) > PAUSE
        return texts[0] == texts[1] and not (paused and _is_caption(one) and _is_caption(other))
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
    slips = 0 if len(short) < 4 else 1 if part.confidence > SURE else len(short) / 3  # a cut letter is often misread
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
        return at_once and bool(whole.changes) and inner.share_inside(Box.around([outer, whole.box])) > 0.6
    mid_word = whole.text.startswith(part.text) and whole.text[len(part.text) - 1 :][:2].isalpha()
    if _is_caption(part) and part.confidence > SURE and not at_once and not (mid_word and part.end - part.start < TICK):
        return False
    if whole.confidence < part.confidence - 0.15:
        return False
    outer = Box.around([outer, whole.box]) if at_once and outer.overlaps(whole.box) else outer
    margin = min(2, 2 * apart) * outer.height * (not whole.stays_put or whole.sightings == 1)
    # Far off, the detector may split a line for a moment, and the line's own box is then only its other half.
    split = inner.width * (at_once and part.sightings == 1 and short in long and not whole.stays_put)
    return inner.share_inside(outer.padded(margin + split, margin / 2)) > 0.6


def _joined(one: Track, other: Track) -> Track:
    def merit(track: Track) -> float:
        return track.confidence**6 * len(track.text) * (1 + 0.1 * min(track.sightings, 3))

    loser, winner = sorted((one, other), key=lambda track: (merit(track), track.box.area))
    if _holds(loser, winner):
        loser, winner = winner, loser
    whole = len(loser.text) > 0.8 * len(winner.text)  # the box of a part is not the line's box
    path = {seen.time: seen for seen in (*(loser.path if whole else ()), *winner.path)}
    rivals = (
        text for text in (loser.text, *winner.rivals, *loser.rivals) if squeezed(text) not in squeezed(winner.text)
    )
    return replace(
        winner,
        start=min(one.start, other.start),
        end=max(one.end, other.end),
        path=tuple(sorted(path.values())),
        overlay=one.overlay or other.overlay,
        rivals=tuple(dict.fromkeys(rivals))[:RIVALS_SHOWN],
    )


def _holds(whole: Track, part: Track) -> bool:
    return len(whole.text) > len(part.text) and part.text in whole.text and whole.confidence > SURE
