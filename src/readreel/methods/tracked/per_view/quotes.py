"""A text, tied to the lines that it was read from."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rapidfuzz import fuzz

from readreel.geometry import Box
from readreel.views.view import Line, View
from readreel.words import numbers, squeezed, words

SAME_TEXT = 75  # fuzz.ratio
_TOKEN = re.compile(r"\S+")


class Quote(NamedTuple):
    """A run of words in a view's reading."""

    text: str
    lines: tuple[Line, ...]
    likeness: float

    @property
    def box(self) -> Box:
        return Box.around(line.box for line in self.lines)

    @property
    def is_whole(self) -> bool:
        return squeezed(self.text) == squeezed(" ".join(line.text for line in self.lines))


def quote_of(answer: str, view: View) -> Quote | None:
    """The run that is most like the answer, if any is like it. Another number is never like it."""
    wanted = squeezed(answer)
    runs = (run for run in _runs(view.lines, wanted) if run.likeness == 100 or numbers(run.text) == numbers(answer))
    best = max(runs, key=lambda quote: (quote.likeness, quote.is_whole), default=None)
    if best and best.likeness >= SAME_TEXT:
        return best
    inside = (line for line in view.lines if _holds(line.text, answer))  # as 15 is in "15%OFF"
    return next((Quote(answer, (line,), 100) for line in inside), None)


def _holds(text: str, answer: str) -> bool:
    wanted = squeezed(answer)
    inside = len(wanted) > 3 and wanted in squeezed(text) and set(numbers(answer)) <= set(numbers(text))
    return inside or wanted in words(text)


def _runs(lines: Sequence[Line], wanted: str) -> Iterator[Quote]:
    tokens = [(token, squeezed(token), line) for line in lines for token in _TOKEN.findall(line.text)]
    for first, (_, opening, _) in enumerate(tokens):
        run = ""
        for last in range(first, len(tokens) if opening else first):
            run += tokens[last][1]
            if len(run) > 1.5 * len(wanted):
                break
            if tokens[last][1] and (likeness := fuzz.ratio(run, wanted, score_cutoff=SAME_TEXT)):
                chosen = tokens[first : last + 1]
                spanned = {line.box: line for _, _, line in chosen}
                yield Quote(" ".join(token for token, _, _ in chosen), tuple(spanned.values()), likeness)


def without_echo(answer: str, question: str) -> str:
    """Drops the words at either end that only repeat the question: "Acme Bakery", asked of the bakery, is "Acme"."""
    asked, tokens = {form for word in words(question) for form in (word, word.removesuffix("s"))}, answer.split()
    fresh = [index for index, token in enumerate(tokens) if not set(words(token)) <= asked]
    return " ".join(tokens[fresh[0] : fresh[-1] + 1]) if fresh else ""


def singulars(text: str) -> set[str]:
    return {word.removesuffix("s") for word in words(text)}


def trimmed(text: str) -> str:
    """Without a bullet before it, or the punctuation that leads on from it."""
    return re.sub(r"^[^\w$£€#@(\[¿+.-]+|^- |[\s,;:/|-]+$", "", text)
