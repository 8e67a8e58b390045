"""Questions on side, place, order, presence and size, settled by the tracks. A small model only guesses at these."""

import math
from collections.abc import Callable

from readreel.methods.tracked.expecting import NUMBER, TEXT
from readreel.methods.tracked.inquiry import Inquiry
from readreel.methods.tracked.locating import Place, by_words, locate
from readreel.methods.tracked.numbers import number_in
from readreel.methods.tracked.phrasing import DIRECTIONS, Form, is_writing, keywords
from readreel.records import Answer, Evidence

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
    shared = set(keywords(form.subject)) & set(keywords(form.reference))
    subject = locate(inquiry, form.subject)
    reference = (
        by_words(inquiry, " ".join(set(keywords(form.reference)) - shared)) if _is_thing(form.reference) else None
    )
    x, y = scenery.place(subject.box)
    if not reference or reference.box == subject.box:
        return (x, y), [subject]
    beside = reference.lines[0].track.box_at(subject.view.time)
    return (x - scenery.place(beside)[0], y - scenery.place(beside)[1]), [subject, reference]


def _is_thing(reference: str) -> bool:
    return bool(set(keywords(reference)) - {"road", "street", "highway", "car", "vehicle", "camera"})


def _colour(inquiry: Inquiry, form: Form) -> Answer | None:
    """Measured from the pixels of a line: one that holds the subject's words, or else the one that the subject is."""
    place, writing = by_words(inquiry, form.subject, share=1), is_writing(form.subject)
    if writing and not place:
        best = inquiry.candidates(f"What is {form.subject}?", TEXT)[0]
        place = best.quote and Place(best.view, None, best.quote.lines, 0.6)
    colours = inquiry.gallery.colours([place.view])[0].get(place.lines[0].box) if place else None
    return _answer(colours.ink if writing else colours.ground, place) if place and colours else None


def _order(inquiry: Inquiry, form: Form) -> Answer | None:
    places = locate(inquiry, form.subject), locate(inquiry, form.reference)
    first, second = map(_turn, places)
    return None if first == second else _verdict((first < second) == (form.word == "before"), *places)


def _turn(place: Place) -> tuple[float, float]:
    """A thing is passed when it goes out of sight. Lines of one sign come in order from the top."""
    return place.sign.end if place.sign else place.view.time, place.box.centre[1]


def _presence(inquiry: Inquiry, form: Form) -> Answer | None:
    if place := by_words(inquiry, form.subject, share=1):
        return _answer("yes", place)
    if not form.word or not keywords(form.subject):  # it may be a thing and not a text
        return None
    return Answer("no", ABSENCE, (locate(inquiry, form.question).evidence,))


def _comparison(inquiry: Inquiry, form: Form) -> Answer | None:
    subject, reference = (by_words(inquiry, phrase, share=1) for phrase in (form.subject, form.reference))
    if subject and reference and subject.sign is reference.sign and subject.box != reference.box:
        return _verdict((subject.box.centre[1] < reference.box.centre[1]) == bool(form.word), subject, reference)
    (one, seen), (other, also_seen) = _quantity(inquiry, form.subject), _quantity(inquiry, form.reference)
    if math.isnan(one + other):
        return None
    return Answer("yes" if (one > other if form.word else one < other) else "no", 0.6, (*seen, *also_seen))


def _quantity(inquiry: Inquiry, phrase: str) -> tuple[float, list[Evidence]]:
    """The number that the phrase is, or that the video gives for it."""
    if phrase.lstrip("$£€")[:1].isdigit():
        return number_in(phrase), []
    best = inquiry.candidates(f"What is {phrase}?", NUMBER)[0]
    return number_in(best.text) if best.quote else math.nan, [best.evidence]


def _verdict(holds: bool, *places: Place) -> Answer:
    return _answer("yes" if holds else "no", *places)


def _answer(text: str, *places: Place) -> Answer:
    return Answer(text, math.prod(place.sureness for place in places), tuple(place.evidence for place in places))


_RULES: dict[str, Callable[[Inquiry, Form], Answer | None]] = {
    "side": _side,
    "colour": _colour,
    "placement": _placement,
    "order": _order,
    "presence": _presence,
    "comparison": _comparison,
}
