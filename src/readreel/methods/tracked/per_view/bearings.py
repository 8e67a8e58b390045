"""Candidates that say when or where: a moment, a side, a colour, or which of some things comes first."""

import math
from collections.abc import Iterator, Sequence
from itertools import pairwise

from readreel.answer import Evidence
from readreel.methods.tracked.per_view.candidates import Candidate, derived
from readreel.methods.tracked.per_view.inquiry import Inquiry
from readreel.methods.tracked.per_view.places import Place, located, written
from readreel.methods.tracked.per_view.values import named_fields, values_of
from readreel.methods.tracked.planner.plan import RELATIONS, Plan
from readreel.numerals import number_in
from readreel.queries.fields import Value
from readreel.timecodes import format_time
from readreel.views.english import keywords, moment_in
from readreel.words import numbers, words

AT_ONCE = 0.3  # seconds within which two things appear together
SURELY_A_MOMENT = 0.5  # below this, a time that is written may be meant, and the views are read for one
_RISING = {
    "up", "rise", "rises", "rising", "increase", "increases", "increasing", "grow", "grows", "growing", "climb",
    "climbing", "higher", "bigger", "larger", "faster", "warmer", "hotter",
}  # fmt: skip
_FALLING = {
    "down", "fall", "falls", "falling", "decrease", "decreases", "decreasing", "drop", "drops", "dropping", "shrink",
    "shrinking", "decline", "lower", "smaller", "slower", "colder", "cooler",
}  # fmt: skip
_SETTING = {"road", "street", "highway", "car", "vehicle", "camera"}


def moments(inquiry: Inquiry) -> Iterator[Candidate]:
    plan = inquiry.plan
    fields, fit = named_fields(inquiry) if plan.extreme or numbers(plan.anchor) else ([], 0.0)
    shown = [value for value in values_of(inquiry, fields, closely=True) if value.value is not None]
    if len(shown) > 1:
        best, is_so = _reaching(shown, number_in(plan.anchor), plan.extreme)
        yield derived(_clock(best.start), fit * is_so, Evidence(best.start, best.box, best.text), placed=1)
        return
    places = sorted(located(inquiry, plan.subject or plan.question), key=lambda place: place.start)
    if plan.end > 0:
        last = max(places, key=lambda place: place.end)
        yield placed(_clock(last.end), last)
        return
    passes = [places[0], *(place for before, place in pairwise(places) if place.start > before.end - AT_ONCE)]
    rank = plan.rank or 1
    place = passes[rank - (rank > 0)] if abs(rank) <= len(passes) else passes[-1]._replace(fit=0.0)
    yield placed(_clock(place.start), place)


def is_about_showing(plan: Plan) -> bool:
    """Whether "when" asks only when a thing shows, and not, say, when it closes."""
    return plan.sureness >= SURELY_A_MOMENT


def _reaching(shown: Sequence[Value], target: float, way: int) -> tuple[Value, bool]:
    """The first value that passes or reaches the target, and whether one does. Without a target, the extreme."""
    if math.isnan(target):
        return max(shown, key=lambda value: way * (value.value or 0)), True
    side = math.copysign(1, target - (shown[0].value or 0))
    gaps = [((value.value or 0) - target, value) for value in shown]
    reached = next((value for gap, value in gaps if (way * gap > 0 if way else side * gap >= 0)), None)
    exact = next((value for gap, value in gaps if not gap and not way), reached)
    return exact or shown[-1], exact is not None


def _clock(time: float) -> str:
    return format_time(round(time)).removesuffix(".0")


def sides(inquiry: Inquiry) -> Iterator[Candidate]:
    (across, _), places = offset(inquiry)
    yield placed("left" if across < 0 else "right", *places)


def offset(inquiry: Inquiry) -> tuple[tuple[float, float], list[Place]]:
    """From the anchor to the subject. An anchor with no words of its own, such as the road, is the middle."""
    plan, scenery = inquiry.plan, inquiry.survey.scenery
    own = [word for word in keywords(plan.anchor) if word not in keywords(plan.subject) and word not in _SETTING]
    subjects = located(inquiry, plan.subject or plan.question)
    end = plan.end or moment_in(plan.question)
    subject = max(subjects, key=lambda place: end * place.start)
    x, y = scenery.place(subject.box)
    anchors = written(inquiry, " ".join(own)) if own else []
    if own and not anchors and plan.anchor[:1].isupper():  # a name would be written
        return (x, y), [subject._replace(fit=0.0)]
    if not anchors or anchors[0].box == subject.box:
        return (x, y), [subject]
    beside = scenery.place(anchors[0].lines[0].track.box_at(subject.view.time))
    return (x - beside[0], y - beside[1]), [subject, anchors[0]]


