"""One linear model picks among the candidates, and a second says how likely its pick is to be right."""

from collections import defaultdict
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from readreel.methods.tracked.per_view.candidates import Candidate, Cues
from readreel.methods.tracked.per_view.gathering import Gathered
from readreel.words import squeezed


class Pick(NamedTuple):
    """`shares` has each candidate's part of the belief, and `agreeing` those with the chosen text, the best first."""

    agreeing: list[Candidate]
    shares: NDArray[np.float64]
    signals: Cues


class Chooser(NamedTuple):
    """`readreel calibrate` fits all of it. `view_weights` rank the views, of which the model sees the first few."""

    weights: dict[str, float]
    confidence_weights: dict[str, float]
    decline_below: float
    view_weights: dict[str, float]

    def pick(self, gathered: Gathered) -> Pick:
        candidates = gathered.candidates
        scores = np.array([_weighed(each.cues, self.weights) for each in candidates])
        shares = np.exp(scores - np.logaddexp.reduce(scores))
        totals: dict[str, float] = defaultdict(float)
        for each, share in zip(candidates, shares, strict=True):
            totals[squeezed(each.text)] += share
        best = max(totals, key=totals.__getitem__)
        agreeing = [candidates[at] for at in np.argsort(-scores) if squeezed(candidates[at].text) == best]
        signals = {"share": totals[best], "bias": 1.0} | gathered.signals
        if gathered.signals:
            signals |= {"read": 1.0, "score": float(scores.max()) / 4}
        return Pick(agreeing, shares, signals | agreeing[0].cues)

    def confidence(self, pick: Pick) -> float:
        return float(min(pick.agreeing[0].ceiling, 1 / (1 + np.exp(-_weighed(pick.signals, self.confidence_weights)))))

    def declines(self, confidence: float) -> bool:
        return confidence < self.decline_below or not confidence


def _weighed(cues: Cues, weights: Mapping[str, float]) -> float:
    return sum(weights.get(name, 0.0) * cue for name, cue in cues.items())
