"""Which sources a plan draws its candidates from."""

from typing import NamedTuple

from readreel.methods.tracked.per_view import bearings
from readreel.methods.tracked.per_view.candidates import Candidate, Cues
from readreel.methods.tracked.per_view.cells import cells
from readreel.methods.tracked.per_view.cues import add_shared_cues
from readreel.methods.tracked.per_view.expectation import SEEN
from readreel.methods.tracked.per_view.extracts import extracts
from readreel.methods.tracked.per_view.inquiry import Inquiry
from readreel.methods.tracked.per_view.readings import readings
from readreel.methods.tracked.per_view.tallies import tallies
from readreel.methods.tracked.per_view.values import values
from readreel.methods.tracked.per_view.verdicts import verdicts
from readreel.views.clues import Clues
from readreel.words import squeezed

SETTLES = 0.6  # the support at which a list, a count or a choice needs no reply from the model


class Gathered(NamedTuple):
    """`signals` say whether the clip bears on the question at all."""

    candidates: list[Candidate]
    signals: Cues


def gathered(inquiry: Inquiry) -> Gathered:
    plan = inquiry.plan
    if plan.sort == "yes_no":
        return Gathered(verdicts(inquiry), {})
    if plan.sort in ("moment", "side"):
        return Gathered(list((bearings.moments if plan.sort == "moment" else bearings.sides)(inquiry)), {})
    queried = {"list": tallies, "count": tallies, "choice": bearings.options}.get(plan.sort, lambda _: ())
    candidates = list(queried(inquiry))
    if settling := [each for each in candidates if each.cues["support"] >= SETTLES]:
        return Gathered([max(settling, key=lambda each: each.cues["support"])], {})
    found = [] if plan.expects in SEEN else extracts(inquiry)
    read = readings(inquiry, found)
    candidates += [*read.candidates, *values(inquiry, read.replies), *cells(inquiry)]
    if plan.expects == "colour":
        candidates += bearings.colours(inquiry)
    add_shared_cues(inquiry, candidates, [text for text, _, _ in read.replies], found)
    for each in candidates if plan.options else ():
        each.cues["no option"] = not any(squeezed(each.text) in squeezed(option) for option in plan.options)
    named = Clues(inquiry.survey, f"{plan.subject} {plan.anchor}")
    signals = {
        "coverage": inquiry.clues.coverage,
        "subject unseen": (1 - named.coverage) * bool(named.keywords),
        "name unseen": plan.is_literal and Clues(inquiry.survey, plan.subject).coverage < 1,
        "keywords unseen": min(4.0, len(inquiry.clues.keywords) * (1 - inquiry.clues.coverage)) / 4,
        "nearest meaning": float(inquiry.survey.nearness(plan.question).max(initial=0)),
        "extractable": sum(each.probability for each in found) ** 0.5,
        "thing seen": max((each.cues["shows the thing"] for each in read.candidates), default=0.0),
        "is seen": plan.expects in SEEN,
    }
    return Gathered(candidates, signals)
