"""Questions on side, place, order, presence and size, settled by the tracks. A small model only guesses at these."""

import math
from collections.abc import Callable
from dataclasses import replace

from readreel.methods.tracked.confidence import DECLINE_BELOW
from readreel.methods.tracked.expecting import NUMBER, TEXT, expected_of
from readreel.methods.tracked.inquiry import Inquiry
from readreel.methods.tracked.locating import Place, by_words, locate
from readreel.methods.tracked.numbers import number_in
from readreel.methods.tracked.phrasing import (
    COLOURS,
    COMPARATIVES,
    DIRECTIONS,
    Form,
    is_paraphrase,
    is_writing,
    keywords,
)
from readreel.records import Answer, Evidence
from readreel.words import words

_SETTING = {"road", "street", "highway", "car", "vehicle", "camera"}
MODEL_READ = 0.6  # about how often an answer that rests on a reply to a question of our own is right
ABSENCE = 0.7  # about how often the spotter reads a text that is there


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
    place, writing = by_words(inquiry, form.subject, share=1), is_writing(form.subject)
    if writing and not place:
        best = inquiry.candidates(f"What is {form.subject}?", TEXT)[0]
        place = best.quote and Place(best.view, None, best.quote.lines, MODEL_READ)
    colours = inquiry.gallery.colours([place.view])[0].get(place.lines[0].box) if place else None
    return _answer(colours.ink if writing else colours.ground, place) if place and colours else None


def _order(inquiry: Inquiry, form: Form) -> Answer | None:
    """Both "is A before B" and "which is first, A or B"."""
    places = locate(inquiry, form.subject), locate(inquiry, form.reference)
    first, second = map(_turn, places)
    if first == second:
        return None
    holds = (first < second) == (form.word in ("before", "earlier", "first"))
    if form.kind == "order":
        return _verdict(holds, *places)
    return _answer(form.subject, *places) if holds else _answer(form.reference, *reversed(places))


def _turn(place: Place) -> tuple[float, float]:
    """A thing is passed when it goes out of sight. Lines of one sign come in order from the top."""
    return place.sign.end if place.sign else place.view.time, place.box.centre[1]


def _presence(inquiry: Inquiry, form: Form) -> Answer | None:
    if place := by_words(inquiry, form.subject, share=1):
        return _answer("yes", place)
    if not form.word or not keywords(form.subject) or is_paraphrase(form.subject):  # it may be there in other words
        return None
    return Answer("no", ABSENCE, (locate(inquiry, form.question).evidence,))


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
        best = inquiry.candidates(question := f"What colour is {form.subject}?", expected_of(question))[0]
        seen = Answer(best.text, MODEL_READ, (best.evidence,))
    return replace(seen, best_guess="yes" if form.reference in words(seen.best_guess) else "no")


def _of_numbers(inquiry: Inquiry, form: Form, holds: Callable[[float, float], bool]) -> Answer | None:
    (one, seen), (other, also_seen) = _quantity(inquiry, form.subject), _quantity(inquiry, form.reference)
    if math.isnan(one + other) or not (seen or also_seen):
        return None
    return Answer("yes" if holds(one, other) else "no", MODEL_READ, (*seen, *also_seen))


def _is_number(phrase: str) -> bool:
    return phrase.lstrip("$£€")[:1].isdigit()


def _quantity(inquiry: Inquiry, phrase: str) -> tuple[float, list[Evidence]]:
    """The number that the phrase is, or that the video gives for it."""
    if _is_number(phrase):
        return number_in(phrase), []
    best = inquiry.candidates(f"What is {phrase}?", NUMBER)[0]
    return number_in(best.text) if best.quote else math.nan, [best.evidence]


def _verdict(holds: bool, *places: Place) -> Answer:
    return _answer("yes" if holds else "no", *places)


def _answer(text: str, *places: Place) -> Answer:
    sureness = math.prod(place.sureness for place in places)
    return Answer(text, sureness, tuple(place.evidence for place in places), declined=sureness < DECLINE_BELOW)


_RULES: dict[str, Callable[[Inquiry, Form], Answer | None]] = {
    "side": _side,
    "colour": _colour,
    "placement": _placement,
    "order": _order,
    "sooner": _order,
    "value": _value,
    "presence": _presence,
    "comparison": _comparison,
}
