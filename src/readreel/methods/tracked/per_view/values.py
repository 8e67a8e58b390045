"""Candidates from the timeline's numbers: the first, last, highest or lowest of a series, or its value at a moment."""

import math
import re
from collections.abc import Iterator, Sequence
from statistics import median_low

from readreel.answer import Evidence
from readreel.geometry import Box
from readreel.index.clip import Clip
from readreel.methods.tracked.per_view.candidates import Candidate, derived
from readreel.methods.tracked.per_view.expectation import NUMERIC
from readreel.methods.tracked.per_view.inquiry import Inquiry
from readreel.methods.tracked.per_view.quotes import Quote
from readreel.methods.tracked.per_view.readings import Reading
from readreel.queries.fields import Field, Value, fields_of
from readreel.queries.figures import figures_in, value_of, with_unit
from readreel.queries.find import stamp_at
from readreel.queries.naming import FITS, scores
from readreel.queries.series import PLAIN_MATCH, TIED, read_closely
from readreel.views.english import keywords
from readreel.views.samples import spread
from readreel.views.view import View
from readreel.words import numbers

MOST_READ_CLOSELY = 2  # fields, each of which costs a pass over its frames
STAMPS_TRIED = 4
RIVAL = 0.8  # of the best fit to the whole question
SETTLING = 0.3  # seconds after one field changes, by which those that go with it have changed too
NEARBY = 2.0  # seconds that are read on each side of a moment: enough to smooth a slip away
MOST_GROWTH = 4  # characters


def named_values(inquiry: Inquiry) -> Iterator[Candidate]:
    """What the fields that the question names show, where it does not say which of their values it wants."""
    fields, fit = named_fields(inquiry) if inquiry.plan.expects in NUMERIC else ([], 0.0)
    # The question picks a fixed one as far as all its words speak for it.
    is_alone = len(fields) == 1 and len(fields[0].values) == 1
    best, whole = named_fields(inquiry, _gist(inquiry)) if is_alone else ([], 0.0)
    chosen = {"chosen": whole} if best == fields and whole >= FITS else {}
    for field in fields[:MOST_READ_CLOSELY]:
        value = max(field.values, key=lambda value: value.end - value.start)
        yield derived(with_unit(value.text, value.unit), fit, _place(value), field=1, **chosen)


def picked_values(inquiry: Inquiry, read: Reading) -> Iterator[Candidate]:
    """The one value that the plan picks: of the fields that it names, and of those that the model's replies quote.

    The candidates that were `read` as such a field's other values are marked.
    """
    plan = inquiry.plan
    if plan.expects not in (*NUMERIC, "date") and not plan.extreme:
        return
    source, given = _given(inquiry)
    is_step = plan.which in ("before", "after")
    moment = min(given.start + SETTLING, (given.start + given.end) / 2) if given else plan.time
    if plan.which == "any" and moment is None:
        return
    named, fit = named_fields(inquiry, without=None if is_step else source)
    if source and is_step and fit < PLAIN_MATCH:
        named, fit = [source], 1.0
    groups = {tuple(named): (fit, 0.0)} if named else {}
    for text, view, quote in read.replies:
        for field in _quoted(inquiry, text, view, quote):
            if is_step or field is not source:
                group = tuple(named) if field in named else _with_siblings(inquiry, field)
                support, votes = groups.get(group, (0.0, 0.0))
                groups[group] = support, votes + 1 / len(read.replies)
    around = plan.end * math.inf if moment is None and plan.end else moment
    # One group gets a closer look, and a name that barely fits does not earn it.
    likeliest = next((group for group, (support, votes) in groups.items() if support >= FITS or votes), None)
    for group, (support, votes) in groups.items():
        shown = values_of(inquiry, group, closely=group == likeliest, around=None if is_step else around)
        if value := _picked(inquiry, shown, moment):
            chosen = max(support, votes**0.5)
            others = {number for each in shown for number in numbers(each.text)} - {*numbers(value.text)}
            for each in read.candidates:
                if others.intersection(numbers(each.text)):
                    each.cues["passed over"] = max(chosen, each.cues.get("passed over", 0.0))
            text = with_unit(re.sub(r"^0+(?=\d+$)", "", value.text), value.unit)
            yield derived(text, support, _place(value), field=1, chosen=chosen)


