"""A kind of sign, as people put it in English."""

import re

from readreel.errors import UsageError
from readreel.views.english import COLOURS
from readreel.words import fold, printable, words

LONGEST_KIND = 200  # characters
_GENERAL_WORDS = "all every any the a of in video sign signs text word words everything"
_APPEARANCES = """
    gray gold silver coloured colored dark bright lit illuminated neon electronic
    round circular square triangular rectangular diamond shaped arrow arrows logo logos
    large big small tall overhead handwritten painted wooden damaged faded
"""
_ANYTHING, _LOOKS = frozenset(_GENERAL_WORDS.split()), COLOURS.union(_APPEARANCES.split())
_QUALIFIER = re.compile(r" (?:of|on|in|for|with|without|at|to|from|about|that|which|\w+ing (?:an?|the|to))\b")
_CONDITION = re.compile(r"(?:^| )(?:over|under|above|below|between|near|except|not|no|non|but|other)\b")
_PLURAL = re.compile(r"(?:(?<=ss)|(?<=\bbus)|(?<=x)|(?<=[cs]h))es$|(?<=\w\w[^sui])s$|(?<=menu)s$|(?<=\bad)s$")


def is_anything(kind: str) -> bool:
    """As "all signs" is, which leaves nothing to judge."""
    return _ANYTHING.issuperset(words(kind))


def is_about_looks(kind: str) -> bool:
    """As "yellow signs" is, so that a sign's words cannot rule it out."""
    return not _LOOKS.isdisjoint(words(kind))


def one_of(kind: str) -> str:
    """A model answers best about one thing, so "names of shops" becomes "a name of shops"."""
    kind = re.sub(r"(?i)^(?:(?:all|every|any|the|an?) )+", "", kind)
    head = _QUALIFIER.split(kind)[0]
    return f"{'an' if fold(kind).startswith(tuple('aeio')) else 'a'} {singular(head)}{kind[len(head) :]}"


def singular(phrase: str) -> str:
    return re.sub(r"(?<=\w\w)ies$", "y", phrase) if phrase.endswith("ies") else _PLURAL.sub("", phrase)


def key_words(kind: str) -> list[str]:
    """What is left of "the names of all shops" is "shop"."""
    return [word for word in map(singular, words(kind)) if word not in _ANYTHING and word != "name"]


def head_words(kind: str) -> list[str]:
    """The key words before any qualifier: "price" of "prices under $5"."""
    return key_words(_CONDITION.split(_QUALIFIER.split(kind)[0])[0])


def is_plain(kind: str) -> bool:
    """As "exit signs" is, and "signs without exit" is not."""
    return head_words(kind) == key_words(kind)


def checked_kind(kind: str) -> str:
    if len(kind) > LONGEST_KIND:
        raise UsageError(f"the kind has {len(kind):,} characters: keep it under {LONGEST_KIND}")
    if not words(kind):
        raise UsageError('the kind has no words: give one such as "speed limit signs"')
    return " ".join(printable(kind).split())
