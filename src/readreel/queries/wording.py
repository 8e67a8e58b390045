"""A text's genre, from its form and its meaning. `benchmarks/fit_genres.py` fits the weights."""

import re
import zlib
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from readreel.models.embedder import Embedder
from readreel.queries.lexicon import classes_of
from readreel.words import fold, words

WEIGHTS = Path(__file__).with_name("genres.npz")
TRAITS = 4096  # columns that a text's traits are hashed into
TRAIT_WEIGHT = 0.25  # against the meaning: higher trusts the examples' very words more
LONGEST = 80  # characters: more cost time, and seldom change the genre


def genre_shares(texts: Sequence[str], embedder: Embedder) -> NDArray[np.float32]:
    """A row for each text, with the chance of each of `GENRES`."""
    scores = features(texts, embedder) @ _weights()
    odds = np.exp(scores - scores.max(1, keepdims=True))
    return np.asarray(odds / odds.sum(1, keepdims=True), np.float32)


def meanings(texts: Sequence[str], embedder: Embedder) -> NDArray[np.float32]:
    return embedder.stored_vectors([text[:LONGEST].lower() for text in texts])


def features(texts: Sequence[str], embedder: Embedder) -> NDArray[np.float32]:
    traits = np.zeros((len(texts), TRAITS), np.float32)
    for row, text in zip(traits, texts, strict=True):
        row[[zlib.crc32(trait.encode(errors="replace")) % TRAITS for trait in _traits(text[:LONGEST])]] = TRAIT_WEIGHT
    return np.hstack([meanings(texts, embedder), traits])


def _traits(text: str) -> list[str]:
    said = [_number_class(word) for word in words(text)] or [""]
    form = re.sub(r"[^\W\d_]+", "a", re.sub(r"\d", "0", fold(text)))
    letters = sum(map(str.isalpha, text))
    phrases = [(at, " ".join(said[at : at + count])) for at in range(len(said)) for count in (1, 2)]
    classes = [(at, name) for at, phrase in phrases for name in classes_of(phrase)]
    size = min(len(said), 5)
    return [
        *(f"holds {name}" for _, name in classes),
        *(f"holds {name} among {size}" for _, name in classes),
        *(f"holds {name} after {min(at, 1)}" for at, name in classes),
        *(f"holds {name} before {min(len(said) - at - 1, 2)}" for at, name in classes),
        *(f"word {word}" for word in said),
        *(f"mark {mark}" for mark in re.findall(r"[^\w\s]", text)),
        *(f"piece {piece}" for piece in form.split()),
        f"first {said[0]}",
        f"last {said[-1]}",
        f"ending {said[-1][-4:]}",
        f"only {said[0]}" if len(said) == 1 and said[0].startswith("#") else "",
        f"form {form}",
        f"words {min(len(said), 7)}",
        f"lines {min(len(text.splitlines()), 4)}",
        f"letters {letters if letters < 5 else letters.bit_length() + 2}",
    ]


def _number_class(word: str) -> str:
    if not word.isdecimal():
        return re.sub(r"\d+", "0", word)
    return "#round" if word[0] != "0" and int(word) <= 130 and not int(word) % 5 else f"#{len(word)}"


@cache
def _weights() -> NDArray[np.float32]:
    with np.load(WEIGHTS) as file:
        return np.asarray(file["weights"], np.float32)
