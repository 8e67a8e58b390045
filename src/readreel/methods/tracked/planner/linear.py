"""The two linear models: one labels a question, and one tags its tokens."""

from collections.abc import Sequence
from itertools import accumulate

import numpy as np
from numpy.typing import NDArray

from readreel.methods.tracked.planner.features import MEANING_WEIGHT, QUESTION_ROWS, TOKEN_ROWS, Rows
from readreel.methods.tracked.planner.plan import LABELS

Floats = NDArray[np.float32]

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


def best_tags(tagger: Floats, rows: Rows, head_start: Floats | float = 0.0) -> list[int]:
    """Viterbi. A tagger has a column for each tag, and after its features' rows one for each tag that goes before."""
    scores, moves = tagger[rows].sum(1) + head_start, tagger[TOKEN_ROWS:]
    best, steps = scores[0], []
    for score in scores[1:]:
        ways = best[:, None] + moves
        steps.append(ways.argmax(0))
        best = ways.max(0) + score
    tags = [int(best.argmax())]
    for step in reversed(steps):
        tags.append(int(step[tags[-1]]))
    return tags[::-1]


# Passes over the examples. More fit them closer and take longer.
CLASSIFIER_PASSES = 8
TAGGER_PASSES = 4
#: The first step of gradient descent, which falls to nothing. A larger one is surer of itself.
STEP = 0.12
#: The share of features hidden at each step, so that no label hangs on one word of the examples.
DROPOUT = 0.3


def fitted_classifier(
    features: Sequence[tuple[Rows, Floats]], vectors: Floats, wanted: Floats, judged: Floats
) -> tuple[Floats, Floats]:
    """Softmax regression. `wanted` is 1 at each example's labels, and `judged` is 0 at fields that it lacks."""
    words, meaning = np.zeros((QUESTION_ROWS, COLUMNS), np.float32), np.zeros((vectors.shape[1], COLUMNS), np.float32)
    random = np.random.RandomState(0)
    order = np.concatenate([random.permutation(len(features)) for _ in range(CLASSIFIER_PASSES)])
    for done, at in enumerate(order):
        rows, counts = features[at]
        kept = random.random_sample(len(rows)) > DROPOUT
        rows, counts = rows[kept], counts[kept] / (1 - DROPOUT)
        error = (probabilities(words, meaning, rows, counts, vectors[at]) - wanted[at]) * judged[at]
        error *= STEP * (1 - done / len(order))
        words[rows] -= counts[:, None] * error
        meaning -= (MEANING_WEIGHT * vectors[at])[:, None] * error
    return words, meaning


#: How far the right tag must lead before an example is left alone. More is steadier on new wording, and slower.
MARGIN = 12.0


def fitted_tagger(features: Sequence[Rows], wanted: Sequence[Sequence[int]], tags: int) -> Floats:
    """An averaged structured perceptron with a margin."""
    tagger = np.zeros((TOKEN_ROWS + tags, tags), np.float32)
    late = np.zeros(tagger.shape)  # each change times its step, from which the average follows
    random = np.random.RandomState(0)
    order = np.concatenate([random.permutation(len(features)) for _ in range(TAGGER_PASSES)])
    for done, at in enumerate(order):
        rows, right = features[at], np.array(wanted[at])
        found = np.array(best_tags(tagger, rows, MARGIN * (np.arange(tags) != right[:, None])))
        if (wrong := found != right).any():
            for path, sign in ((right, 1), (found, -1)):
                for cells in ((rows[wrong], path[wrong, None]), (TOKEN_ROWS + path[:-1], path[1:])):
                    np.add.at(tagger, cells, sign)
                    np.add.at(late, cells, sign * done)
    return (tagger - late / len(order)).astype(np.float32)
