"""The events that need no model: new text, words, and a changing value."""

import logging
from collections.abc import Iterator, Sequence
from functools import lru_cache

from rapidfuzz import fuzz

from readreel.errors import UsageError
from readreel.live.event import Finding
from readreel.live.presence import Presence, Present, place_of, ready, text_of
from readreel.queries.fields import Field, fields_of
from readreel.queries.naming import FITS, scores
from readreel.queries.phrase import LONGEST_QUERY, Phrase
from readreel.queries.series import LONGEST_NAME
from readreel.scan.cutouts import CERTAIN
from readreel.scan.trails import LEGIBLE
from readreel.words import numbers, squeezed, words

log = logging.getLogger(__name__)

REWORDED = 85  # likeness out of 100, under which a line that keeps its place says something new
SHORT = 4  # characters: fewer are too often found by chance in an unclear line
SIGN_LINES = 4  # more are a page, of which a match quotes only its own lines
KEEPS_ITS_NAME = 0.8  # of a value's best fit so far: lower lets a neighbour stand in while it is hidden
SAME_PLACE = 0.1  # added to the fit of the value that was followed so far
PATIENCE = 15.0  # seconds without a value before a warning


def new_text(present: Present) -> Iterator[Finding]:
    for _, lines in present.signs:
        if settled := ready([line for line in lines if _is_news(line)]):
            for line in settled:
                line.marks["text"] = line.text
            yield Finding("text", text_of(settled), *place_of(settled))


def _is_news(line: Presence) -> bool:
    if (told := line.marks.get("text")) is None:
        return True
    if not line.is_fixed or line.is_ticking or squeezed(line.text) in squeezed(told):
        return False
    return numbers(told) != numbers(line.text) or fuzz.ratio(squeezed(told), squeezed(line.text)) < REWORDED


class Words:
    """They match as in a search. The very words are reported at first sight, and a near miss once it has settled."""

    def __init__(self, wanted: str) -> None:
        if len(wanted) > LONGEST_QUERY or not words(wanted):
            raise UsageError(f"the words to watch for need a letter or a digit, and at most {LONGEST_QUERY} characters")
        self._wanted, self._score = wanted, lru_cache(1024)(Phrase(wanted).score)

    def __call__(self, present: Present) -> Iterator[Finding]:
        for _, lines in present.signs:
            alone = [[line] for line in lines if self._is_in([line])]
            for line in lines:
                if line.ticks and [line] not in alone and not self._is_in(lines):
                    line.marks.pop(self, None)  # a counter may come to it again
            across = [self._bearing(lines)] if not alone and len(lines) > 1 and self._is_in(lines) else []
            for matched in (*alone, *across):
                yield from self._once(matched, lines if len(lines) <= SIGN_LINES else matched)
        for line in present.lines if len(squeezed(self._wanted)) >= SHORT else ():
            if line.track.id is None and line.track.confidence > LEGIBLE and self._is_in([line]):
                yield from self._once([line], [line])

    def _is_in(self, lines: Sequence[Presence]) -> bool:
        score = self._score(text_of(lines))
        return score == 1 or (score > 0 and all(line.is_settled for line in lines))

    def _bearing(self, lines: Sequence[Presence]) -> Sequence[Presence]:
        """The fewest lines in a row that hold the words."""
        spans = (lines[at : at + size] for size in range(2, SIGN_LINES + 1) for at in range(len(lines)))
        return next(filter(self._is_in, spans), lines)

    def _once(self, matched: Sequence[Presence], quoted: Sequence[Presence]) -> Iterator[Finding]:
        is_new = not all(self in line.marks for line in matched)
        for line in matched:
            line.marks[self] = line.text
        if is_new:
            yield Finding("match", text_of(quoted), *place_of(quoted), {"for": self._wanted})


class Meter:
    """The number that a name in plain words fits best, whenever it changes."""

    def __init__(self, name: str) -> None:
        if len(name) > LONGEST_NAME or not words(name):
            raise UsageError(f'a value needs a name such as "speed", of at most {LONGEST_NAME} characters')
        self._name, self._best, self._warned = name, FITS, False
        self._latest: Finding | None = None

    def __call__(self, present: Present) -> Iterator[Finding]:
        lines = {id(line.track): line for line in present.lines if line.in_sight}
        if field := self._chosen([f for f in fields_of(present.timeline) if id(f.showings[-1].track) in lines]):
            showing = field.showings[-1]
            line, value = lines[id(showing.track)], Field([showing]).values[0]
            is_sure = line.is_settled or (line.track.confidence > CERTAIN and line.track.id is not None)
            if (is_sure or line.is_fixed) and not (self._latest and self._latest.text == value.text):
                details = {"series": self._name, "value": value.value, "unit": value.unit}
                self._latest = Finding("value", value.text, value.box, present.frame, details)
                yield self._latest
        elif not (self._latest or self._warned) and present.frame.time > PATIENCE:
            self._warned = True
            log.warning("No value is called %r so far: name it by the label or the unit beside it", self._name)

    def _chosen(self, fields: Sequence[Field]) -> Field | None:
        place = self._latest and self._latest.box
        fits = {
            field: fit + SAME_PLACE * bool(place and field.box.overlaps(place))
            for field, fit in zip(fields, scores(fields, self._name), strict=True)
            if fit >= max(FITS, KEEPS_ITS_NAME * self._best) or (fit >= FITS and place and field.box.iou(place) > 0.3)
        }
        best = max(fits, key=fits.__getitem__, default=None)
        self._best = max(self._best, fits[best] - SAME_PLACE) if best else self._best
        return best
