"""Questions on side, place, order, presence and size, settled by the tracks. A small model only guesses at these."""

import math
import re
from collections.abc import Callable
from dataclasses import replace

from readreel.answer import Answer, Evidence
from readreel.errors import UsageError
from readreel.methods.tracked.candidates import Candidate
from readreel.methods.tracked.confidence import confidence
from readreel.methods.tracked.expectation import A_NUMBER, TEXT, Expectation, expected_of
from readreel.methods.tracked.forms import COMPARATIVES, Form
from readreel.methods.tracked.inquiry import Inquiry
from readreel.methods.tracked.places import Place, by_words, locate
from readreel.numerals import number_in
from readreel.queries.hits import Hit
from readreel.queries.search import Search
from readreel.views.clues import Clues
from readreel.views.english import COLOURS, DIRECTIONS, keywords
from readreel.words import squeezed, words

_SETTING = {"road", "street", "highway", "car", "vehicle", "camera"}
ABSENCE = 0.7  # about how often the spotter reads a text that is there
THE_VERY_WORDS = 0.85  # a search's score: a slip is allowed only in a long word


def settled(inquiry: Inquiry, form: Form) -> Answer | None:
    """None if the tracks cannot tell."""
    return _RULES[form.kind](inquiry, form)


def _side(inquiry: Inquiry, form: Form) -> Answer | None:
    (across, _), places = _offset(inquiry, form)
    return _answer("left" if across < 0 else "right", *places)


def _placement(inquiry: Inquiry, form: Form) -> Answer | None:
    offset, places = _offset(inquiry, form)
    return _verdict(sum(a * b for a, b in zip(offset, DIRECTIONS[form.word], strict=True)) > 0, *places)


def _offset(inquiry: Inquiry, form: Form) -> tuple[tuple[float, float], list[Place]]:
    """From the reference to the subject. A reference with no words of its own, such as the road, is the middle."""
    scenery = inquiry.survey.scenery
    own = [word for word in keywords(form.reference) if word not in keywords(form.subject) and word not in _SETTING]
    subject = locate(inquiry, form.subject)
    reference = by_words(inquiry, " ".join(own))
    x, y = scenery.place(subject.box)
    if not reference or reference.box == subject.box:
        return (x, y), [subject]
    beside = reference.lines[0].track.box_at(subject.view.time)
    return (x - scenery.place(beside)[0], y - scenery.place(beside)[1]), [subject, reference]


def _colour(inquiry: Inquiry, form: Form) -> Answer | None:
    """Measured from the pixels of a line: one that holds the subject's words, or else the one that the subject is."""
    place = by_words(inquiry, form.subject, share=1)
    if form.is_writing and not place:
        best, sureness = _asked(inquiry, f"What is {form.subject}?", TEXT)
        place = best.quote and Place(best.view, None, best.quote.lines, sureness)
    colours = inquiry.gallery.colours([place.view])[0].get(place.lines[0].box) if place else None
    return _answer(colours.ink if form.is_writing else colours.ground, place) if place and colours else None


def _order(inquiry: Inquiry, form: Form) -> Answer | None:
    one, other = locate(inquiry, form.subject), locate(inquiry, form.reference)
    if (lead := _lead(one, other, form)) == 0:
        return None
    return _verdict((lead > 0) == (form.word in ("before", "earlier")), one, other)


def _sooner(inquiry: Inquiry, form: Form) -> Answer | None:
    places = {option: locate(inquiry, option) for option in [*form.subject.split(", "), form.reference]}
    way = 1 if form.word == "first" else -1
    for option, place in places.items():
        others = [other for name, other in places.items() if name != option]
        if others and all(way * _lead(place, other, form) > 0 for other in others):
            return _answer(option, place, *others)
    return None


def _lead(one: Place, other: Place, form: Form) -> float:
    """Above 0 if `one` comes first. A thing is passed when it goes out of sight, and a sign is read in its order."""
    appearing = re.search(r"\b(?:appears?|see|seen|shown)\b", form.question.lower())
    first, second = ((p.sign.start if appearing else p.sign.end) if p.sign else p.view.time for p in (one, other))
    across, down = (theirs - mine for mine, theirs in zip(one.box.centre, other.box.centre, strict=True))
    return second - first or (down if abs(down) > one.box.height / 2 else across)


