"""The parts of an English question that say where to look. In another language none is found."""

import re

from readreel.words import fold, words

COLOURS = frozenset(("red", "orange", "yellow", "green", "blue", "purple", "pink", "white", "grey", "black", "brown"))
#: Which way each word points in the picture: across and down.
DIRECTIONS = {"left": (-1, 0), "right": (1, 0), "top": (0, -1), "upper": (0, -1), "bottom": (0, 1), "lower": (0, 1)}
_RELATIONS = {
    "top": r"above|over|on top of|before",
    "bottom": r"below|under|underneath|beneath|after",
    "left": r"left of",
    "right": r"right of",
    "beside": r"next to|beside|alongside|adjacent to",
}
_GRAMMAR = """
    a an the this that these those it its they them their we us you i my our there here one any some other
    what which who whose where when why how much many is are was were be been being do does did can could may will
    would should has have had of on in at to by for from with about as and or than into across along near behind
    above over below under underneath beneath before after next beside directly just also first last
"""
# Words that say how text is shown, and so do not help to find it.
_DISPLAY = """
    sign signs board boards text word words letter letters line caption label list item items name named called
    written shown say says listed mention mentioned displayed printed appear appears seen visible posted given
    video clip picture image frame screen side corner large small big tall round colour color sell offer serve
    start beginning end final
"""
FILLER = frozenset(f"{_GRAMMAR} {_DISPLAY}".split()) | COLOURS | DIRECTIONS.keys()

_ENGLISH = frozenset(
    ("the", "this", "is", "are", "does", "do", "what", "which", "who", "how", "where", "when", "there")
)

WHAT = r"\b(?:which|what)(?: is| was| are| were)?(?: the)?"
WHAT_COLOUR = rf"^(?:in )?{WHAT}(?: \w+)? colou?rs?\b"
BE = r"(?:is|are|was|were)"
VERB = rf"(?:{BE}|does|do|did|can|could|has|have|will|would|should)"
QUANTITY = r"(?:number|price|cost|fare|limit|speed|distance|time|year|score|discount|temperature)"

_LEAD_IN = re.compile(
    r"^(?:(?:in|from|according to|going by|looking at) [^,]+, )?(?:please )?"
    r"(?P<request>(?:(?:can|could|would|do) (?:you|i) (?:please )?)?(?:tell me|give me|know|have|read|see(?= wh)) )?"
)
_THING = r"(\w+(?: \w+)??)"
_SOUGHT = re.compile(
    rf"(?:name of|what is|colou?r (?:is|are|of)|way does) the (?!name|\w* ?colou?r){_THING}"
    rf"(?= (?:called|of|on|in|at|by|for|with|sign|arrow|point)\b|$)|^which (?!way|side|colou?r){_THING} {VERB} "
)
_MOMENT = re.compile(
    r"\b(?:at|near|towards) the (?:very )?(?:(start|beginning)|end)(?! of (?!(?:the|this) (?:video|clip)))"
    r"|\bthe final\b"
)
_EXTREME = re.compile(rf"{WHAT} (?:(large|bigge|highe|greate|longe)|smalle|lowe|cheape|shorte)(?:r|st) .*?\b{QUANTITY}")
_RELATION_END = r"(?= (?:on|in|at|that|which|according|say|read)\b|$)"


def plain(question: str) -> str:
    """Folded, and without politeness: "Could you tell me the price?" is "what is the price"."""
    text = " ".join(re.sub('["“”]', " ", fold(question)).split()).rstrip("?.! ")
    lead_in = _LEAD_IN.match(text)
    assert lead_in
    rest = text[lead_in.end() :]
    if lead_in["request"] and not re.match(r"wh(?!ether)|how ", rest):
        return f"what is {rest}" if rest.startswith("the ") else text
    return re.sub(r"^whats\b", "what is", rest)


def keywords(text: str) -> list[str]:
    return [word for word in dict.fromkeys(words(text)) if word not in FILLER]


def is_english(question: str) -> bool:
    return not _ENGLISH.isdisjoint(words(plain(question)))


def is_closed(question: str) -> bool:
    """Whether the answer is yes or no."""
    text = plain(question)
    return bool(re.match(rf"{VERB} (?!.* or )", text)) and (is_english(text) or not text.startswith("was "))


def sought_in(question: str) -> str:
    """The thing that the question takes to be there: "bakery", for "what is the bakery called"."""
    found = _SOUGHT.search(plain(question))
    return next(filter(None, found.groups())) if found else ""


def moment_in(question: str) -> int:
    """-1 if it asks about the start of the video, 1 if about the end, and otherwise 0."""
    found = _MOMENT.search(plain(question))
    return 0 if not found else -1 if found[1] else 1


def extreme_in(question: str) -> int:
    """1 if it asks for the largest of some numbers, -1 if for the smallest, and otherwise 0."""
    found = _EXTREME.search(plain(question))
    return 0 if not found else 1 if found[1] else -1


def relation_in(question: str) -> tuple[str, str, str]:
    """Where the answer lies from something else: ("top", "above", "the exit"), for "what is above the exit"."""
    for direction, pattern in _RELATIONS.items():
        if found := re.search(rf"\b({pattern}) (?!\W?\d)(.+?){_RELATION_END}", plain(question)):
            return direction, found[1], found[2]
    return "", "", ""
