"""What each token means where it stands, as the embedder's network sees it. This places words that no example has."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from readreel.models.embedder import BATCH, Embedder

Floats = NDArray[np.float32]


def senses_of(questions: Sequence[Sequence[str]], embedder: Embedder) -> list[Floats]:
    """For each question, a row of length 1 for each token. It is zero past what the network reads."""
    tokenizer, network = embedder._loaded  # `vectors` gives only the mean over a text
    by_length = sorted(range(len(questions)), key=lambda at: len(" ".join(questions[at])))
    senses: dict[int, Floats] = {}
    for first in range(0, len(by_length), BATCH):
        batch = by_length[first : first + BATCH]
        rows = tokenizer.encode_batch([questions[at] for at in batch], is_pretokenized=True)
        pieces, mask = np.array([row.ids for row in rows]), np.array([row.attention_mask for row in rows])
        states = network({"input_ids": pieces, "attention_mask": mask, "token_type_ids": 0 * mask})[0]
        for at, row, state in zip(batch, rows, states, strict=True):
            owners = np.array([-1 if owner is None else owner for owner in row.word_ids])
            senses[at] = _unit((np.arange(len(questions[at]))[:, None] == owners) @ state)
    return [senses[at] for at in range(len(questions))]


def gist(senses: Floats, roles: Sequence[str]) -> Floats:
    """One vector for a question: all of it, its opening, its subject, and the words around its spans."""
    tags = np.array(roles)
    parts = (senses, senses[:2], senses[tags == "subject"], senses[tags == "none"])
    return _unit(np.array([part.sum(0) for part in parts])).ravel()


def _unit(rows: Floats) -> Floats:
    return np.asarray(rows / np.maximum(np.linalg.norm(rows, axis=1, keepdims=True), 1e-6), np.float32)
