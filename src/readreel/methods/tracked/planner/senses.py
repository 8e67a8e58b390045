"""What each token means where it stands, as the embedder's network sees it. This places words that no example has."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from readreel.models.embedder import Embedder

Floats = NDArray[np.float32]


def senses_of(questions: Sequence[Sequence[str]], embedder: Embedder) -> list[Floats]:
    """For each question, a row of length 1 for each token. It is zero past what the network reads."""
    return [_unit(rows) for rows in embedder.word_vectors(questions)]


def gist(senses: Floats, roles: Sequence[str]) -> Floats:
    """One vector for a question: all of it, its opening, its subject, and the words around its spans."""
    tags = np.array(roles)
    parts = (senses, senses[:2], senses[tags == "subject"], senses[tags == "none"])
    return _unit(np.array([part.sum(0) for part in parts])).ravel()


def _unit(rows: Floats) -> Floats:
    return np.asarray(rows / np.maximum(np.linalg.norm(rows, axis=1, keepdims=True), 1e-6), np.float32)
