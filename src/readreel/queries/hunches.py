"""How likely each sign is to be of a kind, by its words alone. That costs a hundredth of what a picture does."""

import re
from collections.abc import Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from readreel.models.embedder import Embedder
from readreel.queries.genres import GENRES, OF_SCREENS, VAGUE, genre_above, genre_called, topics_of
from readreel.queries.kinds import is_about_looks, is_plain, key_words, singular
from readreel.queries.wording import genre_shares, meanings
from readreel.words import fold, words

SURE = 0.8  # the chance from which a sign is listed unseen: lower is quicker, and lists more wrong rows
HOPELESS = 0.33  # the chance under which it is skipped unseen: higher is quicker, and misses more
PUZZLING = 0.5  # if no genre has this chance, a few plain words may well be a name
UNREAD = 0.4  # the chance of a text in a script that the vectors do not cover
# For a kind that is no genre, nearness in meaning tips a small model's weak verdicts, and cannot overturn a firm one.
PULL = 4.0  # log-odds for each unit of nearness
NEUTRAL = 0.25  # the nearness that tips neither way: lower lists more
UNRELATED = 0.08  # the nearness under which a sign is skipped: higher is quicker, and misses more
OFF_TOPIC = 0.4  # the nearness of a kind to a genre's topics under which that genre is skipped
FEW_WORDS = 6  # a longer text that holds the kind's words is only about it
ON_SCREEN = 0.5  # of the texts around a sign: if so many are prose, code or measurements, it is on no street

_PLAIN_WORDS = re.compile(r"(?=.{6})[^\W\d]{2,}(?: [^\W\d]{2,}){0,2}")

Floats = NDArray[np.float32]


class Hunches:
    def __init__(self, kind: str, embedder: Embedder) -> None:
        self._kind, self._embedder = kind, embedder
        self._same = None if is_about_looks(kind) else genre_called(kind)
        self._within = self._same or genre_above(kind)
        self.genre = GENRES[self._within] if self._within else None

    def chances(self, texts: Sequence[str]) -> list[float]:
        """Of texts that were seen at about the same time."""
        shares = genre_shares(texts, self._embedder)
        chances = self._of_genre(texts, shares) if self._same else self._by_meaning(texts, shares)
        on_screen = shares[:, [name in OF_SCREENS for name in GENRES]].sum(1).mean() > ON_SCREEN and len(texts) > 2
        if on_screen and self.genre and self.genre.setting:
            chances = np.where(chances < SURE, chances * HOPELESS, chances)
        # A directory or a menu holds many trades, and is no business.
        are_lists = [bool(self.genre and self.genre.business) and len(words(text)) > FEW_WORDS for text in texts]
        return [round(float(chance), 4) for chance in np.where(are_lists, np.minimum(chances, UNREAD), chances)]

    def _of_genre(self, texts: Sequence[str], shares: Floats) -> Floats:
        assert self.genre
        likeness = [1.0 if name == self._within else self.genre.like.get(name, 0.0) for name in GENRES]
        chances = np.where(list(map(_is_foreign, texts)), UNREAD, shares @ likeness)
        if self.genre.business:
            are_puzzling = (shares.max(1) < PUZZLING) & [bool(_PLAIN_WORDS.fullmatch(text)) for text in texts]
            chances = np.where(are_puzzling, np.maximum(chances, HOPELESS), chances)
        lacks_digits = [self.genre.numeric and not re.search(r"\d", text) for text in texts]
        return np.where(lacks_digits, chances * UNREAD, chances).astype(np.float32)

    def _by_meaning(self, texts: Sequence[str], shares: Floats) -> Floats:
        nearness = meanings(texts, self._embedder) @ self._vector
        # A sign may be of the kind whatever its words say, so only the kind's own words settle it.
        chances = np.clip(1 / (1 + np.exp(-PULL * (nearness - NEUTRAL))), HOPELESS, SURE - 0.01)
        in_topic = self._of_genre(texts, shares) if self.genre else shares @ self._is_topical
        for at, text in enumerate(texts):
            is_off_topic = in_topic[at] < HOPELESS and nearness[at] < NEUTRAL and not _is_foreign(text)
            if self._says_so(text):
                chances[at] = 0.9
            elif is_unrelated(self._kind, text, nearness[at]) or (is_off_topic and _has_latin(self._kind)):
                chances[at] = 0.0
        return np.asarray(chances, np.float32)

    def _says_so(self, text: str) -> bool:
        said, wanted = list(map(singular, words(text))), set(key_words(self._kind))
        return bool(wanted) and is_plain(self._kind) and len(said) <= FEW_WORDS and wanted <= set(said)

    @cached_property
    def _vector(self) -> Floats:
        return np.asarray(meanings([self._kind], self._embedder)[0])

    @cached_property
    def _is_topical(self) -> list[bool]:
        topics = [(name, topic) for name in GENRES for topic in topics_of(name)]
        wanted = meanings([" ".join(key_words(self._kind))], self._embedder)[0]
        nearness = meanings([topic for _, topic in topics], self._embedder) @ wanted
        near = {name for (name, _), each in zip(topics, nearness, strict=True) if each >= OFF_TOPIC}
        return [name in near or name in VAGUE or not near for name in GENRES]


def is_unrelated(kind: str, reading: str, nearness: float) -> bool:
    """Only words can show that: a bare number may be anything, and the vectors do not cover other scripts."""
    return nearness < UNRELATED and _has_latin(kind) and _has_latin(reading)


def _has_latin(text: str) -> bool:
    return bool(re.search("[a-z]{2}", fold(text)))


def _is_foreign(text: str) -> bool:
    letters = [letter for letter in fold(text) if letter.isalpha()]
    return sum(letter > "\u036f" for letter in letters) > max(1, len(letters) / 2)
