"""Which passages bear on a question. None of this needs the model."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from typing import NamedTuple

import numpy as np

from readreel.errors import UsageError
from readreel.index.catalogue import skeleton
from readreel.index.clip import Clip
from readreel.methods.tracked.joint.passages import Passage, passages_of
from readreel.models.embedder import Embedder
from readreel.queries.phrase import Phrase
from readreel.timecodes import parse_time
from readreel.views.english import keywords, moment_in
from readreel.words import squeezed, words

# What each cue adds to a passage's score, beside a prominence of 0 to 1.
KEYWORDS, MEANING, MOMENT, NAMED_VIDEO, NEIGHBOUR = 3.0, 4.0, 3.0, 2.0, 1.0
HALF_PROMINENT = 8  # the rank at which prominence counts half: higher favours large text over what is asked for
REPEAT = 0.25  # lost for each doubling of a text's repeats: lower lets one advert fill the log
NEARBY = 5.0  # seconds over which nearness to a moment, or to a passage that holds keywords, fades
ANCHORS = 3  # passages whose neighbours gain, for "the sign after..."
MOST_KEYWORDS = 24
ON_TOPIC = 0.3  # of nearness in meaning: lower gives more passages their full length
_TIMES = re.compile(r"(?<![\d:.])(\d+(?::\d\d){1,2}(?:\.\d+)?)(?![\d:])|(\d+(?:\.\d+)?) ?(s|secs?|seconds?|min\w*)\b")


class Ranked(NamedTuple):
    passage: Passage
    score: float
    on_topic: bool  # it has a keyword, the meaning or the moment, and is not merely prominent


class Focus:
    """`wording` is a question, or what a model searches for."""

    def __init__(self, wording: str, clips: Sequence[Clip], embedder: Embedder) -> None:
        self._wording, self._clips, self._embedder = wording, clips, embedder
        self._phrases = []
        for word in keywords(wording)[:MOST_KEYWORDS]:
            with suppress(UsageError):  # too long to be a word
                self._phrases.append(Phrase(word.removesuffix("s") if len(word) > 3 else word))
        self._clues = [phrase.clue for phrase in self._phrases]
        self._times = [
            parse_time(clock) if clock else float(number) * (60 if unit.startswith("m") else 1)
            for clock, number, unit in _TIMES.findall(wording)
            if not re.search(r":[6-9]", clock)
        ]

    def held_by(self, text: str) -> set[int]:
        """Which of the keywords a text holds, as search would find them."""
        bare = skeleton(text)
        return {n for n, clue in enumerate(self._clues) if clue.search(bare) and self._phrases[n].score(text)}

    def moments(self, clip: Clip) -> list[float]:
        """The times in it that are named, the start and the end among them."""
        end = clip.start + clip.duration
        named = [time for time in self._times if clip.start <= time <= end]
        return named + {-1: [clip.start], 1: [end], 0: []}[moment_in(self._wording)]

    def ranked(self) -> list[Ranked]:
        """Every passage of every clip, the most promising first."""
        passages = [passage for clip in self._clips for passage in passages_of(clip)]
        if not passages:
            return []
        wanted = self._embedder.vectors([self._wording])[0]
        readable = [clip for clip in self._clips if passages_of(clip)]
        meaning = np.concatenate([clip.once(Focus, partial(self._meanings, clip)) @ wanted for clip in readable])
        overlap, moment = self._overlaps(passages), np.concatenate([self._at_moments(clip) for clip in readable])
        scores = KEYWORDS * overlap + MEANING * meaning + MOMENT * moment - REPEAT * _repeats(passages)
        scores += np.concatenate([_prominence(clip) + NAMED_VIDEO * self._names(clip) for clip in readable])
        anchors = [passages[n] for n in np.argsort(-overlap, kind="stable")[:ANCHORS] if overlap[n]]
        scores += NEIGHBOUR * np.array([_nearness(passage, anchors) for passage in passages])
        on_topic = (overlap > 0) | (meaning > ON_TOPIC) | (moment == 1)
        return [Ranked(passages[n], float(scores[n]), bool(on_topic[n])) for n in np.argsort(-scores, kind="stable")]

    def _meanings(self, clip: Clip) -> np.ndarray:
        return self._embedder.stored_vectors([passage.text.lower() for passage in passages_of(clip)])

    def _overlaps(self, passages: Sequence[Passage]) -> np.ndarray:
        """Of the keywords that are anywhere, the share that each holds. A rare one counts for more."""
        texts = [(*passage.text.split("\n"), *passage.rivals) for passage in passages]
        found = {text: self.held_by(text) for text in {text for lines in texts for text in lines}}
        held = [{word for text in lines for word in found[text]} for lines in texts]
        counts = Counter(word for some in held for word in some)
        weights = {word: 1 / (1 + math.log(count)) for word, count in counts.items()}
        total = sum(weights.values()) or 1
        return np.array([sum(weights[word] for word in some) / total for some in held])

    def _at_moments(self, clip: Clip) -> np.ndarray:
        moments = self.moments(clip)
        return np.array([max((_fading(each, time, time) for time in moments), default=0) for each in passages_of(clip)])

    def _names(self, clip: Clip) -> bool:
        name = words(clip.video.path.stem)
        return bool(name) and set(name) <= set(words(self._wording))


def _fading(passage: Passage, start: float, end: float) -> float:
    return math.exp(-max(0.0, passage.start - end, start - passage.end) / NEARBY)


def _nearness(passage: Passage, anchors: Sequence[Passage]) -> float:
    return max((_fading(passage, each.start, each.end) for each in anchors if each.clip is passage.clip), default=0.0)


def _prominence(clip: Clip) -> np.ndarray:
    """From 1 towards 0 within each clip, so that a quiet one is heard beside a busy one."""
    ranks = np.argsort(np.argsort([-passage.prominence for passage in passages_of(clip)], kind="stable"))
    return np.asarray(HALF_PROMINENT / (HALF_PROMINENT + ranks))


def _repeats(passages: Sequence[Passage]) -> np.ndarray:
    """The doublings of how often its text has come before. The last time counts as the second."""
    places: dict[str, list[int]] = defaultdict(list)
    for number, passage in enumerate(passages):
        places[squeezed(passage.text)].append(number)
    doublings = np.zeros(len(passages))
    for first, *others in places.values():
        doublings[[first, *others[-1:], *others[:-1]]] = np.log2(1 + np.arange(1 + len(others)))
    return doublings
