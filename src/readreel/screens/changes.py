"""How one screen's text relates to another's: it is all still there, only its numbers differ, or it has scrolled."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from readreel.screens.pieces import Piece

DOUBTFUL = 0.9
SCRAP = 4  # characters
MOST_SLIPS = 3  # in a piece, and no more than one character in five
FEWEST_SCROLLED = 16  # letters that must have moved together
_NUMBER = re.compile(r"[-+]?\d+(?:[.,:]\d+)*")
_VALUE_GOES_ON = re.compile(r"[\dA-Z]{2}|\d[.,:]\d")
_NO_WORD_STARTS = re.compile(r"[^\W\u3040-\u9fff]{2}|[-+.,:]\d|.\s")  # between these two characters


class Scroll(NamedTuple):
    distance: float
    above: list[Piece]  # a title bar, which stayed
    gone: list[Piece]


class _Solid(NamedTuple):
    """Text without its spaces, and which of its characters the recogniser doubted."""

    text: str
    doubts: list[bool]

    @classmethod
    def of(cls, pieces: Sequence[Piece], skip: int = 0) -> "_Solid":
        read = (pair for piece in pieces for pair in zip(piece.reading.text, piece.reading.confidences, strict=True))
        doubts = [confidence < DOUBTFUL for letter, confidence in read if not letter.isspace()]
        return cls(_solid(pieces)[skip:], doubts[skip:])


def letters(pieces: Sequence[Piece]) -> int:
    return sum(len(piece.text) for piece in pieces)


def survives(piece: Piece, later: Sequence[Piece], rise: float = 0.0) -> bool:
    """Whether its text is still in its place, perhaps typed further, or misread where the recogniser had doubts."""
    there = _in_place_of(piece, later, rise)
    old, now = _Solid.of([piece]), _Solid.of(there)
    text = old.text.rstrip("|_")  # either may be a cursor
    if not text or text == now.text.rstrip("|_"):
        return True
    if _is_scrap(old.text):  # no reason for a new section, unless another has clearly taken its place
        doubted = any(old.doubts + now.doubts)
        if doubted or (len(old.text) == 1 and not _is_scrap(now.text.rstrip("|_"))):
            return True
    return any(_begins(_Solid.of(there, skip), old._replace(text=text)) for skip in _starts(piece, there))


def is_another_value(piece: Piece, later: Sequence[Piece]) -> bool:
    """Whether it ends in a number or a code that has grown, as "5" does into "50". A word that grows is being typed."""
    longer = (other for other in _in_place_of(piece, later) if other.box.x2 > piece.box.x2 + piece.box.height / 5)
    return any(_VALUE_GOES_ON.match(piece.text[-1] + other.text.partition(piece.text)[2]) for other in longer)


def _is_scrap(text: str) -> bool:
    return 0 < len(text) <= SCRAP and not any(map(str.isalnum, text))


def _starts(piece: Piece, there: Sequence[Piece]) -> Iterator[int]:
    """How many characters of `there` may lie to the left of the piece, since a row can be read with a prompt or not."""
    if not there:
        return
    first, height = there[0], piece.box.height
    if (indent := piece.box.x1 - first.box.x1) <= height / 2:
        yield 0
    if indent > height / 4:
        slack = height / 2 + indent / 4  # letters differ in width
        for at in range(1, len(first.text) + 1):
            is_near = abs(first.box.width * at / len(first.text) - indent) <= slack
            if is_near and not _NO_WORD_STARTS.fullmatch(first.text[at - 1 : at + 1]):
                yield len("".join(first.text[:at].split()))


def _begins(now: _Solid, old: _Solid) -> bool:
    """Whether `now` starts with `old`, but for a few slips in doubtful characters. A number is never a slip."""
    if now.text.startswith(old.text):
        return True
    most = min(MOST_SLIPS, len(old.text) // 5) if any(old.doubts + now.doubts) else 0
    for length in range(len(old.text) - most, len(old.text) + most + 1):
        slips = Levenshtein.editops(old.text, start := now.text[:length])
        if len(slips) <= most and set(_NUMBER.findall(old.text)) <= set(_NUMBER.findall(start)):
            # A character that one reading lacks has no confidence there, so its neighbours speak for it.
            near = (
                old.doubts[max(0, slip.src_pos - (slip.tag == "insert")) : slip.src_pos + 1]
                + now.doubts[max(0, slip.dest_pos - (slip.tag == "delete")) : slip.dest_pos + 1]
                for slip in slips
            )
            if all(map(any, near)):
                return True
    return False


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
    return "".join(word for piece in pieces for word in piece.text.split())
