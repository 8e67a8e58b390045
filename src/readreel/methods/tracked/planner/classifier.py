"""A linear model that labels a question."""

from collections.abc import Sequence
from itertools import accumulate

import numpy as np

from readreel.methods.tracked.planner.features import MEANING_WEIGHT, QUESTION_ROWS, Rows
from readreel.methods.tracked.planner.plan import LABELS
from readreel.methods.tracked.planner.senses import Floats

_SIZES = [len(labels) for labels in LABELS.values()]
#: Where each field's labels begin among the classifier's columns.
STARTS = dict(zip(LABELS, accumulate(_SIZES, initial=0), strict=False))
COLUMNS = sum(_SIZES)
_STARTS = np.array(list(STARTS.values()))


def probabilities(words: Floats, meaning: Floats, rows: Rows, counts: Floats, vector: Floats) -> Floats:
    """Of every label. Those of one field add up to 1."""
    scores = counts @ words[rows] + MEANING_WEIGHT * vector @ meaning
    odds = np.exp(scores - np.maximum.reduceat(scores, _STARTS).repeat(_SIZES))
    shares: Floats = odds / np.add.reduceat(odds, _STARTS).repeat(_SIZES)
    return shares


#: Passes over the examples. More fit them closer and take longer.
PASSES = 6
#: The first step of gradient descent, which falls to nothing. A larger one is surer of itself.
STEP = 0.03
#: The share of features hidden at each step, so that no label hangs on one word of the examples.
DROPOUT = 0.5


def fitted_classifier(
    features: Sequence[tuple[Rows, Floats]], vectors: Floats, wanted: Floats, judged: Floats, seed: int = 0
) -> tuple[Floats, Floats]:
    """Softmax regression. `wanted` is 1 at each example's labels, and `judged` is 0 at fields that it lacks."""
    words, meaning = np.zeros((QUESTION_ROWS, COLUMNS), np.float32), np.zeros((vectors.shape[1], COLUMNS), np.float32)
    random = np.random.RandomState(seed)
    order = np.concatenate([random.permutation(len(features)) for _ in range(PASSES)])
    for done, at in enumerate(order):
        rows, counts = features[at]
        kept = random.random_sample(len(rows)) > DROPOUT
        rows, counts = rows[kept], counts[kept] / (1 - DROPOUT)
        error = (probabilities(words, meaning, rows, counts, vectors[at]) - wanted[at]) * judged[at]
        error *= STEP * (1 - done / len(order))
        words[rows] -= counts[:, None] * error
        meaning -= (MEANING_WEIGHT * vectors[at])[:, None] * error
    return words, meaning
