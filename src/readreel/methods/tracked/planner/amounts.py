"""The time and the rank that a question names."""

import re

from readreel.errors import UsageError
from readreel.timecodes import parse_time
from readreel.words import fold

_COUNTS = "one two three four five six seven eight nine ten eleven twelve".split()  # noqa: SIM905
_SPELLED = {word: float(count) for count, word in enumerate(_COUNTS, 1)} | {
    "fifteen": 15, "twenty": 20, "thirty": 30, "forty": 40, "fifty": 50, "sixty": 60, "ninety": 90, "half a": 0.5,
    "half an": 0.5, "a": 1, "an": 1,
}  # fmt: skip
_AMOUNT = rf"\d{{1,6}}(?:\.\d+)?|(?:{'|'.join(_SPELLED)})(?:[ -](?:{'|'.join(_COUNTS)}))?\b"
_UNIT = r"s(?:ec(?:ond[eo]?)?s?|ekunden?|egundos?)?|m(?:in(?:ut[eo]n?)?s?)?|h(?:(?:ou)?rs?)?"
_LENGTH = re.compile(rf"(?<![\d.])(?:\b|(?<=[hm]))({_AMOUNT})[ -]?({_UNIT})(?![a-z])")
_MARK = re.compile(r"\b(?:(second|sekunde|segundo|t)|minut[eo])[ =](\d{1,6}(?:\.\d+)?)\b")
_CLOCK = re.compile(r"(?<![\d:])\d{1,3}(?::\d\d){1,2}(?:\.\d+)?(?![\d:]| ?[ap]m\b)")
_SECONDS = {"s": 1, "m": 60, "h": 3600}

_ORDINALS = (
    r"second|zweite\w?|deuxieme|segund[oa]", r"third|dritte\w?|troisieme|tercer[oa]?",
    r"fourth|vierte\w?|quatrieme|cuart[oa]", r"fifth|funfte\w?|cinquieme|quint[oa]", "sixth", "seventh", "eighth",
    "ninth", "tenth", "eleventh", "twelfth",
)  # fmt: skip
_NUMBERED = re.compile(
    r"\b(\d{1,4})(?:st|nd|rd|th)\b|(?:\b(?:number|no|slide|step|row|line|item|point|bullet|page|column)|#)\.? ?"
    rf"(\d{{1,4}}|{'|'.join(_COUNTS)})\b"
)
_FROM_THE_END = re.compile(r"\b(?:to|from)[ -](?:the )?(?:last|end|bottom)\b|(?:nd|rd|th)[ -]last\b")


def time_in(question: str) -> float | None:
    """Seconds, from "1:10", "30 seconds", "2 min 5 s" or "minute 3"."""
    text = fold(question)
    if clock := _CLOCK.search(text):
        try:
            return parse_time(clock[0])
        except UsageError:  # as 3:75, which is a score or a ratio
            return None
    if lengths := _LENGTH.findall(text):
        return sum(_amount(amount) * _SECONDS[unit[0]] for amount, unit in lengths)
    mark = _MARK.search(text)
    return float(mark[2]) * (1 if mark[1] else 60) if mark else None


def rank_in(question: str) -> int | None:
    """3, from "third", "3rd" or "step 3". Negative if counted from the end."""
    text = fold(question)
    if re.search(r"\b(?:penultimate|next[ -]to[ -]last|last but one)\b", text):
        return -2
    rank = next((rank for rank, word in enumerate(_ORDINALS, 2) if re.search(rf"\b(?:{word})\b", text)), None)
    if rank is None and (numbered := _NUMBERED.search(text)):
        rank = int(_amount(numbered[1] or numbered[2])) or None
    return -rank if rank and _FROM_THE_END.search(text) else rank


def _amount(text: str) -> float:
    if text[0].isdecimal():
        return float(text)
    return _SPELLED.get(text) or sum(_SPELLED.get(word, 0) for word in re.split("[ -]", text))
