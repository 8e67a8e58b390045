"""Spaces that the network leaves out: a pause in Chinese, and words or fields that stand close."""

from itertools import pairwise
from statistics import median

import numpy as np
import regex

from readreel.scan.ctc import STEP, Letter, Steps

_UNSPACED = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}ー]{2}")
_WORD_ENDS = regex.compile(r"[\p{L}\d%][\p{L}\d&]|\d-")
_FIELD_ENDS = regex.compile(r"(?<=\p{Lu}{2})(?=\p{Lu}\p{Ll})")
# The probabilities that are enough. Lower ones find more spaces, and split words.
BETWEEN_WORDS = 0.25
BETWEEN_CHARACTERS = 0.02  # the network has hardly seen one in Chinese
WIDE = 1.7  # times the usual distance between Chinese characters
OTHER_GROUND = 100  # levels of one colour


def with_spaces(letters: list[Letter], steps: Steps) -> list[Letter]:
    pairs = list(pairwise(letters))
    pitches = [after.x - before.x for before, after in pairs if _UNSPACED.fullmatch(before.text + after.text)]
    wide = WIDE * median(pitches) if len(pitches) > 2 else np.inf
    fields = {end.start() for end in _FIELD_ENDS.finditer("".join(letter.text for letter in letters))}
    spaced = letters[:1]
    for at, (before, after) in enumerate(pairs, 1):
        chance, pair = steps.chance(" ", before, after), before.text + after.text
        if _UNSPACED.fullmatch(pair):
            apart = chance > BETWEEN_CHARACTERS or after.x - before.x > wide
        else:
            apart = chance > BETWEEN_WORDS and bool(_WORD_ENDS.fullmatch(pair))
        if apart or (at in fields and _ground_changes(steps, before, after)):
            spaced.append(Letter(" ", max(chance, 0.5), before.last, after.first))
        spaced.append(after)
    return spaced


def _ground_changes(steps: Steps, before: Letter, after: Letter) -> bool:
    """As between the fields of a scoreboard, and not inside a name such as URLError."""
    x, reach = int(before.x + after.x) // 2, 5 * STEP
    left, right = steps.line[:, max(0, x - reach) : x], steps.line[:, x : x + reach]
    return bool(right.size and np.abs(np.median(left, (0, 1)) - np.median(right, (0, 1))).max() > OTHER_GROUND)
