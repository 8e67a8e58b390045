"""How one screen's text relates to another's: it is all still there, only its numbers differ, or it has scrolled."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from rapidfuzz import fuzz

from readreel.screens.pieces import Piece

DOUBTFUL = 0.9
SCRAP = 4  # characters
FEWEST_SCROLLED = 16  # letters that must have moved together
_NUMBER = re.compile(r"[-+]?\d+(?:[.,:]\d+)*")


class Scroll(NamedTuple):
    distance: float
    above: list[Piece]  # a title bar, which stayed
    gone: list[Piece]


def letters(pieces: Sequence[Piece]) -> int:
    return sum(len(piece.text) for piece in pieces)


def survives(piece: Piece, later: Sequence[Piece], rise: float = 0.0) -> bool:
    """Whether its text is still in its place, perhaps typed further, or misread where the recogniser had doubts."""
    there = _in_place_of(piece, later, rise)
    text, now = _solid([piece]), _solid(there)
    if text.rstrip("|_") in now:  # either may be a cursor
        return True
    doubted = any(min(each.reading.confidences) < DOUBTFUL for each in (piece, *there))
    if len(text) <= SCRAP and not text.isalnum() and (doubted or len(text) == 1):
        return True  # a scrap of punctuation is no reason for a new section
    if not doubted or len(now) < 0.8 * len(text) or any(number not in now for number in _NUMBER.findall(text)):
        return False
    return fuzz.partial_ratio(text, now) >= 100 * (1 - min(0.2, 3 / len(text)))


def only_numbers_differ(before: Sequence[Piece], after: Sequence[Piece]) -> bool:
    lost = [piece for piece in before if not survives(piece, after)]
    shapes = (
        (_NUMBER.sub("0", _solid([piece])), _NUMBER.sub("0", _solid(_in_place_of(piece, after)))) for piece in lost
    )
    kept = sum(len(piece.text) for piece, (old, new) in zip(lost, shapes, strict=True) if old in new)
    return bool(kept) and letters(lost) - kept <= 0.1 * letters(before)


def scroll_between(before: Sequence[Piece], after: Sequence[Piece]) -> Scroll | None:
    """The upward move that explains the most text, if it explains nearly all that should still be in sight."""
    rises = {
        round(old.box.centre[1] - new.box.centre[1])
        for old in before
        for new in after
        if old.text == new.text and abs(old.box.x1 - new.box.x1) < old.box.height / 2 < old.box.y1 - new.box.y1
    }
    explained = {rise: [piece for piece in before if survives(piece, after, rise)] for rise in sorted(rises)}
    if not explained:
        return None
    rise, moved = max(explained.items(), key=lambda item: letters(item[1]))
    others = [piece for piece in before if piece not in moved]
    top = min((piece.box.y1 for piece in moved if len(piece.text) > SCRAP), default=0)  # a scrap survives any move
    higher = [piece for piece in others if piece.box.centre[1] < top]
    first_gone = min((piece.box.y1 for piece in higher if not survives(piece, after)), default=top)
    above = [piece for piece in higher if piece.box.centre[1] < min(first_gone, top - rise)]
    ceiling = min(piece.box.y1 for piece in after if not any(_in_place_of(fixed, [piece]) for fixed in above))
    gone = [piece for piece in higher if piece not in above and piece.box.centre[1] - rise < ceiling]
    lost = [piece for piece in others if piece not in gone and not survives(piece, after)]
    return Scroll(rise, above, gone) if letters(moved) >= max(FEWEST_SCROLLED, 4 * letters(lost)) else None


def _in_place_of(piece: Piece, others: Sequence[Piece], rise: float = 0.0) -> list[Piece]:
    middle = piece.box.padded(0, -0.4 * piece.box.height).shifted(0, -rise)
    return sorted((other for other in others if other.box.overlaps(middle)), key=lambda other: other.box.x1)


def _solid(pieces: Sequence[Piece]) -> str:
    return "".join(piece.text for piece in pieces).replace(" ", "")
