"""Words that show a text's genre, as "bakery" and "Avenue" do."""

import re
from functools import cache
from pathlib import Path

from readreel.queries.kinds import singular
from readreel.words import words

LEXICON = Path(__file__).with_name("lexicon.txt")


def word_lists(text: str) -> dict[str, list[str]]:
    """From lines such as "way = Street; Road"."""
    return {name: listed.split("; ") for name, listed in re.findall(r"^(\w+) = (.+)", text, re.MULTILINE)}


def classes_of(phrase: str) -> list[str]:
    """The lists that hold it."""
    return _classes().get(_plain(phrase), [])


def is_trade(phrase: str) -> bool:
    return any(name.startswith("trade") for name in classes_of(phrase))


def _plain(phrase: str) -> str:
    return singular(" ".join(words(phrase)))


@cache
def _classes() -> dict[str, list[str]]:
    classes: dict[str, list[str]] = {}
    for name, phrases in word_lists(LEXICON.read_text("utf-8")).items():
        for phrase in phrases:
            classes.setdefault(_plain(phrase), []).append(name)
    return classes
