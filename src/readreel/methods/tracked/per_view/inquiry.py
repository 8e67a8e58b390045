"""One question on one clip: what the sources of candidates work with."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from readreel.answer import Answer, Evidence
from readreel.index.clip import Clip
from readreel.methods.tracked.per_view.expectation import UNWRITTEN
from readreel.methods.tracked.per_view.prospects import Prospects
from readreel.methods.tracked.planner.plan import Expects, Plan
from readreel.models import Prompt, VisionLanguageModel
from readreel.models.embedder import Embedder
from readreel.models.registry import rater_of
from readreel.views.clues import Clues
from readreel.views.gallery import Gallery
from readreel.views.shortlist import Room, shortlist
from readreel.views.survey import Survey
from readreel.views.view import READING, View

LONGEST_READING = 300  # characters: more cost time, and a small model loses its way in them
_BY_WORDS = {"salience": 1, "keywords": 2, "placement": 0.7, "meaning": 3}  # for a thing, which is no answer
FIRMEST = 4.0  # log-odds; a small model's yes or no says no more beyond this


@dataclass(eq=False)
class Inquiry:
    """`ask` answers a question of our own on the same clip, such as one side of a comparison."""

    clip: Clip
    plan: Plan
    model: VisionLanguageModel
    embedder: Embedder
    room: Room
    view_weights: Mapping[str, float]
    ask: Callable[[str, Expects], Answer]
    considered: list[Evidence] = field(default_factory=list)

    @cached_property
    def survey(self) -> Survey:
        return self.clip.once(Survey, lambda: Survey(self.clip, self.embedder))

    @cached_property
    def prospects(self) -> Prospects:
        return self.clip.once(Prospects, lambda: Prospects(self.survey))

    @cached_property
    def gallery(self) -> Gallery:
        return self.clip.once((Gallery, id(self.model)), lambda: Gallery(self.clip, self.model))

    @cached_property
    def clues(self) -> Clues:
        return Clues(self.survey, self.plan.question, self.plan.end)

    @cached_property
    def promise(self) -> NDArray[np.float64]:
        return self.prospects.promise(self.plan, self.clues, self.view_weights)

    @cached_property
    def ranked(self) -> list[View]:
        return [self.survey.views[number] for number in np.argsort(-self.promise, kind="stable")]

    @property
    def moment(self) -> float:
        """The time that is named, or the nearest to it in the clip."""
        return min(max(self.plan.time or 0.0, self.clip.start), self.clip.start + self.clip.duration)

    def shortlist(self, room: Room, phrase: str = "") -> list[View]:
        """For the phrase, or else for the question."""
        clues = Clues(self.survey, phrase) if phrase else self.clues
        promise = self.prospects.promise(Plan(phrase), clues, _BY_WORDS) if phrase else self.promise
        return shortlist(self.survey, self.gallery, clues, promise, room)

    def nearness(self, phrase: str, texts: Sequence[str]) -> list[float]:
        """In meaning."""
        wanted, *others = self.embedder.vectors([phrase, *map(str.lower, texts)])
        return [float(wanted @ other) for other in others]

    def assent(self, views: Sequence[View], question: str) -> list[float]:
        """For each view, how firmly the model says yes: from -1 to 1."""
        chosen = self.model.choose(self.prompts(views, f"{question} Answer yes or no."), ("yes", "no"))
        return [min(1.0, max(-1.0, math.log((yes + 1e-9) / (no + 1e-9)) / FIRMEST)) for yes, no in chosen]

    def prompts(self, views: Sequence[View], text: str) -> list[Prompt]:
        pictures = self.gallery.pictures(views)
        return [Prompt(self._hint(view) + text, [picture]) for view, picture in zip(views, pictures, strict=True)]

    def _hint(self, view: View) -> str:
        """A model copies the scan's slips. So it reads a portrait unaided, if the scan's text can be rated beside."""
        is_unaided = view.kind == "portrait" and rater_of(self.model)
        if not view.rows or is_unaided or (self.plan.sort == "value" and self.plan.expects in UNWRITTEN):
            return ""
        return READING.format(lines=self._reading(view))

    def excerpt(self, view: View, characters: int) -> range:
        """Of a page of text, the numbers of the lines around the one that is most like the question."""
        lines = view.lines
        ends = np.cumsum([len(line.text) + 2 for line in lines])
        if ends[-1] <= characters:
            return range(len(lines))
        likest = max(range(len(lines)), key=lambda at: self.clues.overlap([lines[at]]) + self._around(view, at))
        start = max(0, min(ends[likest] - characters // 2, ends[-1] - characters))
        first, last = np.searchsorted(ends, [start, start + characters], "right").tolist()
        return range(min(first, likest), max(last, likest + 1))

    def _around(self, view: View, at: int) -> float:
        return self.clues.overlap(view.lines[max(0, at - 3) : at + 4])

    def _reading(self, view: View) -> str:
        return ", ".join(view.lines[at].text for at in self.excerpt(view, LONGEST_READING))[: 2 * LONGEST_READING]
