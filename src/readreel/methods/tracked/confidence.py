"""How likely a chosen answer is to be right: a logistic model, fitted to real and synthetic questions."""

import math

from readreel.methods.tracked.candidates import Candidate
from readreel.methods.tracked.inquiry import Inquiry
from readreel.views.clues import Clues
from readreel.views.english import sought_in

BIAS = -3.0
WEIGHTS = {"likelihood": 0.36, "agreement": 0.64, "expectation": 2.5, "keywords": 1.45, "check": 0.6, "premise": 0.77}
DECLINE_BELOW = 0.4
NO_DOUBT = 2.0  # log-odds; a model says yes so readily that only its doubts tell anything


def confidence(inquiry: Inquiry, question: str, best: Candidate, written: bool) -> float:
    def assent(to: str) -> float:
        yes = min(max(0.02, *inquiry.yeses([best.view], to)), 0.99)
        return min(NO_DOUBT, math.log(yes / (1 - yes)))

    asked, sought = Clues(inquiry.survey, question), Clues(inquiry.survey, sought_in(question))
    signals = best.merits | {"check": NO_DOUBT, "premise": NO_DOUBT}
    signals["keywords"] = len(asked.held_by(best.view.lines)) / max(1, len(asked.keywords))
    if written:
        signals["check"] = assent(
            f"Question: {question}\nProposed answer: {best.text}\nIs the proposed answer correct?"
        )
    # Asked for the bakery where there is none, a model names the cafe, and is sure of it.
    if sought.held_by(best.view.lines) != set(sought.keywords):
        signals["premise"] = assent(f"Is there a {sought.phrase} in this image?")
    return 1 / (1 + math.exp(-BIAS - sum(weight * signals[name] for name, weight in WEIGHTS.items())))
