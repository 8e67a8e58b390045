"""How one screen's text relates to another's: it is all still there, only its numbers differ, or it has scrolled."""

import heapq
import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby, pairwise
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein, Prefix

from readreel.geometry import Box
from readreel.numerals import NUMBER, shape
from readreel.scan.screens.pieces import DOUBTFUL, Piece

LEGIBLE = 0.93  # a piece's mean confidence: clean print has over 0.97
SCRAP = 4  # characters
MOST_SLIPS = 3  # in a piece, and no more than one character in five
FEWEST_SCROLLED = 16  # letters that must have moved together
_VALUE_GOES_ON = re.compile(r"[\dA-Z]{2}|\d[.,:]\d")
_NO_WORD_STARTS = re.compile(r"[^\W\u3040-\u9fff]{2}|[-+.,:]\d|.\s")  # between these two characters

Clue = tuple[str, ...]  # at least one of these texts is there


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


class _Page:
    """Pieces from top to bottom, so that a search looks only at the rows nearby."""

    def __init__(self, pieces: Sequence[Piece]) -> None:
        self._pieces, self._tallest = pieces, max((piece.box.height for piece in pieces), default=0)
        self._order = sorted(range(len(pieces)), key=lambda at: pieces[at].box.centre[1])
        self._levels = [pieces[at].box.centre[1] for at in self._order]

    def keeps(self, piece: Piece, rise: float = 0.0) -> bool:
        first = bisect_left(self._levels, piece.box.y1 - rise - self._tallest / 2)
        last = bisect_right(self._levels, piece.box.y2 - rise + self._tallest / 2)
        return survives(piece, [self._pieces[at] for at in sorted(self._order[first:last])], rise)

    def rises_of(self, old: Piece) -> Iterator[int]:
        """The moves that would bring it to one of these pieces, shortest first."""
        for at in reversed(range(bisect_right(self._levels, old.box.y1 + self._tallest / 2))):
            new = self._pieces[self._order[at]].box
            if abs(old.box.x1 - new.x1) < old.box.height / 2 < old.box.y1 - new.y1:
                yield round(old.box.centre[1] - new.centre[1])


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


