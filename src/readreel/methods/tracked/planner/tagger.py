"""A conditional random field that tags a question's tokens.

Its table has a column for each tag. The rows are the hashed features, then the tag before, then the token's sense.
"""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from readreel.methods.tracked.planner.features import TOKEN_ROWS, Rows
from readreel.methods.tracked.planner.senses import Floats

#: How much a token's sense counts against one feature. More helps with new words, and blurs the ends of spans.
SENSE_WEIGHT = 6.0
PASSES = 6
BATCH = 16
#: The first step of gradient descent, which falls to nothing.
STEP = 0.03
#: The share of features hidden at each step, so that the senses are learned too.
DROPOUT = 0.5
#: The head start of the wrong tags in fitting, so that the right one learns to lead clearly.
MARGIN = 4.0


def best_tags(tagger: Floats, rows: Rows, senses: Floats, head_start: Sequence[float] | float = 0.0) -> list[int]:
    """Viterbi."""
    features, moves, meaning = _parts(tagger)
    scores = features[rows].sum(1) + SENSE_WEIGHT * senses @ meaning + head_start
    best, steps = scores[0], []
    for score in scores[1:]:
        ways = best[:, None] + moves
        steps.append(ways.argmax(0))
        best = ways.max(0) + score
    tags = [int(best.argmax())]
    for step in reversed(steps):
        tags.append(int(step[tags[-1]]))
    return tags[::-1]


def fitted_tagger(
    rows: Sequence[Rows], senses: Sequence[Floats], wanted: Sequence[Sequence[int]], tags: int, seed: int = 0
) -> Floats:
    tagger = np.zeros((TOKEN_ROWS + tags + senses[0].shape[1], tags), np.float32)
    features, moves, meaning = _parts(tagger)
    random = np.random.default_rng(seed)
    batches = [batch for _ in range(PASSES) for batch in _batches(rows, random)]
    for done, batch in enumerate(batches):
        seen, meant = np.array([rows[at] for at in batch]), SENSE_WEIGHT * np.array([senses[at] for at in batch])
        right = np.eye(tags, dtype=np.float32)[[wanted[at] for at in batch]]
        kept = (random.random(seen.shape, np.float32) > DROPOUT) / np.float32(1 - DROPOUT)
        scores = (kept[:, :, None] @ features[seen])[:, :, 0] + meant @ meaning
        shares, pairs = _expected(scores + MARGIN * (1 - right), moves)
        step = STEP * (1 - done / len(batches))
        error = step * (shares - right)
        for tag in range(tags):
            np.subtract.at(features[:, tag], seen.ravel(), (kept * error[..., tag, None]).ravel())
        moves -= step * (pairs - np.einsum("bli,blj->ij", right[:, :-1], right[:, 1:]))
        meaning -= np.tensordot(meant, error, ((0, 1), (0, 1)))
    return tagger


def _parts(tagger: Floats) -> list[Floats]:
    return np.split(tagger, [TOKEN_ROWS, TOKEN_ROWS + tagger.shape[1]])


def _batches(rows: Sequence[Rows], random: np.random.Generator) -> list[list[int]]:
    """Shuffled, and each of questions of one length, so that none needs padding."""
    by_length = defaultdict(list)
    for at in random.permutation(len(rows)).tolist():
        by_length[len(rows[at])].append(at)
    batches = [alike[at : at + BATCH] for alike in by_length.values() for at in range(0, len(alike), BATCH)]
    return [batches[at] for at in random.permutation(len(batches))]


def _expected(scores: Floats, moves: Floats) -> tuple[Floats, Floats]:
    """Forward-backward: the probability of each token's tags, and how often each tag follows each in the batch."""
    odds, onward = np.exp(scores - scores.max(2, keepdims=True), dtype=np.float64), np.exp(moves)
    forward, backward = odds.copy(), np.ones_like(odds)
    for at in range(1, odds.shape[1]):
        forward[:, at] *= forward[:, at - 1] @ onward / forward[:, at - 1].sum(1, keepdims=True)
        after = odds[:, -at] * backward[:, -at]
        backward[:, -at - 1] = after @ onward.T / after.sum(1, keepdims=True)
    shares = forward * backward
    pairs = forward[:, :-1, :, None] * onward * (odds * backward)[:, 1:, None, :]
    pairs /= pairs.sum((2, 3), keepdims=True)
    return (shares / shares.sum(2, keepdims=True)).astype(np.float32), pairs.sum((0, 1)).astype(np.float32)
