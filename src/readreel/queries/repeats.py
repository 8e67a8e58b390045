"""One row for each physical sign, although a scan may hold a second glimpse of it."""

from collections.abc import Sequence
from dataclasses import replace

from rapidfuzz import fuzz

from readreel.scan.vicinity import Vicinity
from readreel.timeline import Sign
from readreel.words import has_another_number, squeezed

SAME_TEXT = 85  # fuzz.partial_ratio: a cut letter is often misread
LAPSE = 1.0  # seconds out of sight: longer merges more repeats, and more twins
SAME_PLACE = 0.6  # of a glimpse's box: lower merges more neighbours too
BRIEF = 2.0  # seconds: what reads otherwise for longer than this does say something else


def without_repeats(signs: Sequence[Sign]) -> list[Sign]:
    """Two signs that say the same are both kept, unless they were also in one place at one time.

    What a dropped glimpse read is kept among the rivals of its sign.
    """
    wholes: dict[int, int] = {}
    showing: Vicinity[Sign] = Vicinity()
    for sign in sorted(signs, key=lambda sign: sign.start):
        showing.expire(sign.start)
        reach = (sweep := sign.sweep).padded(sweep.height, sweep.height)
        for other in showing.near(reach).values():
            glimpse, whole = sorted((sign, other), key=_fullness)
            if _is_glimpse_of(glimpse, whole):
                wholes[glimpse.id] = whole.id
        showing.add(sign, reach, sign.end + LAPSE)
    kept = {sign.id: sign for sign in signs if sign.id not in wholes}
    for glimpse in (sign for sign in signs if sign.id in wholes):
        number = glimpse.id
        while number in wholes:
            number = wholes[number]
        whole, readings = kept[number], (glimpse.text.replace("\n", " "), *glimpse.rivals)
        rivals = (text for text in readings if squeezed(text) != squeezed(whole.text))
        kept[number] = replace(whole, rivals=(*whole.rivals, *rivals))
    return list(kept.values())


def _fullness(sign: Sign) -> tuple[int, int, float]:
    return len(squeezed(sign.text)), sign.sightings, sign.end - sign.start


def _is_glimpse_of(glimpse: Sign, whole: Sign) -> bool:
    part, text = squeezed(glimpse.text), squeezed(whole.text)
    if part != text and (
        glimpse.end - glimpse.start > BRIEF
        or has_another_number(glimpse.text, whole.text)
        or fuzz.partial_ratio(part, text) < SAME_TEXT
    ):
        return False
    seen = min(glimpse.path, key=lambda seen: max(whole.path[0].time - seen.time, seen.time - whole.path[-1].time, 0))
    return seen.box.share_inside(whole.box_at(seen.time).padded(seen.box.height, seen.box.height / 2)) > SAME_PLACE
