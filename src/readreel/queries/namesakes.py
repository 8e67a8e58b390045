"""One row for each real sign or shop, although the scan may hold its lines, or its several signs, apart."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate
from typing import NamedTuple

from rapidfuzz import fuzz

from readreel.geometry import Box, in_rows, stays_put
from readreel.queries.lexicon import is_trade
from readreel.timeline import Sign
from readreel.words import has_another_number, squeezed, words

PASSING = 20.0  # seconds between a business's signs: after longer, it is another branch
HIDDEN = 3.0  # seconds for which a van or a turn of the head may hide a sign
SAME_NAME, SAME_IF_MISREAD = 87, 75  # out of 100: lower merges neighbours of one trade too
MISREAD = 0.93  # a confidence
SHORTEST = 4  # characters: less, such as "40", is as likely the next sign, unless it is in the same place
WELL_READ = 0.99  # the confidence from which a line that was seen several times is no misreading


class Prospect(NamedTuple):
    sign: Sign
    chance: float


def joined(prospects: Sequence[Prospect], are_businesses: bool) -> list[Prospect]:
    """The best of each group stands for it, and the others' readings are its rivals."""
    groups: list[Prospect] = []
    showing: dict[int, list[int]] = defaultdict(list)  # so that an hour's signs are not all compared with each other
    # A bare trade comes last: it is a part of many names, and would gather them all.
    for prospect in sorted(prospects, key=lambda each: (are_businesses and is_trade(each.sign.text), -_merit(each))):
        periods = range(int(prospect.sign.start // PASSING), int(prospect.sign.end // PASSING) + 1)
        for at in sorted({at for period in range(periods.start - 1, periods.stop + 1) for at in showing[period]}):
            sign, chance = groups[at]
            if _is_namesake(sign, prospect.sign, are_businesses):
                groups[at] = Prospect(_with_namesake(sign, prospect.sign), max(chance, prospect.chance))
                break
            if are_businesses and _share_a_board(sign, prospect.sign):
                groups[at] = Prospect(_with_line(sign, prospect.sign), max(chance, prospect.chance))
                break
        else:
            for period in periods:
                showing[period].append(len(groups))
            groups.append(prospect)
    return sorted(groups, key=lambda group: (group.sign.time, group.sign.id))


def _merit(prospect: Prospect) -> float:
    sign = prospect.sign
    size = len(squeezed(sign.text)) * sign.box.height / len(sign.text.splitlines())
    return float(prospect.chance * sign.confidence**4 * size**0.5 * sign.sightings**0.25)


def _is_namesake(one: Sign, other: Sign, are_businesses: bool) -> bool:
    apart = max(one.start, other.start) - min(one.end, other.end)
    part, whole = sorted((one, other), key=lambda sign: len(squeezed(sign.text)))
    short, long = squeezed(part.text), squeezed(whole.text)
    if apart > (PASSING if are_businesses else HIDDEN):
        return False
    if len(short) < SHORTEST:
        return 0 < apart <= HIDDEN and short == long and _is_back_in_place(one, other)
    if has_another_number(part.text, whole.text):
        return False
    if not are_businesses:  # two that are in sight together are two, unless one is a scrap of the other
        return apart > 0 if short == long else short in long and part.sightings <= 2 < whole.sightings
    are_sure = all(sign.confidence >= WELL_READ and sign.sightings > 2 for sign in (one, other))
    if are_sure:
        return _has_whole_words(whole.text, short)
    enough = SAME_IF_MISREAD if min(one.confidence, other.confidence) < MISREAD else SAME_NAME
    is_alike = len(short) > SHORTEST and max(fuzz.ratio(short, long), fuzz.partial_ratio(short, long)) >= enough
    return short in long or is_alike


def _is_back_in_place(one: Sign, other: Sign) -> bool:
    earlier, later = sorted((one, other), key=lambda sign: sign.start)
    return stays_put(earlier.path[-1].box, later.path[0].box)


def _has_whole_words(text: str, part: str) -> bool:
    """`part` is squeezed. SPAR is in "Spar Express", and not in "Sparkasse"."""
    edges = {0, *accumulate(map(len, words(text)))}
    return any(squeezed(text).startswith(part, at) and at + len(part) in edges for at in edges)


def _share_a_board(one: Sign, other: Sign) -> bool:
    """A name and its trade, one over the other, for as long as both are in sight."""
    start, end = max(one.path[0].time, other.path[0].time), min(one.path[-1].time, other.path[-1].time)
    if is_trade(one.text) == is_trade(other.text) or not start <= one.time <= end:
        return False
    return all(_is_stacked(one.box_at(time), other.box_at(time)) for time in (start, one.time, end))


def _is_stacked(one: Box, other: Box) -> bool:
    across, down = one.gaps(other)
    return down < max(one.height, other.height) and -across > 0.7 * min(one.width, other.width)


def _with_namesake(sign: Sign, other: Sign) -> Sign:
    readings = (
        text for text in (other.text.replace("\n", " "), *other.rivals) if squeezed(text) != squeezed(sign.text)
    )
    start, end = min(sign.start, other.start), max(sign.end, other.end)
    return replace(sign, start=start, end=end, rivals=(*sign.rivals, *readings))


def _with_line(sign: Sign, other: Sign) -> Sign:
    boxes = [sign.box, other.box_at(sign.time)]
    text = "\n".join((sign, other)[at].text for row in in_rows(boxes) for at in row)
    return replace(
        _with_namesake(sign, other),
        text=text,
        box=Box.around(boxes),
        rivals=(*sign.rivals, *other.rivals),
        tracks=(*sign.tracks, *other.tracks),
    )
