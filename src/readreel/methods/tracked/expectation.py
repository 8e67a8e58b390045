"""The sort of answer that an English question calls for, so that a reply of another sort counts for little."""

import re
from collections.abc import Callable
from typing import NamedTuple

from readreel.views.english import COLOURS, QUANTITY, VERB, WHAT, WHAT_COLOUR, is_english, plain
from readreel.words import is_number, squeezed, words

_COUNTS = "zero one two three four five six seven eight nine ten".split()  # noqa: SIM905
_SHADES = COLOURS | {"gray", "gold", "golden", "silver", "beige", "violet", "cyan", "maroon", "teal"}
_HEADINGS = {"left", "right", "straight", "ahead", "up", "down", "forward", "back", "north", "south", "east", "west"}
_NOUN_ENDS = rf"(?= (?:{VERB}|of|on|in|at|for|to|when|here|\w+ed|shown|given)\b|$)"
_REFUSAL = re.compile(
    r"^(?:unanswerable|unknown|unclear|none|n/a)$|^(?:i )?(?:cannot|cant|unable to) (?:tell|see|determine|read|be )"
    r"|\bnot? (?:\w+ ){0,3}(?:visible|shown|specified|mentioned|legible)\b"
)


class Expectation(NamedTuple):
    fits: Callable[[str], bool]
    written: bool = True  # the answer is read, where a colour or a shape is seen
    may_echo: bool = False  # the answer may be among the question's own words


def is_refusal(answer: str) -> bool:
    """Whether the model says that the picture does not show it."""
    return bool(_REFUSAL.search(plain(answer)))


def _among(allowed: set[str] | frozenset[str]) -> Expectation:
    return Expectation(lambda answer: bool(allowed.intersection(words(answer))), written=False)


TEXT = Expectation(lambda answer: words(answer) not in ([], ["yes"], ["no"]) and not is_refusal(answer))
A_NUMBER = Expectation(lambda answer: any(is_number(word) or word in _COUNTS for word in words(answer)))
_BY_WORDING = {
    WHAT_COLOUR: _among(_SHADES),
    r"\b(?:which|what) (?:way|side|direction)\b|\bleft or\b": _among(_HEADINGS),
    rf"{WHAT} shape\b": TEXT._replace(written=False),
    rf"{WHAT} (?:web ?site|web address|url|e-?mail)\b": Expectation(lambda answer: "." in answer),
    r"\bhow (?:much|many|far|fast|long|high|old)\b": A_NUMBER,
    rf"{WHAT}(?: (?!{VERB} )\w+){{0,2}}? {QUANTITY}{_NOUN_ENDS}": A_NUMBER,
}
_COUNTED = re.compile(rf"{WHAT} ({'|'.join(_COUNTS)}) (?:\w+ ){{0,2}}(letter|word)s\b|^which (letter|word)\b")


def expected_of(question: str) -> Expectation:
    text = plain(question)
    if not is_english(question):
        return Expectation(lambda answer: bool(words(answer)), may_echo=True)
    if counted := _COUNTED.search(text):
        parts = str.split if "word" in counted.groups() else squeezed
        count = _COUNTS.index(counted[1] or "one")
        return Expectation(lambda answer: TEXT.fits(answer) and len(parts(answer)) == count)
    expected = next((expected for wording, expected in _BY_WORDING.items() if re.search(wording, text)), TEXT)
    return expected._replace(may_echo=True) if " or " in text or text.endswith((" say", " read")) else expected
