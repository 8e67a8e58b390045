"""Which sources a plan draws its candidates from."""

from collections.abc import Iterable
from typing import NamedTuple

from readreel.methods.tracked.per_view import bearings
from readreel.methods.tracked.per_view.candidates import Candidate, Cues
from readreel.methods.tracked.per_view.cells import cells
from readreel.methods.tracked.per_view.cues import add_shared_cues
from readreel.methods.tracked.per_view.expectation import SEEN, as_count
from readreel.methods.tracked.per_view.inquiry import Inquiry
from readreel.methods.tracked.per_view.readings import readings
from readreel.methods.tracked.per_view.tallies import tallies
from readreel.methods.tracked.per_view.values import named_values, picked_values, positions
from readreel.methods.tracked.per_view.verdicts import verdicts
from readreel.views.clues import Clues
from readreel.words import numbers, squeezed

SETTLES = 0.6  # the support at which a list, a count or a choice needs no reply from the model


class Gathered(NamedTuple):
    """`signals` say whether the clip bears on the question at all."""

    candidates: list[Candidate]
    signals: Cues


def gathered(inquiry: Inquiry) -> Gathered:
    plan = inquiry.plan
    if plan.sort == "yes_no":
        return Gathered(verdicts(inquiry), {})
    if plan.sort == "side":
        return Gathered(list(bearings.sides(inquiry)), {})
    if stamped := list(positions(inquiry)):
        return Gathered(stamped, {})
    candidates = list(_queried(inquiry))
    candidates = sorted(candidates, key=lambda each: each.cues["support"])[-1:]
    # "How many" may ask for a number that is written.
    is_settled = plan.sort != "count" and _support(candidates) * plan.sureness >= SETTLES
    if candidates and (plan.sort == "moment" or is_settled):
        return Gathered(candidates, {})
    looked_up = [*named_values(inquiry), *cells(inquiry)]
    read = readings(inquiry, looked_up)
    candidates += [*read.candidates, *picked_values(inquiry, read)]
    for each in looked_up:
        twins = [other for other in read.candidates if _is_same(each.text, other.text)]
        cue = "named cell" if "cell" in each.cues else "named field"
        for twin in twins:
            twin.cues[cue] = max(twin.cues.get(cue, 0.0), each.cues["support"])
        if "chosen" in each.cues or (not twins and each.cues["support"] >= SETTLES):
            candidates.append(each)
    add_shared_cues(inquiry, candidates, [text for text, _, _ in read.replies])
    for each in read.candidates if plan.sort in ("count", "list") else ():
        each.items = () if plan.sort == "count" else each.evidence
        if plan.sort == "count":
            each.text = as_count(each.text)
            each.ceiling *= each.text[:1].isdigit()
        each.cues["one for many"] = 1 - each.cues.get("keywords in line", 0.0)
    for each in candidates if plan.options else ():
        each.cues["no option"] = not any(squeezed(each.text) in squeezed(option) for option in plan.options)
    named = Clues(inquiry.survey, f"{plan.subject} {plan.anchor}")
    signals = {
        "coverage": inquiry.clues.coverage,
        "subject unseen": (1 - named.coverage) * bool(named.keywords),
        "name unseen": plan.is_literal and Clues(inquiry.survey, plan.subject).coverage < 1,
        "keywords unseen": min(4.0, len(inquiry.clues.keywords) * (1 - inquiry.clues.coverage)) / 4,
        "nearest meaning": float(inquiry.survey.nearness(plan.question).max(initial=0)),
        "thing seen": max((each.cues["shows the thing"] for each in read.candidates), default=0.0),
        "few views": len(read.replies) < 3,
        "is seen": plan.expects in SEEN,
    }
    return Gathered(candidates, signals)


def _support(candidates: Iterable[Candidate]) -> float:
    return max((each.cues["support"] for each in candidates), default=0.0)


def _queried(inquiry: Inquiry) -> Iterable[Candidate]:
    plan = inquiry.plan
    if plan.sort == "moment" and not inquiry.clip.video.is_photo and bearings.is_about_showing(plan):
        return bearings.moments(inquiry)
    if plan.sort in ("list", "count"):
        return tallies(inquiry)
    if plan.sort == "choice":
        return bearings.options(inquiry)
    return bearings.colours(inquiry) if plan.expects == "colour" else ()


def _is_same(one: str, other: str) -> bool:
    """A number is the same with its unit and without."""
    short, long = sorted((squeezed(one), squeezed(other)), key=len)
    return short == long or (numbers(one) == numbers(other) == [short] and len(long) <= len(short) + 4)
