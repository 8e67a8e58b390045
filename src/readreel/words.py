"""Text reduced to what matters when comparing it, and made harmless for showing it."""

import re
import unicodedata
from functools import lru_cache

import regex

from readreel.numerals import NUMBER

# Marks that writers may leave out: accents, Hebrew and Arabic vowel points, and variation selectors.
_ACCENT = re.compile("[\u0300-\u036f\u0591-\u05bd\u05bf\u05c1\u05c2\u064b-\u0652\ufe00-\ufe0f]")
_IDEOGRAPH = "\u3040-\u30ff\u3400-\u9fff"
_SIGNED_AMOUNT = re.compile(r"-([$£€¥])(?=\d)")
_WORD = regex.compile(rf"(?V1)[{_IDEOGRAPH}]|{NUMBER.pattern}|[[\p{{L}}\p{{M}}\p{{No}}\p{{Nl}}]--[{_IDEOGRAPH}]]+")
_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


def fold(text: str) -> str:
    """Without case, accents or apostrophes. A mark that makes another letter, as in Hindi or Japanese, stays."""
    plain = unicodedata.normalize("NFC", _ACCENT.sub("", unicodedata.normalize("NFKD", text.casefold())))
    return plain.replace("'", "").replace("\u2019", "").replace("\u2212", "-")


def words(text: str) -> list[str]:
    """Folded runs of letters, numbers and single ideographs."""
    return list(_WORD.findall(_SIGNED_AMOUNT.sub(r"\1-", fold(text))))


def has_ideographs(text: str) -> bool:
    return bool(re.search(f"[{_IDEOGRAPH}]", text))


def is_number(word: str) -> bool:
    """Of one of `words`."""
    return word[-1].isdecimal()


def numbers(text: str) -> list[str]:
    return list(filter(is_number, words(text)))


def has_another_number(part: str, whole: str) -> bool:
    """Whether `part` cannot be cut from `whole`. The cut may go through a number, but not just behind its sign."""
    found, known = words(part), numbers(whole)

    def is_known(at: int) -> bool:
        tail = at == 0 and any(number.lstrip("-.")[1:].endswith(found[at]) for number in known)
        head = at == len(found) - 1 and any(number.startswith(found[at]) for number in known)
        return found[at] in known or tail or head

    return any(is_number(word) and not is_known(at) for at, word in enumerate(found))


@lru_cache(maxsize=20_000)
def squeezed(text: str) -> str:
    """The words run together, since a spotter often adds or drops a space."""
    return "".join(words(text))


def printable(text: str) -> str:
    """On one line, with nothing that a terminal would obey."""
    return _CONTROL.sub(" ", text)