def placed(text: str, *places: Place) -> Candidate:
    return derived(text, min(place.fit for place in places), *(place.evidence for place in places), placed=1)


def colours(inquiry: Inquiry) -> Iterator[Candidate]:
    """Measured from the pixels of a line: one that holds the subject's words, or else the one that the subject is."""
    plan = inquiry.plan
    places = written(inquiry, plan.subject)
    if not places and plan.which not in RELATIONS:  # what stands beside the anchor has a colour of its own
        places = written(inquiry, plan.anchor)
    if not places and plan.part == "lettering":
        places = written(
            inquiry, inquiry.ask(f"What is written in the {plan.subject} {plan.anchor}?", "text").best_guess
        )
    for place in places[:1]:
        if pair := inquiry.gallery.colours([place.view])[0].get(place.lines[0].box):
            yield placed(pair.ink if plan.part == "lettering" else pair.ground, place)


def precedence(inquiry: Inquiry) -> tuple[float, Place, Place]:
    """Above 0 if the subject comes before the anchor, and where each is seen."""
    one, other = located(inquiry, inquiry.plan.subject), located(inquiry, inquiry.plan.anchor)
    return _lead(one, other), one[0], other[0]


def _lead(one: list[Place], other: list[Place]) -> float:
    """Above 0 if the thing seen at `one` comes first: by when it appears, then when it goes, then in reading order."""
    first, second = (min(places, key=lambda place: place.start) for places in (one, other))
    across, down = (theirs - mine for mine, theirs in zip(first.box.centre, second.box.centre, strict=True))
    in_time = (gap for gap in (second.start - first.start, second.end - first.end) if abs(gap) > AT_ONCE)
    is_one_sign = {line.sign for line in first.lines} & {line.sign for line in second.lines} - {None}
    in_space = down if abs(down) > first.box.height / 2 else across
    return in_space if is_one_sign else next(in_time, in_space)


def amount(inquiry: Inquiry, phrase: str) -> tuple[float, float, tuple[Evidence, ...]]:
    """The number that a phrase is or names, how surely, and where. It is NaN if there is none."""
    if phrase.lstrip("$£€-")[:1].isdigit():
        return number_in(phrase), 1.0, ()
    answer = inquiry.ask(f"What is the {phrase}?", "number")
    return number_in(answer.best_guess), answer.confidence or 0.0, answer.evidence[:1]


def options(inquiry: Inquiry) -> Iterator[Candidate]:
    """The one that is first, last, highest or lowest, or the way that a figure goes."""
    plan = inquiry.plan
    if {*map(str.lower, plan.options)} == {"before", "after"} and plan.subject and plan.anchor:
        ahead, one, other = precedence(inquiry)
        yield placed("before" if ahead > 0 else "after", one, other)
    elif {*map(_way, plan.options)} >= {1, -1}:
        yield from _trend(inquiry)
    elif plan.end:
        places = {option: located(inquiry, option) for option in plan.options}
        wins = {
            name: sum(plan.end * _lead(own, other) < 0 for other in places.values()) for name, own in places.items()
        }
        best = max(wins, key=wins.__getitem__)
        yield placed(best, places[best][0], *(own[0] for name, own in places.items() if name != best))
    elif plan.extreme:
        amounts = {option: amount(inquiry, f"{plan.anchor or plan.subject} of {option}") for option in plan.options}
        found = {number for number, _, _ in amounts.values() if not math.isnan(number)}
        if len(found) == len(amounts):
            best = max(amounts, key=lambda option: plan.extreme * amounts[option][0])
            yield derived(best, min(sure for _, sure, _ in amounts.values()), *amounts[best][2], placed=1)


def _way(option: str) -> int:
    return (not _RISING.isdisjoint(words(option))) - (not _FALLING.isdisjoint(words(option)))


def _trend(inquiry: Inquiry) -> Iterator[Candidate]:
    """From the first value to the last, or at the end that is named. Values that show together are no change."""
    if numbers(inquiry.plan.question):  # a time or a value bounds it, in a way that the plan does not hold
        return
    fields, fit = named_fields(inquiry)
    shown = [value for value in values_of(inquiry, fields, closely=True) if value.value is not None]
    if not shown or shown[-1].start < shown[0].end - AT_ONCE:
        return
    end = moment_in(inquiry.plan.question)
    first, last = shown[-2 if end > 0 else 0 :][0], shown[: 2 if end < 0 else None][-1]
    change = (last.value or 0) - (first.value or 0)
    if option := next((option for option in inquiry.plan.options if _way(option) * change > 0), None):
        yield derived(option, fit, *(Evidence(each.start, each.box, each.text) for each in (last, first)), placed=1)
