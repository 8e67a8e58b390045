"""Vietnamese, most of whose vowels the built-in recogniser has no symbol for.

A small second head spells them from the network's own features. `benchmarks/fit_vietnamese.py` fits it.
"""

import re
import string
import unicodedata
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from readreel.scan.ctc import Letter, Steps, letters_in

WEIGHTS = Path(__file__).with_name("vietnamese.npz")
TONES = "\u0300\u0301\u0303\u0309\u0323"
_VOWELS = [unicodedata.normalize("NFC", vowel + tone) for vowel in "aăâeêioôơuưy" for tone in ("", *TONES)]
_ACCENTED = [letter for letter in (*_VOWELS, "đ") if not letter.isascii()]
ALPHABET = ["", " ", *string.digits, *string.ascii_letters, *string.punctuation, *_ACCENTED, *map(str.upper, _ACCENTED)]

ONSETS = "b c ch d đ g gh gi h k kh l m n ng ngh nh p ph qu r s t th tr v x"
OPEN_RHYMES = "a e ê i o ô ơ u ư y ai ao au ay âu ây eo êu ia iêu yêu iu oa oe oi ôi ơi oai oay ua uê ui uy uôi uây "
OPEN_RHYMES += "ưa ưi ưu ươi ươu uơ uya uyu oeo"
NUCLEI, CODAS = "a ă â e ê i o ô ơ u ư iê yê oa oă oe uâ uô ươ uyê uy uê", "c ch m n ng nh p t"
_SYLLABLE = re.compile(f"({ONSETS})?({OPEN_RHYMES}|({NUCLEI})({CODAS}))".replace(" ", "|"))
_TELLTALES = frozenset("ơưđƠƯĐ")  # which the network does spell
SURE = 0.4  # for the least likely letter; lower lets wrong tones through


def may_be_vietnamese(letters: list[Letter]) -> bool:
    return any(letter.text in _TELLTALES for letter in letters)


def as_vietnamese(steps: Steps) -> list[Letter] | None:
    """The line, if it surely reads as Vietnamese syllables."""
    weights = _weights()
    hidden = np.maximum(0, np.hstack([steps.features, steps.shapes]) @ weights["first"] + weights["first_bias"])
    around = np.pad(hidden, ((1, 1), (0, 0)))
    hidden = np.maximum(0, np.hstack([around[:-2], hidden, around[2:]]) @ weights["second"] + weights["second_bias"])
    logits = np.hstack([steps.features, hidden]) @ weights["last"] + weights["last_bias"]
    best = 1 / np.exp(logits - logits.max(1, keepdims=True)).sum(1)
    letters = letters_in(steps._replace(symbols=logits.argmax(1), probabilities=best), ALPHABET)
    words = re.findall(r"[^\W\d_]+", "".join(letter.text for letter in letters))
    accented = [word for word in words if not word.isascii()]
    if not accented or not all(map(_is_syllable, accented)) or sum(map(_is_syllable, words)) < len(words) / 2:
        return None
    return letters if all(letter.confidence > SURE for letter in letters if letter.text.isalpha()) else None


def _is_syllable(word: str) -> bool:
    toneless, tones = re.subn(f"[{TONES}]", "", unicodedata.normalize("NFD", word.lower()))
    return tones <= 1 and bool(_SYLLABLE.fullmatch(unicodedata.normalize("NFC", toneless)))


@cache
def _weights() -> dict[str, Any]:
    with np.load(WEIGHTS) as file:
        return {name: values.astype(np.float32) for name, values in file.items()}
