"""Finding a phrase among a video's tracks and signs."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from typing import Any

from readreel.geometry import Box
from readreel.index.matching import Phrase, skeleton
from readreel.index.patterns import Pattern
from readreel.records import Scan, Sign, Track
from readreel.words import printable

_SECTION = "\f"


@dataclass(frozen=True)
class Hit:
    video: str
    text: str
    start: float
    end: float
    time: float
    box: Box
    score: float
    overlay: bool

    def to_json(self) -> dict[str, Any]:
        return vars(self) | {"box": list(self.box.pixels())}


@dataclass(frozen=True)
class Catalogue:
    """A scan as text: its warnings, then three sections with a line for each entry (skeleton, text, place).

    A search runs one pattern over the skeletons, and parses only the entries that it finds there.
    """

    text: str

    @classmethod
    def of(cls, scan: Scan) -> "Catalogue":
        items = [*scan.tracks, *(sign for sign in scan.signs if len(sign.tracks) > 1)]
        entries = [entry for item in items for entry in _entries(item)]
        skeletons, texts = (skeleton(text) for text, _ in entries), (printable(text) for text, _ in entries)
        sections = skeletons, texts, (json.dumps(place) for _, place in entries)
        return cls(_SECTION.join([json.dumps(scan.warnings), *map("\n".join, sections)]))

    @property
    def warnings(self) -> list[str]:
        return list(json.loads(self.text[: self.text.index(_SECTION)]))


def _entries(item: Track) -> Iterator[tuple[str, list[Any]]]:
    ids = list(item.tracks) if isinstance(item, Sign) else [item.id]
    states = [(item.text, item.start, item.end, item.time, item.box)]
    if item.changes:
        spans = pairwise([*(change.time for change in item.changes), item.end])
        states = [(c.text, *span, c.time, item.box_at(c.time)) for c, span in zip(item.changes, spans, strict=True)]
    for text, *times, box in states:
        yield text, [[round(time, 3) for time in times], box.pixels(), round(item.confidence, 3), item.overlay, ids]


class Query:
    def __init__(self, query: str, regex: bool = False, overlays: bool = False) -> None:
        self._overlays = overlays
        if regex:
            self._phrase, self._score = None, cache(Pattern(query).score)
        else:
            self._phrase = Phrase(query)
            self._score = cache(self._phrase.score)

    def hits(self, catalogue: Catalogue, video: str) -> Iterator[Hit]:
        """A sign is a hit only where the phrase spans its lines."""
        _, skeletons, all_texts, all_places = catalogue.text.split(_SECTION)
        texts, places = all_texts.split("\n"), all_places.split("\n")
        matched: dict[int, float] = {}
        for row in _likely_rows(self._phrase, skeletons) if self._phrase else range(len(texts)):
            if texts[row] and (likeness := self._score(texts[row])):
                (start, end, time), box, confidence, overlay, ids = json.loads(places[row])
                if len(ids) == 1:
                    matched[ids[0]] = likeness
                elif any(matched.get(track, 0) >= likeness for track in ids):
                    continue
                if self._overlays or not overlay:
                    score = round(likeness * (0.9 + 0.1 * confidence), 3)
                    yield Hit(video, texts[row], start, end, time, Box(*box), score, overlay)


def _likely_rows(phrase: Phrase, skeletons: str) -> Iterator[int]:
    row, position, tried, rows = 0, 0, -1, skeletons.split("\n")
    for match in phrase.clue.finditer(skeletons):
        row, position = row + skeletons.count("\n", position, match.start()), match.start()
        if row != tried and phrase.may_be_in(rows[tried := row]):
            yield row