def positions(inquiry: Inquiry) -> Iterator[Candidate]:
    """From the burned-in stamp, at the moment that is named or else the first that has a fix."""
    clip, plan = inquiry.clip, inquiry.plan
    times = spread(clip, STAMPS_TRIED)[:: -plan.end or 1] if plan.time is None else [inquiry.moment]
    for time in times if plan.expects == "position" else ():
        if (stamp := stamp_at(clip, time)) and stamp.latitude is not None:
            boxes = [track.box for track in clip.scan().tracks if track.overlay]
            place = Evidence(time, Box.around(boxes), stamp.text)
            yield derived(f"{stamp.latitude:.5f}, {stamp.longitude:.5f}", 1.0, place, field=1, chosen=1)
            return


def distinct_values(inquiry: Inquiry) -> tuple[list[Evidence], float]:
    """Those of a named field that changes, with the fit of its name."""
    fields, fit = named_fields(inquiry)
    shown = {value.text: value for value in reversed(values_of(inquiry, fields, closely=True))}
    places = [_place(value) for value in sorted(shown.values(), key=lambda value: value.start)]
    return places, fit * (0.7 if len(fields) == 1 and len(places) > 1 else 0.3)


def _place(value: Value) -> Evidence:
    return Evidence((value.start + value.end) / 2, value.box, value.text)


def named_fields(inquiry: Inquiry, phrase: str = "", without: Field | None = None) -> tuple[list[Field], float]:
    """The fields that best fit the phrase, or else the plan, and how well."""
    plan, fields = inquiry.plan, [field for field in _fields(inquiry) if field is not without]
    anchor = "" if numbers(plan.anchor) else plan.anchor
    phrases = [phrase] if phrase else [plan.subject, f"{plan.subject} {anchor}", _gist(inquiry)]
    fits = [scores(fields, each, inquiry.embedder) for each in dict.fromkeys(map(str.strip, phrases)) if each]
    if not fields or not fits:
        return [], 0.0
    # The best wording says whether it fits, and all of them together say which fits best.
    totals = [max(each) + sum(each) / len(each) for each in zip(*fits, strict=True)]
    fit = max(each[totals.index(max(totals))] for each in fits)
    tied = [at for at, total in enumerate(totals) if total >= TIED * max(totals)]
    if fit < PLAIN_MATCH and (plan.end or plan.extreme):  # "the first reading" is of something that changes
        tied = [at for at in tied if len(fields[at].values) > 1] or tied
    # Only the whole question tells one row's "max" from another's.
    tied = [at for at in tied if fits[-1][at] >= RIVAL * max(fits[-1][each] for each in tied)]
    return ([fields[at] for at in tied], min(1.0, fit)) if fit >= FITS / 2 else ([], 0.0)


def _gist(inquiry: Inquiry) -> str:
    """The question's keywords as they are typed, so that "p95" stays one."""
    return " ".join(filter(keywords, inquiry.plan.question.split()))


def values_of(inquiry: Inquiry, fields: Sequence[Field], closely: bool, around: float | None = None) -> list[Value]:
    """In order of time, and at one time from the top. With a time, which may be infinite, only it is read closely."""

    def read(field: Field) -> list[Value]:
        # The scan may miss a change of one digit, or one in the last frames.
        may_change = len(field.values) > 1 or (inquiry.plan.end and field.stays_put and field.is_sure)
        if not (closely and may_change) or len(fields) > MOST_READ_CLOSELY or inquiry.clip.index.supplied:
            return _without_strays(field.values)
        time = inquiry.plan.end * math.inf if len(field.values) == 1 else around
        return _without_strays(_read_around(inquiry.clip, field, time) or field.values)

    return sorted((value for field in fields for value in read(field)), key=lambda value: (value.start, value.box.y1))


def _read_around(clip: Clip, field: Field, time: float | None) -> list[Value]:
    """Elsewhere the scan's values stand, so that an hour costs no more than a minute."""
    if time is None:
        return read_closely(clip, field)
    start = field.end - 1.5 * NEARBY if time == math.inf else time - NEARBY
    end = field.start + 1.5 * NEARBY if time == -math.inf else time + NEARBY
    close = read_closely(clip, field, during=(start, end))
    before = [v._replace(end=min(v.end, close[0].start)) for v in field.values if close and v.start < start]
    after = [v._replace(start=max(v.start, close[-1].end)) for v in field.values if close and v.end > end]
    return [*before, *close, *after]


