"""Candidates from the timeline's numbers: the first, last, highest or lowest of a series, or its value at a moment."""

import re
from collections.abc import Iterator, Sequence

from readreel.answer import Evidence
from readreel.methods.tracked.per_view.candidates import Candidate, derived
from readreel.methods.tracked.per_view.expectation import NUMERIC
from readreel.methods.tracked.per_view.inquiry import Inquiry
from readreel.methods.tracked.per_view.places import written
from readreel.methods.tracked.per_view.quotes import Quote
from readreel.queries.fields import Field, Value, fields_of
from readreel.queries.figures import with_unit
from readreel.queries.naming import FITS, scores
from readreel.queries.series import TIED, read_closely
from readreel.views.english import keywords
from readreel.views.view import View
from readreel.words import numbers

MOST_READ_CLOSELY = 2  # fields, each of which costs a pass over its frames


def values(inquiry: Inquiry, replies: Sequence[tuple[str, View, Quote | None]] = ()) -> Iterator[Candidate]:
    """From the fields that the question names, and from those that the model's replies were read in."""
    plan = inquiry.plan
    if plan.expects not in (*NUMERIC, "date") and not plan.extreme:
        return
    groups: dict[tuple[Field, ...], tuple[float, float]] = {}
    named, fit = named_fields(inquiry)
    if named:
        groups[tuple(named)] = fit, 0.0
    for text, view, quote in replies:
        for field in _quoted(inquiry, text, view, quote) if quote else ():
            group = tuple(named) if field in named else _with_siblings(inquiry, field)
            support, votes = groups.get(group, (0.0, 0.0))
            groups[group] = support, votes + 1 / len(replies)
    moment = _moment(inquiry)
    for at, (group, (support, votes)) in enumerate(groups.items()):
        is_choosy = bool(plan.end or plan.extreme or plan.rank) or moment is not None
        shown = values_of(inquiry, group, closely=is_choosy and at == 0)
        for value, cues in _picked(inquiry, shown, moment):
            text = re.sub(r"^0+(?=\d+$)", "", value.text) if len(shown) > 1 else value.text
            place = Evidence((value.start + value.end) / 2, value.box, value.text)
            chosen = cues.pop("chosen", 0.0)
            cues |= {"field": 1, "field quoted": votes, "chosen": chosen, "chosen by name": chosen * support}
            yield derived(with_unit(text, value.unit), support, place, **cues)


def named_fields(inquiry: Inquiry, phrase: str = "") -> tuple[list[Field], float]:
    """The fields that best fit the phrase, or else the plan, and how well."""
    plan, fields = inquiry.plan, _fields(inquiry)
    anchor = "" if numbers(plan.anchor) else plan.anchor
    phrases = [phrase] if phrase else [plan.subject, f"{plan.subject} {anchor}", " ".join(keywords(plan.question))]
    fits = [scores(fields, each, inquiry.embedder) for each in dict.fromkeys(map(str.strip, phrases)) if each]
    if not fields or not fits:
        return [], 0.0
    # The best wording says whether it fits, and all of them together say which fits best.
    totals = [max(each) + sum(each) / len(each) for each in zip(*fits, strict=True)]
    fit = max(each[totals.index(max(totals))] for each in fits)
    tied = [field for field, total in zip(fields, totals, strict=True) if total >= TIED * max(totals)]
    return (tied, min(1.0, fit)) if fit >= FITS / 2 else ([], 0.0)


def values_of(inquiry: Inquiry, fields: Sequence[Field], closely: bool) -> list[Value]:
    """In order of time, and at one time from the top."""

    def read(field: Field) -> list[Value]:
        if closely and len(field.values) > 1 and len(fields) <= MOST_READ_CLOSELY and not inquiry.clip.index.supplied:
            return read_closely(inquiry.clip, field) or field.values
        return field.values

    return sorted((value for field in fields for value in read(field)), key=lambda value: (value.start, value.box.y1))


def _fields(inquiry: Inquiry) -> list[Field]:
    return inquiry.clip.once("fields", lambda: fields_of(inquiry.clip.scan()))


def _quoted(inquiry: Inquiry, text: str, view: View, quote: Quote) -> Iterator[Field]:
    for field in _fields(inquiry):
        if field.start <= view.time <= field.end:
            showing = field.showing_at(view.time)
            if numbers(showing.figure.text)[:1] == numbers(text)[:1] and showing.box_at(view.time).overlaps(quote.box):
                yield field


def _with_siblings(inquiry: Inquiry, field: Field) -> tuple[Field, ...]:
    """One that changes stands alone. A fixed one is among others of its unit or its label, as a price is."""

    def is_like(other: Field) -> bool:
        shared = field.unit or field.label
        return bool(shared) and other.is_sure and (other.unit or other.label, other.form) == (shared, field.form)

    return (field,) if len(field.values) > 1 else tuple(f for f in _fields(inquiry) if f is field or is_like(f))


def _moment(inquiry: Inquiry) -> float | None:
    """The time that is named, or at which another value is shown: "when the clock says 12:00"."""
    plan = inquiry.plan
    if plan.time is not None or not numbers(plan.anchor):
        return plan.time
    places = [place for place in written(inquiry, plan.anchor) if any(line.track.changes for line in place.lines)]
    return (places[0].start + places[0].end) / 2 if places else None


def _picked(inquiry: Inquiry, shown: Sequence[Value], moment: float | None) -> list[tuple[Value, dict[str, float]]]:
    plan, measured = inquiry.plan, [value for value in shown if value.value is not None]
    if len({value.text for value in shown}) < 2:
        return [(value, {}) for value in shown[:1]]
    if moment is not None:
        best = min(shown, key=lambda value: max(value.start - moment, moment - value.end))
    elif plan.extreme and measured:
        best = max(measured, key=lambda value: plan.extreme * (value.value or 0))
    elif plan.end:
        best = max(shown, key=lambda value: (value.end, value.box.y1)) if plan.end > 0 else shown[0]
    elif plan.rank and abs(plan.rank) <= len(shown):
        best = shown[plan.rank - (plan.rank > 0)]
    else:
        return [(shown[-1], {"latest": 1}), (max(shown, key=lambda value: value.end - value.start), {"lasting": 1})]
    return [(best, {"chosen": 1})]
