"""How likely each view is to hold the answer, before the model has seen any. `readreel calibrate` fits the weights."""

import math
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from rapidfuzz import fuzz

from readreel.methods.tracked.per_view.expectation import NUMERIC, asks_for_overlay, fits, has_form
from readreel.methods.tracked.per_view.quotes import singulars
from readreel.methods.tracked.planner.plan import Expects, Plan
from readreel.views.clues import Clues
from readreel.views.survey import Survey
from readreel.views.view import Line, View
from readreel.words import numbers, squeezed, words

Vector = NDArray[np.float64]
MISREAD = 78  # fuzz.ratio, from which the model can still put a reading right


class Prospects:
    """Each cue has a value for each of the survey's views."""

    def __init__(self, survey: Survey) -> None:
        self._survey = survey
        self._words = {text: singulars(text) for text in survey.showing}
        self._of_sort: dict[Expects, list[tuple[str, bool]]] = {}

    def promise(self, plan: Plan, clues: Clues, weights: Mapping[str, float]) -> Vector:
        cues = self.cues(plan, clues)
        return sum((weights.get(name, 0.0) * cue for name, cue in cues.items()), np.zeros(len(self._survey.views)))

    def cues(self, plan: Plan, clues: Clues) -> dict[str, Vector]:
        survey, asked, traits = self._survey, singulars(plan.question), self._traits
        if plan.expects not in self._of_sort:
            fitting = (text for text in survey.showing if fits(plan.expects, text))
            self._of_sort[plan.expects] = [(text, has_form(plan.expects, text)) for text in fitting]
        fresh = [(text, is_marked) for text, is_marked in self._of_sort[plan.expects] if self._words[text] - asked]
        time = math.nan if plan.time is None else plan.time
        return traits | {
            "keywords": clues.overlaps(),
            "placement": clues.placements(),
            "on time": 1.0 * ((survey.spans[:, 0] <= time) & (time <= survey.spans[:, 1])),
            "meaning": survey.nearness(plan.question).astype(float),
            "subject's meaning": survey.nearness(plan.subject or plan.question).astype(float),
            "right sort": self._showing([text for text, _ in fresh]),
            "marked": self._showing([text for text, is_marked in fresh if is_marked]),
            "lettered": traits["lettered"] * (plan.expects not in NUMERIC),
            "overlay": traits["overlay"] * asks_for_overlay(plan.question),
        }

    def _showing(self, texts: Sequence[str]) -> Vector:
        marks = np.zeros(len(self._survey.views))
        marks[[number for text in texts for number in self._survey.showing[text]]] = 1
        return marks

    @cached_property
    def _traits(self) -> dict[str, Vector]:
        """Those that no question changes."""
        views, height = self._survey.views, self._survey.scenery.frame.height

        def most(measure: Callable[[Line], float]) -> list[float]:
            return [max(map(measure, view.lines), default=0) for view in views]

        traits = {
            "salience": self._survey.salience,
            "screen": [view.kind == "screen" for view in views],
            "unclear": [view.kind != "screen" and all(line.sign is None for line in view.lines) for view in views],
            "overlay": most(lambda line: line.track.overlay),
            "sureness": most(lambda line: line.track.confidence),
            "length": [math.log1p(len(view.reading)) / 4 for view in views],
            "lettered": [sum(map(str.isalpha, view.reading)) / (len(view.reading) + 1) for view in views],
            "size": [math.log(tallest / height + 1e-3) / 2 for tallest in most(lambda line: line.height)],
            # Bounded, or a watermark would outweigh all else in a long video.
            "sightings": [math.log1p(min(20, count)) / 3 for count in most(lambda line: len(line.track.path))],
        }
        return {name: np.array(values, float) for name, values in traits.items()}


def holds(view: View, answer: str) -> bool:
    """Whether the answer is written in it, perhaps misread."""
    wanted, text = squeezed(answer), squeezed(view.reading)
    if len(wanted) < 3:
        return wanted in words(view.reading)
    likeness = fuzz.partial_ratio if len(text) >= len(wanted) else fuzz.ratio
    return wanted in text or (len(wanted) > 4 and not numbers(answer) and likeness(wanted, text) >= MISREAD)
