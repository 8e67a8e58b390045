"""What a question's own words say about where to look. None of this needs the model."""

import math
from collections import defaultdict
from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from readreel.geometry import Box
from readreel.views.colours import Colours
from readreel.views.english import COLOURS, DIRECTIONS, keywords
from readreel.views.survey import Survey
from readreel.views.view import Line
from readreel.words import words

REACH = 8.0, 2.0  # line heights, across and down, over which a label's pull fades


class Clues:
    """`moment` is -1 for the start of the clip, 1 for its end, and 0 for neither."""

    def __init__(self, survey: Survey, phrase: str, moment: int = 0) -> None:
        self._survey, self.phrase, self.keywords = survey, phrase, keywords(phrase)
        self._texts = {word: texts for word in self.keywords if (texts := survey.mentioning(word))}
        self._weights = {word: 1 / (1 + math.log(len(texts))) for word, texts in self._texts.items()}  # rare is telling
        self._held: dict[str, set[str]] = defaultdict(set)
        for word, texts in self._texts.items():
            for text in texts:
                self._held[text].add(word)
        said = set(words(phrase))
        self.colours = COLOURS & said
        across, down = sum((np.array(DIRECTIONS[word]) for word in said & DIRECTIONS.keys()), np.zeros(2))
        self._direction = np.array([across, down, 2 * moment])

    def held_by(self, lines: Iterable[Line]) -> set[str]:
        """The keywords that these lines hold."""
        return {word for line in lines for word in self._held.get(line.text, ())}

    def held_in(self, text: str) -> set[str]:
        return self._held.get(text, set())

    def overlap(self, lines: Iterable[Line]) -> float:
        """Of the keywords that the video shows anywhere, the share that these lines hold."""
        return sum(self._weights[word] for word in self.held_by(lines)) / (sum(self._weights.values()) or 1)

    def nearby(self, box: Box, lines: Iterable[Line]) -> float:
        """`overlap`, where a keyword counts for less the further its line is from the box."""
        nearest: dict[str, float] = defaultdict(float)
        for line in lines:
            for word in self._held.get(line.text, ()):
                across, down = (max(0.0, gap) / max(1.0, line.height) for gap in box.gaps(line.box))
                nearest[word] = max(nearest[word], math.exp(-across / REACH[0] - down / REACH[1]))
        return sum(self._weights[word] * share for word, share in nearest.items()) / (sum(self._weights.values()) or 1)

    @property
    def coverage(self) -> float:
        """The share of the keywords that the video shows anywhere."""
        return len(self._texts) / (len(self.keywords) or 1)

    def overlaps(self) -> NDArray[np.float64]:
        """`overlap` for each of the survey's views."""
        shares = np.zeros(len(self._survey.views))
        for word, texts in self._texts.items():
            shares[[number for text in texts for number in self._survey.showing.get(text, ())]] += self._weights[word]
        return shares / (sum(self._weights.values()) or 1)

    def placement(self, box: Box, time: float) -> float:
        """How far the box lies towards the side or the moment that is named: up to 1 for a side, and 2 for a moment."""
        return float(self._direction @ self._survey.place(box, time))

    def placements(self) -> NDArray[np.float64]:
        return np.asarray(self._survey.places @ self._direction)

    def tint(self, colours: Iterable[Colours]) -> float:
        """The share of the colours named that one of these lines has."""
        return max((len(self.colours & set(pair)) / len(self.colours) for pair in colours if self.colours), default=0.0)