def _without_strays(shown: list[Value]) -> list[Value]:
    """A number that is far longer than the others has run into its neighbour."""
    usual = median_low(len(value.text) for value in shown) if shown else 0
    return [value for value in shown if len(value.text) <= usual + MOST_GROWTH]


def _fields(inquiry: Inquiry) -> list[Field]:
    return inquiry.clip.once("fields", lambda: fields_of(inquiry.clip.scan()))


def _quoted(inquiry: Inquiry, text: str, view: View, quote: Quote | None) -> Iterator[Field]:
    """Those that show the reply's number, by the scan's reading or by a rival of it."""
    for field in _fields(inquiry) if numbers(text) else ():
        if field.start <= view.time <= field.end:
            showing = field.showing_at(view.time)
            rivals = (each for each in map(figures_in, showing.track.rivals) if len(each) == showing.among)
            figures = [showing.figure, *(each[showing.place] for each in rivals)]
            is_there = showing.box_at(view.time).overlaps(quote.box if quote else view.subject)
            if is_there and any(numbers(figure.text)[:1] == numbers(text)[:1] for figure in figures):
                yield field


def _with_siblings(inquiry: Inquiry, field: Field) -> tuple[Field, ...]:
    """One that changes stands alone. A fixed one is among others of its unit or its label, as a price is."""

    def is_like(other: Field) -> bool:
        shared = field.unit or field.label
        return bool(shared) and other.is_sure and (other.unit or other.label, other.form) == (shared, field.form)

    return (field,) if len(field.values) > 1 else tuple(f for f in _fields(inquiry) if f is field or is_like(f))


def _given(inquiry: Inquiry) -> tuple[Field, Value] | tuple[None, None]:
    """The changing field that shows a value which the question gives, and when it first does: "when it says 12:00"."""
    plan = inquiry.plan
    token = re.search(r"(?<![\w.:])\d\S*", f"{plan.anchor} {plan.question}")
    if not token or plan.time is not None or plan.extreme or not (figures := figures_in(token[0])):
        return None, None
    given, amount = figures[0], value_of(figures[0].text)

    def is_given(value: Value) -> bool:
        return value.text == given.text or (amount is not None and value.value == amount)

    def may_show(field: Field) -> bool:
        """A clock shows every time between two that the scan read."""
        read = [value.value for value in field.values if value.value is not None]
        is_passed = field.form == "clock" and read and amount is not None and min(read) < amount < max(read)
        return bool(is_passed) or any(map(is_given, field.values))

    fields = [each for each in _fields(inquiry) if each.form == given.form and len(each.values) > 1 and may_show(each)]
    fits = scores(fields, _gist(inquiry), inquiry.embedder)
    ranked = sorted(zip(fields, fits, strict=True), key=lambda pair: (-pair[1], -pair[0].seconds))
    # In "the speed of car 2" it is part of a name, unless the question also names the field that shows it.
    is_moment = given.form != "number" or plan.which in ("before", "after")
    for field in [field for field, fit in ranked if is_moment or fit >= FITS / 2][:MOST_READ_CLOSELY]:
        if shown := list(filter(is_given, values_of(inquiry, [field], closely=True))):
            return field, shown[-(plan.end > 0)]
    return None, None


def _picked(inquiry: Inquiry, shown: Sequence[Value], moment: float | None) -> Value | None:
    plan, measured = inquiry.plan, [value for value in shown if value.value is not None]
    if len({value.text for value in shown}) < 2:
        return None
    given = [at for at, value in enumerate(shown) if numbers(value.text)[:1] == numbers(plan.anchor)[:1]]
    if given and plan.which in ("before", "after"):
        return shown[min(given[0] + 1, len(shown) - 1) if plan.which == "after" else max(0, given[0] - 1)]
    if moment is not None:
        return min(shown, key=lambda value: max(value.start - moment, moment - value.end))
    if plan.extreme and measured:
        return max(measured, key=lambda value: plan.extreme * (value.value or 0))
    if plan.end:
        return max(shown, key=lambda value: (value.end, value.box.y1)) if plan.end > 0 else shown[0]
    return shown[plan.rank - (plan.rank > 0)] if plan.rank and abs(plan.rank) <= len(shown) else None
