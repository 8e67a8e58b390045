"""Text reduced to what matters when comparing it, and made harmless for showing it."""

import re
import unicodedata

_ACCENT = re.compile("[\u0300-\u036f]")
_IDEOGRAPH = "\u3040-\u30ff\u3400-\u9fff"
# A number keeps its inner points and colons, so that 40 is no word of 40.7128 or 12:40.
_WORD = re.compile(rf"[{_IDEOGRAPH}]|\d+(?:[.,:]\d+)*|[^\W\d_{_IDEOGRAPH}]+")
_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


def fold(text: str) -> str:
    """Without case, accents or apostrophes."""
    plain = _ACCENT.sub("", unicodedata.normalize("NFKD", text.casefold()))
    return plain.replace("'", "").replace("\u2019", "")


def words(text: str) -> list[str]:
    """Folded runs of letters, numbers and single ideographs."""
    return _WORD.findall(fold(text))


def squeezed(text: str) -> str:
    """The words run together, since a spotter often adds or drops a space."""
    return "".join(words(text))


def printable(text: str) -> str:
    """On one line, with nothing that a terminal would obey."""
    return _CONTROL.sub(" ", text)
