"""The recognition network's steps along a line, and the letters that they spell."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from readreel.frame import Pixels

STEP = 8  # pixels of the line
MARKS = " ."  # what the network often sees and then leaves out


class Steps(NamedTuple):
    """What the network made of each slice of a straightened `line`."""

    line: Pixels
    symbols: NDArray[np.int32]  # the likeliest, 0 for a blank
    probabilities: NDArray[np.float32]  # of those
    marks: dict[str, NDArray[np.float32]]  # the probability of each of `MARKS` that the network knows
    features: NDArray[np.float32]  # what the symbols were told from
    shapes: NDArray[np.float32]  # earlier features, which still show marks that no symbol has

    def chance(self, mark: str, before: "Letter", after: "Letter") -> float:
        """That the mark lies between two letters."""
        return float(self.marks[mark][before.last : after.first + 1].max()) if mark in self.marks else 0.0


class Letter(NamedTuple):
    text: str
    confidence: float
    first: int  # step
    last: int

    @property
    def x(self) -> float:
        return (self.first + self.last + 1) * STEP / 2


def letters_in(steps: Steps, alphabet: Sequence[str]) -> list[Letter]:
    """Repeats merge, blanks go, and so do spaces at either end."""
    letters: list[Letter] = []
    previous = 0
    for at, (symbol, probability) in enumerate(zip(steps.symbols.tolist(), steps.probabilities.tolist(), strict=True)):
        if symbol and symbol == previous:
            letters[-1] = letters[-1]._replace(confidence=max(letters[-1].confidence, probability), last=at)
        elif symbol:
            letters += [Letter(text, probability, at, at) for text in alphabet[symbol]]
        previous = symbol
    visible = [at for at, letter in enumerate(letters) if not letter.text.isspace()]
    return letters[visible[0] : visible[-1] + 1] if visible else []
