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

#: A word is taken to shape questions if it does so this often, and in this share of its uses.
FRAME_USES, FRAME_SHARE = 6, 0.5
#: A word with this many uses is hidden from the taggers half the time, so that they learn to place new words.
HALF_KNOWN = 15

_ONLY_FOR = {"expects": ("value", "list"), "check": ("yes_no",)}


def fitted(embedder: Embedder) -> Weights:
    known = list(examples())
    tokens = [[token[0] for token in tokens_of(example.text)] for example in known]
    uses = Counter(word_of(token) for each in tokens for token in each)
    frame = _frame(known, tokens, uses)

    random = Random(0)
    hidden = [
        {at for at, token in enumerate(each) if random.random() < HALF_KNOWN / (HALF_KNOWN + uses[word_of(token)])}
        for each in tokens
    ]
    rows = [token_features(each, frame, unknown) for each, unknown in zip(tokens, hidden, strict=True)]
    roles = fitted_tagger(rows, [list(map(ROLES.index, example.roles)) for example in known], len(ROLES))
    manners = fitted_tagger(rows, [list(map(MANNERS.index, example.manners)) for example in known], len(MANNERS))

    features, texts = [], []
    for each, example in zip(tokens, known, strict=True):
        kept = [at for at, manner in enumerate(example.manners) if manner != "polite"]
        bare = [each[at] for at in kept]
        features.append(question_features(bare, [example.roles[at] for at in kept], frame))
        texts.append(" ".join(bare))
    words, meaning = fitted_classifier(features, embedder.vectors(texts), *_targets(known))
    return Weights(words, meaning, roles, manners, frame, digest())


def _frame(known: Sequence[Example], tokens: Sequence[Sequence[str]], uses: Counter[str]) -> frozenset[str]:
    """The words that mostly stand outside the spans."""
    shaping = Counter(
        word_of(token)
        for each, example in zip(tokens, known, strict=True)
        for token, role in zip(each, example.roles, strict=True)
        if role == "none"
    )
    return frozenset(word for word, count in shaping.items() if count >= max(FRAME_USES, FRAME_SHARE * uses[word]))


def _targets(known: Sequence[Example]) -> tuple[Floats, Floats]:
    wanted, judged = np.zeros((2, len(known), COLUMNS), np.float32)
    for at, example in enumerate(known):
        for field, start in STARTS.items():
            wanted[at, start + LABELS[field].index(example.labels[field])] = 1
            judged[at, start : start + len(LABELS[field])] = example.labels["sort"] in _ONLY_FOR.get(
                field, LABELS["sort"]
            )
    return wanted, judged
