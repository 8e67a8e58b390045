"""Fits the weights with which `find` tells a text's genre, to the examples in genres.txt."""

import re
from pathlib import Path
from random import Random

import numpy as np
from scipy.sparse import csr_array
from scipy.special import softmax

from readreel.models.embedder import Embedder
from readreel.queries.genres import GENRES
from readreel.queries.lexicon import LEXICON, word_lists
from readreel.queries.wording import WEIGHTS, features

EXAMPLES = Path(__file__).with_name("genres.txt")
PER_PATTERN, FEWEST = 14, 160
STEPS, RATE, DECAY = 300, 8.0, 1.5e-5
_ONSETS = "b br c ch cl d f fl g gr h j k l m n p qu r s sh st t tr v w z".split()  # noqa: SIM905
_VOWELS = "a e i o u a e i o ar er or el an in on ea ou".split()  # noqa: SIM905
_CODAS = ",,,,x,n,s,ra,co,tec,ham,ville,ton,berg,land,worth,well,son,ia,o,ly,ck".split(",")  # noqa: SIM905


def patterns() -> tuple[dict[str, list[str]], dict[str, list[str]]]:
    """The slots' words, and each genre's patterns."""
    head, *parts = re.split(r"^\[([a-z ]+)\]$", EXAMPLES.read_text("utf-8"), flags=re.MULTILINE)
    slots = word_lists(LEXICON.read_text("utf-8") + head)
    return slots, {name: re.split("; |\n", body.strip()) for name, body in zip(parts[::2], parts[1::2], strict=True)}


def filled(pattern: str, slots: dict[str, list[str]], random: Random) -> str:
    def word(slot: re.Match[str]) -> str:
        if span := re.fullmatch(r"(\d+)-(\d+)(?:/(\d+))?", slot[1]):
            return str(random.randrange(int(span[1]), int(span[2]) + 1, int(span[3] or 1)))
        if slot[1] == "coined":
            syllables = (random.choice(_ONSETS) + random.choice(_VOWELS) for _ in range(random.choice((1, 2, 2, 2, 3))))
            return ("".join(syllables) + random.choice(_CODAS)).capitalize()
        return filled(random.choice(slots[slot[1]]), slots, random)

    return re.sub(r"\{([^}]+)\}", word, pattern).replace("|", "\n")


def misread(text: str, random: Random) -> str:
    """A scan now and then drops a letter or a space."""
    places = [at for at, letter in enumerate(text) if letter.isalpha() or letter == " "]
    if len(places) < 9 or random.random() > 0.15:
        return text
    at = random.choice(places)
    return text[:at] + text[at + 1 :]


def examples(seed: int) -> list[tuple[str, int]]:
    (slots, genres), found = patterns(), []
    for number, name in enumerate(GENRES):
        random = Random(f"{seed} {name}")
        for count in range(max(FEWEST, PER_PATTERN * len(genres[name])) * (2 if name in ("shop", "name") else 1)):
            found.append((misread(filled(genres[name][count % len(genres[name])], slots, random), random), number))
    return found


def fitted(rows: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """Softmax regression, by gradient descent with momentum."""
    sparse, wanted = csr_array(rows), np.eye(len(GENRES), dtype="f4")[labels]
    weights, velocity = np.zeros((2, rows.shape[1], len(GENRES)), "f4")
    for _ in range(STEPS):
        error = softmax(sparse @ weights, axis=1) - wanted
        velocity = 0.9 * velocity - RATE * (sparse.T @ error / len(rows) + DECAY * weights)
        weights += velocity
    return weights


def main() -> None:
    texts, labels = zip(*examples(0), strict=True)
    rows = features(texts, Embedder())
    weights = fitted(rows, np.array(labels))
    np.savez_compressed(WEIGHTS, weights=weights.astype("f2"), genres=list(GENRES))
    print(f"Wrote {WEIGHTS}: {np.mean((rows @ weights).argmax(1) == labels):.1%} of {len(texts)} examples fit")


if __name__ == "__main__":
    main()
