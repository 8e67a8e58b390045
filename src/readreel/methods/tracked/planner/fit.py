"""Weights from the examples."""

from collections import Counter
from collections.abc import Sequence
from random import Random

import numpy as np

from readreel.methods.tracked.planner.examples import Example, digest, examples
from readreel.methods.tracked.planner.features import question_features, token_features, tokens_of, word_of
from readreel.methods.tracked.planner.linear import COLUMNS, STARTS, Floats, fitted_classifier, fitted_tagger
from readreel.methods.tracked.planner.plan import LABELS
from readreel.methods.tracked.planner.weights import MANNERS, ROLES, Weights
from readreel.models.embedder import Embedder

#: A word shapes questions if it stands outside the spans this often, and in this share of its uses.
FRAME_USES, FRAME_SHARE = 6, 0.5
#: A word with this many uses is hidden from the taggers half the time, so that they learn to place new words.
HALF_KNOWN = 15

_ONLY_FOR = {"expects": ("value", "list"), "check": ("yes_no",)}


def fitted(embedder: Embedder) -> Weights:
    known = list(examples())
    tokens = [[token[0] for token in tokens_of(example.text)] for example in known]
    uses = Counter(word_of(token) for each in tokens for token in each)
    outside = Counter(
        word_of(token)
        for each, example in zip(tokens, known, strict=True)
        for token, role in zip(each, example.roles, strict=True)
        if role == "none"
    )
    frame = frozenset(word for word, count in outside.items() if count >= max(FRAME_USES, FRAME_SHARE * uses[word]))

    random = Random(0)
    hidden = [
        {at for at, token in enumerate(each) if random.random() < HALF_KNOWN / (HALF_KNOWN + uses[word_of(token)])}
        for each in tokens
    ]
    rows = [token_features(each, frame, unknown) for each, unknown in zip(tokens, hidden, strict=True)]
    roles = fitted_tagger(rows, [list(map(ROLES.index, example.roles)) for example in known], len(ROLES))
    manners = fitted_tagger(rows, [list(map(MANNERS.index, example.manners)) for example in known], len(MANNERS))

    bare = [
        [token for token, manner in zip(each, example.manners, strict=True) if manner != "polite"]
        for each, example in zip(tokens, known, strict=True)
    ]
    features = [question_features(each, frame) for each in bare]
    words, meaning = fitted_classifier(features, embedder.vectors([" ".join(each) for each in bare]), *_targets(known))
    return Weights(words, meaning, roles, manners, frame, digest())


def _targets(known: Sequence[Example]) -> tuple[Floats, Floats]:
    wanted, judged = np.zeros((2, len(known), COLUMNS), np.float32)
    for at, example in enumerate(known):
        for field, start in STARTS.items():
            wanted[at, start + LABELS[field].index(example.labels[field])] = 1
            judged[at, start : start + len(LABELS[field])] = example.labels["sort"] in _ONLY_FOR.get(
                field, LABELS["sort"]
            )
    return wanted, judged
