"""What an English question's wording asks for. A question that fits no form here is left to the model."""

import re
from typing import NamedTuple

from readreel.words import fold, words

COLOURS = frozenset(("red", "orange", "yellow", "green", "blue", "purple", "pink", "white", "grey", "black", "brown"))
#: Which way each word points in the picture: across and down.
DIRECTIONS = {"left": (-1, 0), "right": (1, 0), "top": (0, -1), "upper": (0, -1), "bottom": (0, 1), "lower": (0, 1)}
#: Whether each says more (1) or less (-1).
COMPARATIVES = {
    **dict.fromkeys(("above", "over", "more than", "higher than", "greater than", "larger than", "faster than"), 1),
    **dict.fromkeys(("below", "under", "less than", "lower than", "fewer than", "smaller than", "slower than"), -1),
}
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
    start beginning end
"""
FILLER = frozenset(f"{_GRAMMAR} {_DISPLAY}".split()) | COLOURS | DIRECTIONS.keys()

WHAT = r"\b(?:which|what)(?: is| was| are| were)?(?: the)?"
WHAT_COLOUR = rf"^(?:in )?{WHAT}(?: \w+)? colou?rs?\b"
_BE = r"(?:is|are|was|were)"
_VERB = rf"(?:{_BE}|does|do|did|can|could|has|have|will|would|should)"
_PLACE = rf"(?:on|at|in|near|to|towards) the (?P<place>{'|'.join(DIRECTIONS)})(?:[- ]hand)?(?: side| half| part)?"
_PHRASE_END = r"(?= (?:on|in|at|that|which|according|say|read)\b|$)"
_WRITTEN = r"(?:listed|written|mentioned|named|advertised|printed)"

_HAND = r"(?:(?:on|at|to|in) )?(?:(?:the|our|my|your) )?(?:left|right)(?:[- ]hand)?(?: side)?"
_SIDE = (
    re.compile(r"(?:which|what) side(?: of (?P<reference>.+?))? (?:is|are|was|were|does|do|did) (?P<subject>.+)"),
    re.compile(rf"^(?:where )?{_VERB} (?P<subject>.+?),? {_HAND} or {_HAND}(?: of (?P<reference>.+))?"),
)
_SOONER = re.compile(r"^(?:which|what) .*?\b(?P<word>first|last)[,:] (?P<subject>.+?),? or (?P<reference>.+)")
_COLOUR = re.compile(rf"{WHAT_COLOUR} (?:is|are|was|were|of) (?P<subject>.+)")
_INK = re.compile(
    r"the (?:\w+ ){0,2}?(?:text|letter(?:ing)?|word|writing|font|name|number|title|logo)s?\b(?! sign| board| plate)"
)
_THING = r"(\w+(?: \w+)??)"
_SOUGHT = re.compile(
    rf"(?:name of|what is) the (?!name){_THING}(?= (?:called|of|on|in|at|by|for|with)\b|$)|^which {_THING} {_VERB} "
)
_MOMENT = re.compile(
    r"\b(?:at|near|towards) the (?:very )?(start|beginning|end)(?! of (?!(?:the|this) (?:video|clip)))"
)
_EXTREME = re.compile(rf"{WHAT} (?:(large|bigge|highe|greate|longe)|smalle|lowe|cheape|shorte)(?:r|st)\b")
_PLACEMENT = re.compile(rf"^{_BE} (?!there)(?P<subject>.+?) {_PLACE}(?: of (?P<reference>.+))?$")
_COMPARISON = re.compile(
    rf"^{_BE} (?P<subject>.+?)(?: listed| shown| written)? "
    rf"(?P<word>{'|'.join(COMPARATIVES)}) (?P<reference>.+)"
)
_VALUE = re.compile(
    rf"^{_BE} (?P<subject>the .+?) (?P<reference>{'|'.join(sorted(COLOURS))}|[$£€]?\d[\d.,]*%?(?: ?[mk]ph)?)$"
)
_ORDER = re.compile(
    rf"^(?:{_BE}|(?:does|do|did) .*?\b(?:pass|reach|see)|does|do|did) (?P<subject>.+?)"
    r"(?: come| appear| shown)? (?P<word>before|after|earlier|later)(?: than)? (?P<reference>.+)"
)
_PRESENCE = (
    re.compile(rf"^{_BE} (?:there )?(?P<subject>.+?) (?:(?:one of|among) .*)?(?P<written>{_WRITTEN})"),
    re.compile(rf"^{_VERB} .+ (?P<written>say|mention|list|name|advertise|read|include) (?P<subject>.+?){_PHRASE_END}"),
    re.compile(rf"^(?:{_BE} there|(?:can|do) (?:you|we|i) see) (?P<subject>.+?){_PHRASE_END}"),
)


class Form(NamedTuple):
    """A question taken apart: it asks how `subject` stands to `reference`, or to the picture."""

    question: str
    kind: str  # side, colour, sooner, order, comparison, presence, placement or value
    subject: str
    reference: str = ""
    word: str = ""  # the word that says how: "left", "before", "more than", "listed"


def keywords(text: str) -> list[str]:
    return [word for word in dict.fromkeys(words(text)) if word not in FILLER]


def is_closed(question: str) -> bool:
    """Whether the answer is yes or no."""
    return bool(re.match(rf"{_VERB} (?!you (?:tell|read|say))(?!.* or )", plain(question)))


def form_of(question: str) -> Form | None:
    text = plain(question)
    forms = [("side", pattern) for pattern in _SIDE] + [("colour", _COLOUR), ("sooner", _SOONER)]
    if is_closed(question):
        forms += [("order", _ORDER), ("comparison", _COMPARISON), *(("presence", pattern) for pattern in _PRESENCE)]
        forms += [("placement", _PLACEMENT), ("value", _VALUE)]
    for kind, pattern in forms:
        if found := pattern.search(text):
            parts = {name: part for name, part in found.groupdict().items() if part}
            return Form(text, kind, parts.pop("subject"), parts.pop("reference", ""), next(iter(parts.values()), ""))
    return None


def sought_in(question: str) -> str:
    """The thing that the question takes to be there: "bakery", for "what is the bakery called"."""
    found = _SOUGHT.search(plain(question))
    return next(filter(None, found.groups())) if found else ""


def moment_in(question: str) -> int:
    """-1 if it asks about the start of the video, 1 if about the end, and otherwise 0."""
    found = _MOMENT.search(plain(question))
    return 0 if not found else 1 if found[1] == "end" else -1


def extreme_in(question: str) -> int:
    """1 if it asks for the largest of some numbers, -1 if for the smallest, and otherwise 0."""
    found = _EXTREME.search(plain(question))
    return 0 if not found else 1 if found[1] else -1


def is_paraphrase(phrase: str) -> bool:
    """Whether the phrase describes a text, as "the price of diesel" does, and so need not be there word for word."""
    return bool(re.match(r"(?:the(?! words?\b)|any|that|to|they|we|you|it|there|how|when|where|if)\b", phrase))


def is_writing(phrase: str) -> bool:
    """Whether the phrase names the letters themselves, and not what they are on."""
    return bool(_INK.match(phrase))


def relation_in(question: str) -> tuple[str, str] | None:
    """Where the answer lies from something else, and that thing: ("top", "the exit") for "what is above the exit"."""
    for direction, pattern in _RELATIONS.items():
        if found := re.search(rf"\b(?:{pattern}) (.+?){_PHRASE_END}", plain(question)):
            return direction, found[1]
    return None


def plain(question: str) -> str:
    text = " ".join(fold(question).replace('"', " ").split()).rstrip("?.! ")
    return re.sub(r"^whats\b", "what is", text)
