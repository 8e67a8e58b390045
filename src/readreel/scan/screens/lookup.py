"""Finding, among many slides, the few that may hold another or be held by it."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from readreel.scan.screens.changes import Clue, clues_to, has_doubts, rows_of
from readreel.scan.screens.pieces import Piece

KEY = 4  # the last characters of a text, under which it is filed


class Wording:
    """What a slide says, and what another must say if all of this one is to survive in it."""

    def __init__(self, pieces: Sequence[Piece]) -> None:
        self.text, self.doubted = "\n".join(rows_of(pieces)), has_doubts(pieces)
        self.keys = {self.text[at : at + size] for at in range(len(self.text) + 1) for size in range(KEY + 1)}
        self.exact = [clue for piece in pieces for clue in clues_to(piece, slips=False)]
        self.loose = [clue for piece in pieces for clue in clues_to(piece, slips=True)]

    def may_be_in(self, other: "Wording") -> bool:
        clues = self.loose if self.doubted or other.doubted else self.exact
        return all(any(text in other.text for text in clue) for clue in clues)


class Lookup:
    """Slides by number. Each is looked up, and is found, by its rarest clue."""

    def __init__(self) -> None:
        self._slides: dict[int, Wording] = {}
        self._having: dict[str, list[int]] = defaultdict(list)
        self._needing: dict[str, list[int]] = defaultdict(list)

    def put(self, number: int, slide: Wording) -> None:
        self._slides[number] = slide
        for text in self._rarest(slide):
            self._needing[text[-KEY:]].append(number)
        while slide.keys:  # they are most of its size, and are not needed again
            self._having[slide.keys.pop()].append(number)

    def like(self, slide: Wording) -> Iterator[int]:
        holding = {number for text in self._rarest(slide) for number in self._having.get(text[-KEY:], ())}
        held = {number for key in slide.keys for number in self._needing.get(key, ())}
        yield from (number for number in holding if slide.may_be_in(self._slides[number]))
        yield from (number for number in held if self._slides[number].may_be_in(slide))

    def _rarest(self, slide: Wording) -> Clue:
        def cost(clue: Clue) -> tuple[int, int]:
            return sum(len(self._having.get(text[-KEY:], ())) for text in clue), -min(map(len, clue))

        return min(slide.loose, key=cost, default=("",))
