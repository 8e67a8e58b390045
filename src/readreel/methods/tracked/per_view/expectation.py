"""The sort of answer that a plan calls for, so that a text of another sort counts for little."""

import re
from collections.abc import Callable

from readreel.methods.tracked.planner.plan import Expects, Plan
from readreel.views.english import COLOURS
from readreel.words import fold, is_number, numbers, words

NUMERIC = "number", "price", "time", "phone", "position"
UNWRITTEN = "colour", "direction"
SEEN = *UNWRITTEN, "visual"  # and as a rule not read
SHADES = COLOURS | {"gray", "gold", "golden", "silver", "beige", "violet", "cyan", "maroon", "teal"}
_COUNTS = "zero one two three four five six seven eight nine ten".split()  # noqa: SIM905
_HEADINGS = {"left", "right", "straight", "ahead", "up", "down", "forward", "back", "north", "south", "east", "west"}
_OVERLAID = {"watermark", "watermarked", "logo", "dashcam", "overlay", "channel", "network", "broadcaster", "corner"}
_DAY = re.compile(r"\d|\b(?:mon|tue|wed|thu|fri|sat|sun|jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)|day\b")
_REFUSAL = re.compile(
    r"^(?:unanswerable|unknown|unclear|none|n/a)$|^(?:i )?(?:cannot|cant|unable to) (?:tell|see|determine|read|be )"
    r"|\bnot? (?:\w+ ){0,3}(?:visible|shown|specified|mentioned|legible)\b"
)


def _has_number(text: str) -> bool:
    return any(is_number(word) or word in _COUNTS for word in words(text))


_FORMS: dict[Expects, Callable[[str], object]] = {
    "name": lambda text: any(map(str.isalpha, text)),
    "title": lambda text: any(map(str.isalpha, text)),
    "number": _has_number,
    "price": lambda text: _has_number(text) or "free" in words(text),
    "time": _has_number,
    "date": lambda text: _DAY.search(fold(text)),
    "phone": lambda text: re.search(r"(?:\d[ ().-]{0,2}){6}", text),
    "address": lambda text: re.search(r"\w[.@]\s?[^\W\d]{2}|\d \w+ \w", text),
    "position": lambda text: len(numbers(text)) > 1,
    "colour": lambda text: SHADES.intersection(words(text)),
    "direction": lambda text: _HEADINGS.intersection(words(text)),
}


#: What a text of that sort has as a rule, though it need not.
_MARKS: dict[Expects, str] = {
    "price": r"[$£€¥₹¢]|\d[.,]\d\d(?!\d)|free|\d ?(?:p|c|kr|eur|usd)\b",
    "time": r"\d[:.h]\d|\d ?(?:[ap]\.?m|h|min|m?s)",
    "number": r"^\D{0,2}\d[\d.,:/-]* ?\S{0,5}$",
    "address": r"\w\.[a-z]{2,3}\b|@",
}


def misfit(plan: Plan, text: str) -> tuple[float, float]:
    """The probabilities that the text is of another sort than the question wants, and that it lacks the sort's mark."""
    sorts = [(plan.expects, 1 - sum(share for _, share in plan.doubts)), *plan.doubts]
    likely = [(expects, share) for expects, share in sorts if share > 0.02]
    unmarked = sum(share for expects, share in likely if not re.search(_MARKS.get(expects, ""), fold(text)))
    return sum(share for expects, share in likely if not fits(expects, text)), unmarked


def asks_for_overlay(question: str) -> bool:
    return not _OVERLAID.isdisjoint(words(question))


def is_refusal(answer: str) -> bool:
    """Whether the model says that the picture does not show it."""
    return bool(_REFUSAL.search(fold(answer).strip(" .")))


def fits(expects: Expects, text: str) -> bool:
    is_something = words(text) not in ([], ["yes"], ["no"]) and not is_refusal(text)
    return is_something and bool(_FORMS.get(expects, str)(text))


def has_form(expects: Expects, text: str) -> bool:
    return fits(expects, text) and bool(re.search(_MARKS.get(expects, ""), fold(text)))


def misses_length(question: str, text: str) -> bool:
    """Whether the question says how many words or letters it wants, and the text has another number."""
    counted = re.search(
        rf"\b({'|'.join(_COUNTS[2:])}) (?:\w+ ){{0,2}}(letter|word)s\b|\b(letter|word)\b", fold(question)
    )
    if not counted:
        return False
    parts = text.split() if "word" in counted.groups() else "".join(words(text))
    return len(parts) != _COUNTS.index(counted[1] or "one")


def as_count(text: str) -> str:
    """From its number on, which is in digits."""
    spelt = re.sub(rf"(?i)\b({'|'.join(_COUNTS)})\b", lambda word: str(_COUNTS.index(word[0].lower())), text, count=1)
    return re.sub(r"^\D+(?=\d)", "", spelt)