def clues_to(piece: Piece, slips: bool) -> list[Clue]:
    """What `rows_of` a screen must hold if the piece `survives` there. Of n + 1 parts, n slips leave one whole."""
    if _is_scrap(solid := _solid([piece])) or not (text := solid.rstrip("|_")):
        return []
    parts = 1 + _most_slips(text) * slips
    cuts = pairwise(len(text) * part // parts for part in range(parts + 1))
    return [*((number,) for number in NUMBER.findall(text)), tuple(text[start:end] for start, end in cuts)]


def rows_of(pieces: Sequence[Piece]) -> set[str]:
    """The text at each level, without its spaces."""
    across = sorted(pieces, key=lambda piece: piece.box.x1)
    levels = {piece.box.y1 for piece in pieces}
    return {_solid([piece for piece in across if piece.box.y1 <= level < piece.box.y2]) for level in levels}


def has_doubts(pieces: Sequence[Piece]) -> bool:
    return any(_Solid.of(pieces).doubts)


def _most_slips(text: str) -> int:
    return min(MOST_SLIPS, len(text) // 5)


def is_another_value(piece: Piece, later: Sequence[Piece]) -> bool:
    """Whether it ends in a number or a code that has grown, as "5" does into "50". A word that grows is being typed."""
    longer = (other for other in _in_place_of(piece, later) if other.box.x2 > piece.box.x2 + piece.box.height / 5)
    return any(_VALUE_GOES_ON.match(piece.text[-1] + other.text.partition(piece.text)[2]) for other in longer)


def is_typed_on(piece: Piece, later: Sequence[Piece]) -> bool:
    old, now = _solid([piece]), _solid(_in_place_of(piece, later))
    return len(now) > len(old) and now.startswith(old)


def starts_alike(row: Sequence[Piece], later: Sequence[Piece]) -> bool:
    """Whether over half of the row's text still starts it."""
    row = sorted(row, key=lambda piece: piece.box.x1)
    old, now = _solid(row), _solid(_in_place_of(replace(row[0], box=Box.around(p.box for p in row)), later))
    return 2 * Prefix.similarity(old, now) > len(old)


def is_misread(piece: Piece, later: Sequence[Piece]) -> bool:
    """Whether it or what is now in its place is barely legible, as handwriting is. A number is never a slip."""
    there = _in_place_of(piece, later)
    barely = any(each.reading.confidence < LEGIBLE for each in (piece, *there))
    return barely and set(NUMBER.findall(piece.text)) <= set(NUMBER.findall(_solid(there)))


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
    most = _most_slips(old.text) if any(old.doubts + now.doubts) else 0
    for length in range(len(old.text) - most, len(old.text) + most + 1):
        slips = Levenshtein.editops(old.text, start := now.text[:length])
        if len(slips) <= most and set(NUMBER.findall(old.text)) <= set(NUMBER.findall(start)):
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
    shapes = ((shape(_solid([piece])), shape(_solid(_in_place_of(piece, after)))) for piece in lost)
    kept = sum(len(piece.text) for piece, (old, new) in zip(lost, shapes, strict=True) if old in new)
    return bool(kept) and letters(lost) - kept <= 0.1 * letters(before)


def scroll_between(before: Sequence[Piece], after: Sequence[Piece]) -> Scroll | None:
    """The upward move that explains the most text, if it explains nearly all that should still be in sight."""
    page = _Page(after)
    rise, moved = _best_rise(before, after, page)
    if not moved:
        return None
    others = _without(before, moved)
    top = min((piece.box.y1 for piece in moved if len(piece.text) > SCRAP), default=0)  # a scrap survives any move
    higher = [piece for piece in others if piece.box.centre[1] < top]
    first_gone = min((piece.box.y1 for piece in higher if not page.keeps(piece)), default=top)
    above = [piece for piece in higher if piece.box.centre[1] < min(first_gone, top - rise)]
    ceiling = min(piece.box.y1 for piece in after if not any(_in_place_of(fixed, [piece]) for fixed in above))
    gone = [piece for piece in _without(higher, above) if piece.box.centre[1] - rise < ceiling]
    lost = [piece for piece in _without(others, gone) if not page.keeps(piece)]
    return Scroll(rise, above, gone) if letters(moved) >= max(FEWEST_SCROLLED, 4 * letters(lost)) else None


def _best_rise(before: Sequence[Piece], after: Sequence[Piece], page: _Page) -> tuple[int, list[Piece]]:
    """The shortest of the moves that keep the most text, and what it keeps."""
    by_text = defaultdict(list)
    for piece in after:
        by_text[piece.text].append(piece)
    twins = {text: _Page(pieces) for text, pieces in by_text.items()}
    top = min((piece.box.y1 for piece in after), default=0)
    best: tuple[int, list[Piece]] = 0, []
    for rise, _ in groupby(heapq.merge(*(twins[old.text].rises_of(old) for old in before if old.text in twins))):
        in_sight = [piece for piece in before if piece.box.y2 - rise > top or survives(piece, [])]
        if letters(in_sight) <= letters(best[1]):  # and a longer move leaves still less
            break
        moved = [piece for piece in in_sight if page.keeps(piece, rise)]
        if letters(moved) > letters(best[1]):
            best = rise, moved
    return best


def _without(pieces: Sequence[Piece], others: Sequence[Piece]) -> list[Piece]:
    unwanted = set(map(id, others))
    return [piece for piece in pieces if id(piece) not in unwanted]


def _in_place_of(piece: Piece, others: Sequence[Piece], rise: float = 0.0) -> list[Piece]:
    middle = piece.box.padded(0, -0.4 * piece.box.height).shifted(0, -rise)
    return sorted((other for other in others if other.box.overlaps(middle)), key=lambda other: other.box.x1)


def _solid(pieces: Sequence[Piece]) -> str:
    return "".join(word for piece in pieces for word in piece.text.split())
