"""The character cells of a terminal or a code listing, which say exactly how many spaces there are and where."""

import re
from collections.abc import Sequence
from statistics import median
from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import Levenshtein
from rich.cells import cell_len

from readreel.scan.screens.pieces import QUOTES, Piece

FEWEST_LETTERS = 12
_RUN = re.compile(r"_+|([^\w\s])\1+")
_JOINER = re.compile(r"(?<=[^\W_])_(?=[^\W_])")


class Grid(NamedTuple):
    pitch: float
    origin: float

    def cell(self, x: float) -> int:
        return int((x - self.origin) // self.pitch)

    def first_cell(self, piece: Piece) -> int:
        return self.cell(piece.box.x1 + 0.25 * self.pitch)

    def inked(self, piece: Piece) -> str:
        """`x` for each of the piece's cells that holds ink, and a space for each that does not."""
        cells = range(self.first_cell(piece), self.cell(piece.box.x2 - 0.25 * self.pitch) + 1)
        middles = (self.origin + (cell + 0.5) * self.pitch - piece.box.x1 for cell in cells)
        spans = (slice(max(0, round(x - self.pitch / 4)), round(x + self.pitch / 4) + 1) for x in middles)
        return "".join(" x"[bool(piece.ink[span].any())] for span in spans)

    def holds(self, piece: Piece) -> bool:
        letters = cell_len(piece.text.replace(" ", ""))
        fits = abs(self.inked(piece).count("x") - letters) <= (letters > 1) + 0.08 * letters
        return piece.text == QUOTES or (fits and (letters < 2 * FEWEST_LETTERS or _step(self, [piece]) > 0.15))

    def spaced(self, piece: Piece) -> str:
        """The piece's letters with the spaces that its ink shows: a recogniser drops some, and reads a run as one."""
        text, inked = piece.text, self.inked(piece)
        if text == QUOTES:
            return inked.replace("x", QUOTES)
        if cell_len(text) != len(text):
            return text
        letters = text.replace(" ", "")
        if inked.count("x") != len(letters):
            letters = _recounted(text, inked)
        if inked.count("x") == len(letters):
            supply = iter(letters)
            return "".join(next(supply) if cell == "x" else " " for cell in inked)
        pattern, result = "".join(" x"[letter != " "] for letter in text), ""
        for kind, start, stop, cell_start, cell_stop in Levenshtein.opcodes(pattern, inked).as_list():
            result += text[start:stop] if kind != "insert" else " " * inked[cell_start:cell_stop].count(" ")
        return result


def _recounted(text: str, inked: str) -> str:
    """The letters, with a run such as `__` or `---` made as long as the ink says: a recogniser loses count."""
    words, spans = text.split(), inked.split()
    if len(words) != len(spans):
        return "".join(words)
    return "".join(_stretched(word, len(span)) for word, span in zip(words, spans, strict=True))


def _stretched(word: str, length: int) -> str:
    """The shortest run grows first. An underscore has no gap from the next, so one may well be two."""
    while len(word) < length and (runs := list(_RUN.finditer(word))):
        joiners = {joiner.start() for joiner in _JOINER.finditer(word)}
        at = min(runs, key=lambda run: (run.start() in joiners, len(run[0]))).start()
        word = word[: at + 1] + word[at:]
    while len(word) > length and len(longest := max((run[0] for run in _RUN.finditer(word)), key=len, default="")) > 1:
        word = word.replace(longest, longest[1:], 1)
    return word


def grid_of(pieces: Sequence[Piece]) -> Grid | None:
    """The grid that most of the text is set on, if there is one."""
    long = [piece for piece in pieces if len(piece.text) >= 4]
    if sum(len(piece.text) for piece in long) < FEWEST_LETTERS:
        return None
    rough = median(piece.box.width / (cell_len(piece.text) - 0.2) for piece in long for _ in piece.text)
    left, right = int(min(piece.box.x1 for piece in long)), int(max(piece.box.x2 for piece in long))
    ink = np.zeros(right - left)
    for piece in long:
        ink[int(piece.box.x1) - left :][: len(piece.ink)] += piece.ink - piece.ink.mean()
    # Letters that keep to a pitch, row upon row, make a sharp peak in the spectrum of the ink's columns.
    size = 64 * len(ink)
    spectrum, frequencies = np.fft.rfft(ink, size), np.fft.rfftfreq(size)
    peak = int(np.argmax(np.abs(spectrum) * (np.abs(frequencies * rough - 1) < 0.15)))
    if not peak:
        return None
    pitch = 1 / float(frequencies[peak])
    grid = Grid(pitch, left + 0.5 - pitch * (0.5 + float(np.angle(spectrum[peak])) / (2 * np.pi)))
    held = [piece for piece in long if grid.holds(piece)]
    if sum(len(piece.text) for piece in held) <= 0.5 * sum(len(piece.text) for piece in long):
        return None
    # A few words keep step by chance, and figures are of one width in most type.
    words = [piece for piece in held if any(map(str.isalpha, piece.text))] or held
    return grid if _step(grid, words) > 0.3 + 2 / sum(len(piece.text) for piece in words) ** 0.5 else None


def _step(grid: Grid, pieces: Sequence[Piece]) -> float:
    """How surely the gaps between letters fall on the cells' edges. In proportional type they fall all over: 0."""
    gaps = np.concatenate([piece.box.x1 + 0.5 + np.flatnonzero(~piece.ink) for piece in pieces])
    inks = np.concatenate([piece.box.x1 + 0.5 + np.flatnonzero(piece.ink) for piece in pieces])
    gap, ink = (np.cos(2 * np.pi * (xs - grid.origin) / grid.pitch).sum() / max(1, len(xs)) for xs in (gaps, inks))
    return float(gap - ink)
