"""One row for each physical sign, although a scan may hold a second glimpse of it."""

from collections.abc import Sequence

from rapidfuzz import fuzz

from readreel.records import Sign
from readreel.words import squeezed

SAME_TEXT = 85  # fuzz.partial_ratio: a cut letter is often misread
LAPSE = 1.0  # seconds


def without_repeats(signs: Sequence[Sign]) -> list[Sign]:
    """Two signs that say the same are both kept, unless they were also in one place at one time."""
    repeats: set[int] = set()
    showing: list[Sign] = []
    for sign in sorted(signs, key=lambda sign: sign.start):
        showing = [other for other in showing if other.end + LAPSE >= sign.start]
        for other in showing:
            glimpse, whole = sorted((sign, other), key=lambda each: (len(squeezed(each.text)), each.sightings))
            if _is_glimpse_of(glimpse, whole):
                repeats.add(glimpse.id)
        showing.append(sign)
    return [sign for sign in signs if sign.id not in repeats]


def _is_glimpse_of(glimpse: Sign, whole: Sign) -> bool:
    part, text = squeezed(glimpse.text), squeezed(whole.text)
    other_number = any(word.isdigit() and word not in text for word in glimpse.text.split())
    if other_number or fuzz.partial_ratio(part, text) < SAME_TEXT:
        return False
    seen = min(glimpse.path, key=lambda seen: max(whole.path[0].time - seen.time, seen.time - whole.path[-1].time, 0))
    return seen.box.share_inside(whole.box_at(seen.time).padded(seen.box.height, seen.box.height / 2)) > 0.6
