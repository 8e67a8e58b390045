"""Finding a phrase among a video's tracks and signs."""

import json
from collections.abc import Iterator
from functools import cache

from readreel.geometry import Box
from readreel.index.catalogue import SECTION, Catalogue
from readreel.queries.hits import Hit
from readreel.queries.phrase import Pattern, Phrase

DOUBTFUL, OVERLAY = 0.6, 0.9  # times the score, which puts them after what was surely read in the scene


class Search:
    """With `overlays`, watermarks and stamps rank as other text does."""

    def __init__(self, query: str, regex: bool = False, overlays: bool = False) -> None:
        self._overlays = overlays
        if regex:
            self._phrase, self._score = None, cache(Pattern(query).score)
        else:
            self._phrase = Phrase(query)
            self._score = cache(self._phrase.score)

    def hits(self, catalogue: Catalogue, video: str) -> Iterator[Hit]:
        """A sign is a hit only where the phrase spans its lines, and a rival only where its track is none."""
        _, skeletons, all_texts, all_places = catalogue.text.split(SECTION)
        texts, places = all_texts.split("\n"), all_places.split("\n")
        matched: dict[int, float] = {}
        for row in _likely_rows(self._phrase, skeletons) if self._phrase else range(len(texts)):
            if texts[row] and (likeness := self._score(texts[row])):
                (start, end, time), box, confidence, overlay, ids, doubt = json.loads(places[row])
                best = max(matched.get(track, 0) for track in ids)
                if (doubt == "rival" and best) or (len(ids) > 1 and (best >= likeness or (doubt and best))):
                    continue
                if len(ids) == 1:
                    matched[ids[0]] = likeness
                rank = (DOUBTFUL if doubt else 1) * (OVERLAY if overlay and not self._overlays else 1)
                score = round(likeness * (0.9 + 0.1 * confidence) * rank, 3)
                yield Hit(video, texts[row], start, end, time, Box(*box), score, overlay, doubt=doubt)


def _likely_rows(phrase: Phrase, skeletons: str) -> Iterator[int]:
    row, position, tried, rows = 0, 0, -1, skeletons.split("\n")
    for match in phrase.clue.finditer(skeletons):
        row, position = row + skeletons.count("\n", position, match.start()), match.start()
        if row != tried and phrase.may_be_in(rows[tried := row]):
            yield row
