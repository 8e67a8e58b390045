"""What a label may hold, and when two people agree."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from functools import lru_cache

from readreel.errors import UsageError
from readreel.evaluation.metrics import normalised
from readreel.words import printable

QUESTIONS_A_CLIP = 10
ANSWERS_A_QUESTION = 10
LONGEST_TEXT = 500

_PLATE = re.compile(r"\b((licen[cs]e|number|reg)?plates?|registrations?|licen[cs]es?|rego?)\b", re.IGNORECASE)
# Scoring drops these, and so takes -5 for 5, 1,5 for 15 and 1/2 for 1-2. The hyphen of I-95 or 9 - 5 is no minus.
_VALUE_MARK = re.compile(r"(?<!\w)-(?=[^\w\s]?\d)|^-(?= \d)|(?<=\d)[,/](?=\d)|(?<!\w),(?=\d)|[+<>]")


def tidy(text: str, what: str) -> str:
    cleaned = " ".join(printable(unicodedata.normalize("NFC", text)).split())
    if not cleaned:
        raise UsageError(f"the {what} is empty: type one")
    if len(cleaned) > LONGEST_TEXT:
        raise UsageError(f"the {what} has {len(cleaned):,} characters: keep it to {LONGEST_TEXT}")
    return cleaned


def person(name: str) -> str:
    """`Ana` and ` ana` are one person, who must not check her own questions."""
    return tidy(name, "name").casefold()


def warning(question: str) -> str | None:
    """Wording cannot tell a car's plate from a sign's, so it is the checker, with the clip, who decides."""
    if _PLATE.search(question):
        return "this may ask for a vehicle's licence plate, which does not belong in the set"
    return None


def ask_the_same(one: str, other: str) -> bool:
    return one.casefold() == other.casefold()


def distinct_answers(answers: Iterable[str]) -> list[str]:
    given = list(dict.fromkeys(tidy(answer, "answer") for answer in answers if answer.strip()))
    if not 1 <= len(given) <= ANSWERS_A_QUESTION:
        raise UsageError(f"there are {len(given)} answers: give from 1 to {ANSWERS_A_QUESTION}")
    return given


def common_answers(first: Sequence[str], second: Sequence[str]) -> list[str]:
    """Those of `first` that scoring would take for one of `second`, and that have the same value."""
    theirs = set(map(_meaning, second))
    return [answer for answer in first if _meaning(answer) in theirs]


def score_alike(first: Sequence[str], second: Sequence[str]) -> bool:
    """Whether they agree by format 1's rule, which also took -5 for 5."""
    return not {_meaning(answer)[0] for answer in first}.isdisjoint(_meaning(answer)[0] for answer in second)


@lru_cache(maxsize=2**16)  # every count compares all of the set's answers
def _meaning(answer: str) -> tuple[str, str]:
    spelled_out = _VALUE_MARK.sub(lambda mark: f" {unicodedata.name(mark[0])} ", answer)
    return normalised(answer) or answer.casefold(), normalised(spelled_out)  # scoring reduces "A" and "-" to nothing