def _comparison(inquiry: Inquiry, form: Form) -> Answer | None:
    """Of places, if "above" or "below" stands between two texts; otherwise of numbers."""
    more = COMPARATIVES[form.word]
    subject, reference = (by_words(inquiry, phrase, share=1) for phrase in (form.subject, form.reference))
    spatial = not form.word.endswith("than") and not _is_number(form.reference)
    if spatial and subject and reference and subject.box != reference.box:
        (_, down), places = _offset(inquiry, form)
        return _verdict(down * more < 0, *places)
    return _of_numbers(inquiry, form, lambda one, other: (one - other) * more > 0)


def _value(inquiry: Inquiry, form: Form) -> Answer | None:
    """A small model agrees to whatever is put to it, so it is asked for the value, and that is compared."""
    if form.reference not in COLOURS:
        return _of_numbers(inquiry, form, lambda one, other: one == other)
    if not (seen := _colour(inquiry, form)):
        best, sureness = _asked(inquiry, question := f"What colour is {form.subject}?", expected_of(question))
        seen = Answer(best.text, sureness, (best.evidence,))
    return replace(seen, best_guess="yes" if form.reference in words(seen.best_guess) else "no")


def _of_numbers(inquiry: Inquiry, form: Form, holds: Callable[[float, float], bool]) -> Answer | None:
    numbers, places = [], []
    for phrase in (form.subject, form.reference):
        if _is_number(phrase):
            numbers.append(number_in(phrase))
            continue
        best, sureness = _asked(inquiry, f"What is {phrase}?", A_NUMBER)
        if not best.quote or math.isnan(number_in(best.text)):
            return None
        numbers.append(number_in(best.text))
        places.append(Place(best.view, None, best.quote.lines, sureness))
    return _verdict(holds(*numbers), *places) if places else None


def _asked(inquiry: Inquiry, question: str, expected: Expectation) -> tuple[Candidate, float]:
    """The best reply to a question of our own, and its confidence."""
    best = inquiry.candidates(question, expected)[0]
    return best, confidence(inquiry, question, best, expected.written)


def _is_number(phrase: str) -> bool:
    return phrase.lstrip("$£€-")[:1].isdigit()


def _verdict(holds: bool, *places: Place) -> Answer:
    return _answer("yes" if holds else "no", *places)


def _answer(text: str, *places: Place) -> Answer:
    return Answer(text, min(place.sureness for place in places), tuple(place.evidence for place in places))


def _presence(inquiry: Inquiry, form: Form) -> Answer | None:
    """None if the subject may be a thing and not a text, or may be there in other words."""
    if form.is_description or not (form.word or form.is_literal):
        return None
    hits = _hits(inquiry, form.subject)
    named = by_words(inquiry, form.reference, share=1)
    if named and named.sign:
        sign = named.sign
        hits = [hit for hit in hits if sign.start <= hit.time <= sign.end and hit.box.overlaps(sign.box_at(hit.time))]
    if hits:
        return Answer("yes", 0.95 * hits[0].score, (Evidence(hits[0].time, hits[0].box, hits[0].text),))
    partly_there = Clues(inquiry.survey, form.subject).overlaps().any()
    if not form.word or (partly_there and not form.is_literal):
        return None
    return Answer("no", ABSENCE, ((named or locate(inquiry, form.question)).evidence,))


def _hits(inquiry: Inquiry, phrase: str) -> list[Hit]:
    try:
        found = Search(phrase, overlays=True).hits(inquiry.survey.catalogue, "")
    except UsageError:  # it has no letters, or too many to be on a sign
        return []
    close = (hit for hit in found if hit.score >= THE_VERY_WORDS or squeezed(phrase) in squeezed(hit.text))
    return sorted(close, key=lambda hit: -hit.score)


_RULES: dict[str, Callable[[Inquiry, Form], Answer | None]] = {
    "side": _side,
    "colour": _colour,
    "placement": _placement,
    "order": _order,
    "sooner": _sooner,
    "value": _value,
    "presence": _presence,
    "comparison": _comparison,
}
