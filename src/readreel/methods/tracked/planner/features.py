"""A question's tokens, and what the models see of them."""

import re
import zlib
from collections.abc import Container, Iterable, Iterator, Sequence
from functools import cache, lru_cache
from itertools import groupby, islice, pairwise
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from readreel.words import fold

DATA = Path(__file__).with_name("data")
CLASSES = DATA / "classes.txt"

#: Features are hashed to this many rows. More rows collide less and make a larger file.
QUESTION_ROWS = 2**16
TOKEN_ROWS = 2**17
#: What is read of a question. It bounds the time that a pasted page takes.
MOST_TOKENS = 64
LONGEST_WORD = 24
#: How much a run of letters counts against a word. More forgives typos, and leans more on the examples' nouns.
LETTERS_WEIGHT = 0.3
#: The same for each part of the gist, whose length is 1. More helps with new words, and blurs "first" with "last".
MEANING_WEIGHT = 4.0

_TOKEN = re.compile(r"\w+(?:['\u2019.:,/@&-]\w+)*|[^\w\s]")
_ENDING = re.compile(r"(?<=\w\w)(?:ed|ing|est|er|ly|(?<!s)s)$")

Rows = NDArray[np.intp]


def tokens_of(text: str) -> list[re.Match[str]]:
    return list(islice(_TOKEN.finditer(text), MOST_TOKENS))


@lru_cache(maxsize=20_000)
def word_of(token: str) -> str:
    """Folded, with numbers reduced to their shape."""
    return re.sub(r"\d+", "0", fold(token))[:LONGEST_WORD] or token


def question_features(
    tokens: Sequence[str], roles: Sequence[str], frame: Container[str]
) -> tuple[Rows, NDArray[np.float32]]:
    """Rows, and how much each counts. `frame` has the words that shape questions, as against those asked about."""
    words = ["^", *(word_of(token) for token in tokens if token not in "?.!¿"), "$"]
    outline = [word for word, _ in groupby(word if word in frame or word in "^$" else "_" for word in words)]
    whole = [
        *words,
        *(f"{one} {two}" for one, two in pairwise(words)),
        *(f"{one} * {two}" for one, two in zip(words, words[2:], strict=False)),
        *(f"{words[1]} > {word}" for word in words[2:]),
        *(f"early {word}" for word in words[1:5]),
        *("/".join(outline[at : at + length]) for length in (2, 3) for at in range(len(outline) - length + 1)),
        *_around_spans([word_of(token) for token in tokens], roles),
    ]
    letters = [f"#{f'<{word}>'[at : at + 4]}" for word in words[1:-1] for at in range(len(word) - 1)]
    counts = dict.fromkeys(_hashed(letters, QUESTION_ROWS), LETTERS_WEIGHT)
    counts |= dict.fromkeys(_hashed(whole, QUESTION_ROWS), 1.0)
    return np.array(list(counts)), np.array(list(counts.values()), np.float32)


def _around_spans(words: Sequence[str], roles: Sequence[str]) -> Iterator[str]:
    """The word before an anchor says how it is meant, and the last word of a subject says what sort of thing it is."""
    before: list[str] = []
    for role, run in groupby(zip(words, roles, strict=True), key=lambda pair: pair[1]):
        span = [word for word, _ in run if word not in ("the", "a", '"')]
        if role == "none":
            before = span
        elif span:
            yield from (f"{role} ends {span[-1]}", f"{role} is {' '.join(span)}", f"has {role}")
            yield from (f"{role} after {' '.join(before[-length:])}" for length in (1, 2))
            yield from (f"{word} leads to {role}" for word in before[-3:])


