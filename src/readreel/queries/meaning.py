"""Finding texts that say a query in other words."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from readreel.models.embedder import Embedder
from readreel.queries.hits import Hit
from readreel.queries.inscriptions import inscriptions
from readreel.queries.phrase import Phrase
from readreel.timeline import Timeline
from readreel.words import is_number, numbers, printable, words

NEAR = 0.51  # a cosine: at less, more synonyms are found, with words that only share their topic
SHORTEST = 3  # letters: the vector of anything shorter is noise


@dataclass(frozen=True)
class Akin(Hit):
    """Its `score` is how near it is in meaning, which cannot be compared with that of the very words."""

    def to_json(self) -> dict[str, Any]:
        return super().to_json() | {"by_meaning": True}


class Meaning:
    """Leaves out what holds the query itself, which a search finds, and what lacks one of its numbers."""

    def __init__(self, query: str, embedder: Embedder) -> None:
        self._phrase, self._numbers, self._embedder = Phrase(query), set(numbers(query)), embedder
        wording = _parts(query)[:1]
        self._vector = embedder.stored_vectors(wording)[0] if wording else None

    def hits(self, timeline: Timeline) -> Iterator[Akin]:
        sure = [(each, _parts(each.text)) for each in inscriptions(timeline) if not each.unclear]
        texts = sorted({part for _, parts in sure for part in parts})
        if self._vector is None or not texts:
            return
        nearness = dict(zip(texts, (self._embedder.stored_vectors(texts) @ self._vector).tolist(), strict=True))
        for each, parts in sure:
            best, text = max(map(nearness.__getitem__, parts), default=0.0), printable(each.text)
            if best >= NEAR and self._numbers.issubset(numbers(text)) and not self._phrase.score(text):
                start, end, time = (round(time, 3) for time in (each.start, each.end, each.time))
                yield Akin(timeline.video, text, start, end, time, each.box, round(best, 3), each.source.overlay)


def _parts(text: str) -> list[str]:
    """The whole, and then each line and word, since "24 hour pharmacy, open late" as a whole is far from "chemist"."""
    lines = [[word for word in words(line) if not is_number(word)] for line in text.splitlines()]
    each = [word for line in lines for word in line]
    return [part for part in dict.fromkeys([" ".join(each), *map(" ".join, lines), *each]) if len(part) >= SHORTEST]
