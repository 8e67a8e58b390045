"""The parts of an English question that say where to look. In another language none is found."""

import re

from readreel.words import fold, words

COLOURS = frozenset(("red", "orange", "yellow", "green", "blue", "purple", "pink", "white", "grey", "black", "brown"))
#: Which way each word points in the picture: across and down.
DIRECTIONS = {"left": (-1, 0), "right": (1, 0), "top": (0, -1), "upper": (0, -1), "bottom": (0, 1), "lower": (0, 1)}
_GRAMMAR = """
    a an the this that these those it its they them their we us you i my our there here one any some other
    what which who whose where when why how much many is are was were be been being do does did can could may will
    would should has have had of on in at to by for from with about as and or than into across along near behind
    above over below under underneath beneath before after next beside directly just also first last
    whats me he she his her him your please pls tell get got go going gets up out so far kind type most much
    highest lowest largest smallest biggest second third earlier later again very times whether if
"""
# Words that say how text is shown, and so do not help to find it.
_DISPLAY = """
    sign signs board boards text word words letter letters line caption label list item items name named called
    written shown say says listed mention mentioned displayed printed appear appears seen visible posted given
    video clip picture image frame screen side corner large small big tall round colour color sell offer serve
    start beginning end final show shows showing shown read reads see saw pass passed come comes say said
"""
FILLER = frozenset(f"{_GRAMMAR} {_DISPLAY}".split()) | COLOURS | DIRECTIONS.keys()

_MOMENT = re.compile(
    r"\b(?:at|near|towards) the (?:very )?(?:(start|beginning)|end)(?! of (?!(?:the|this) (?:video|clip)))"
    r"|\bthe final\b"
)


def keywords(text: str) -> list[str]:
    return [word for word in dict.fromkeys(words(text)) if word not in FILLER]


def moment_in(question: str) -> int:
    """-1 if it asks about the start of the video, 1 if about the end, and otherwise 0."""
    found = _MOMENT.search(fold(question))
    return 0 if not found else -1 if found[1] else 1
