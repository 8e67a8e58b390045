"""Weights from the examples."""

from collections import Counter
from collections.abc import Sequence
from random import Random

import numpy as np

from readreel.methods.tracked.planner.classifier import COLUMNS, STARTS, fitted_classifier
from readreel.methods.tracked.planner.examples import Example, digest, examples
from readreel.methods.tracked.planner.features import question_features, token_features, tokens_of, word_of
from readreel.methods.tracked.planner.plan import LABELS
from readreel.methods.tracked.planner.senses import Floats, gist, senses_of
from readreel.methods.tracked.planner.tagger import fitted_tagger
from readreel.methods.tracked.planner.weights import MANNERS, ROLES, Weights
from readreel.models.embedder import Embedder

#: A word is taken to shape questions if it does so this often, and in this share of its uses.
FRAME_USES, FRAME_SHARE = 6, 0.5
#: A word with this many uses is hidden from the taggers half the time, so that they learn to place new words.
HALF_KNOWN = 15

_ONLY_FOR = {"expects": ("value", "list"), "check": ("yes_no",)}


def fitted(embedder: Embedder, seed: int = 0) -> Weights:
    known = list(examples())
    tokens = [[token[0] for token in tokens_of(example.text)] for example in known]
    uses = Counter(word_of(token) for each in tokens for token in each)
    frame, senses = _frame(known, tokens, uses), senses_of(tokens, embedder)

    rows = [token_features(each, frame, _hidden(each, uses)) for each in tokens]
    roles = fitted_tagger(rows, senses, [list(map(ROLES.index, each.roles)) for each in known], len(ROLES), seed)
    manners = fitted_tagger(
        rows, senses, [list(map(MANNERS.index, each.manners)) for each in known], len(MANNERS), seed
    )

    features, gists = [], []
    for each, sense, example in zip(tokens, senses, known, strict=True):
        kept = [at for at, manner in enumerate(example.manners) if manner != "polite"]
        tags = [example.roles[at] for at in kept]
        features.append(question_features([each[at] for at in kept], tags, frame))
        gists.append(gist(sense[kept], tags))
    words, meaning = fitted_classifier(features, np.array(gists), *_targets(known), seed)
    return Weights(words, meaning, roles, manners, frame, digest())


def _hidden(tokens: Sequence[str], uses: Counter[str]) -> set[int]:
    random = Random(" ".join(tokens))  # so that a new example leaves the others alone
    return {at for at, token in enumerate(tokens) if random.random() < HALF_KNOWN / (HALF_KNOWN + uses[word_of(token)])}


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