def token_features(tokens: Sequence[str], frame: Container[str], unknown: Container[int] = ()) -> Rows:
    """Rows for each token. Those at the places in `unknown` are treated as words that no example has."""
    words = ["?" * 2 if at in unknown else word_of(token) for at, token in enumerate(tokens)]
    shapes = [_shape(token) for token in tokens]
    classes = [_classes().get(word_of(token), "_") for token in tokens]
    marks = [word if word in frame else part for word, part in zip(words, classes, strict=True)]
    parts = (
        ["^"] * 3 + [shape if part == "_" else part for part, shape in zip(classes, shapes, strict=True)] + ["$"] * 2
    )
    phrases, phrase_at = _outline(classes)
    kinds = [shape if mark == "_" else mark for mark, shape in zip(marks, shapes, strict=True)]
    outline, run_at = _outline(marks)
    words, kinds = (["^", "^", *each, "$", "$"] for each in (words, kinds))
    opening, has_or = " ".join(outline[3:5]), not {"or", "oder", "ou", "o", "vs"}.isdisjoint(words)
    names: list[str] = []
    for at, run in enumerate(run_at):
        w2, w1, word, v1, v2 = words[at : at + 5]
        k2, k1, kind, j1, j2 = kinds[at : at + 5]
        b3, b2, b1, mark, a1, a2, a3 = outline[run : run + 7]
        p2, p1, part, q1, q2 = parts[at + 1 : at + 6]
        c3, c2, c1, phrase, d1, d2, _ = phrases[phrase_at[at] : phrase_at[at] + 7]
        unknowns = min(outline[3 : run + 3].count("_"), 3)
        seen = (
            word, w1, v1, w2, v2, f"{w1} {word}", f"{word} {v1}", shapes[at], kind, f"{k1} {kind}", f"{kind} {j1}",
            f"{k1} {kind} {j1}", f"{k2} {k1} {mark}", f"{mark} {j1} {j2}", f"{b1} {mark}", f"{b2} {b1} {mark}",
            f"{b3} {b2} {b1} {mark}", f"{mark} {a1}", f"{mark} {a1} {a2}", f"{mark} {a1} {a2} {a3}",
            f"{b1} {mark} {a1}", f"{opening} {b1} {mark}", f"{opening} {unknowns} {mark}", f"{has_or} {b1} {mark}",
            f"{outline[3]} {mark} {a1}", f"{unknowns} {mark}", f"{min(at, 6)} {mark}", f"{has_or} {unknowns} {mark}",
            part, f"{p1} {part}", f"{part} {q1}", f"{p2} {p1} {part}", f"{p1} {part} {q1}", f"{part} {q1} {q2}",
            f"{c1} {phrase}", f"{c2} {c1} {phrase}", f"{c3} {c2} {c1} {phrase}", f"{c1} {phrase} {d1}",
            f"{phrase} {d1} {d2}", f"{unknowns} {c2} {c1} {phrase}", f"{phrases[3]} {unknowns} {phrase} {d1}",
        )  # fmt: skip
        names += [f"{number} {name}" for number, name in enumerate(seen)]
    return np.array(_hashed(names, TOKEN_ROWS)).reshape(len(tokens), -1)


def _outline(marks: Sequence[str]) -> tuple[list[str], list[int]]:
    """Each run of a mark once, with three places of padding at each end, and the run that each token is in."""
    runs = [(mark, len(list(run))) for mark, run in groupby(marks)]
    run_at = [number for number, (_, length) in enumerate(runs) for _ in range(length)]
    return ["^"] * 3 + [mark for mark, _ in runs] + ["$"] * 3, run_at


@cache
def _classes() -> dict[str, str]:
    lines = [line.split() for line in CLASSES.read_text("utf-8").splitlines() if not line.startswith("#")]
    return {word: name for name, *words in lines for word in words}


@lru_cache(maxsize=20_000)
def _shape(token: str) -> str:
    if any(map(str.isdigit, token)):
        return "_0"
    ending = _ENDING.search(token[-LONGEST_WORD:].lower())
    return "_A" if token.istitle() else f"_{ending[0] if ending else ''}"


def _hashed(names: Iterable[str], rows: int) -> list[int]:
    return [zlib.crc32(name.encode()) % rows for name in names]
