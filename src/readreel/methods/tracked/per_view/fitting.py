"""A chooser from labelled questions."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from readreel.methods.tracked.per_view.candidates import Cues
from readreel.methods.tracked.per_view.chooser import Chooser, Pick
from readreel.methods.tracked.per_view.gathering import Gathered

Vector = NDArray[np.float64]
FOLDS = 5
# How firmly weights are held to where they start. More suits fewer questions.
CHOICE_PULL, CONFIDENCE_PULL, VIEW_PULL = 4.0, 4.0, 1.0
RIGHT_ANSWERS_LOST = 0.04  # to declining: more declines more of what is not in the video
ABSENT_COST = 2.5  # of answering what is absent, in wrong answers: more declines more, and lowers every confidence
STEPS, RATE = 200, 0.15
#: Where a fit starts. These cues say that a candidate is what the plan asks for, and are too rare to learn alone.
UNFITTED = Chooser(
    {"support": 3, "chosen": 3, "on time": 3, "pointed at": 5, "title": 2, "tally": 2, "named cell": 3, "colour": 1}
    | {"passed over": -2, "one for many": -2, "wrong sort": -3, "wrong length": -2, "no option": -3, "all echo": -2}
    | {"settled": 3, "found": 2, "seen in one view": 2, "subject missing": -1, "beside the point": -3, "likelihood": 1},
    {
        "share": 2,
        "support": 3,
        "pointed at": 2,
        "named cell": 1,
        "named field": 1,
        "chosen": 2,
        "on time": 2,
        "title": 1,
    },
    0.0,
    {"salience": 1, "keywords": 2, "placement": 0.7, "meaning": 3, "on time": 8},
)


class Lesson(NamedTuple):
    """`rights` has a mark for each candidate."""

    video: str
    gathered: Gathered
    rights: list[bool]
    is_absent: bool = False

    def is_right(self, pick: Pick) -> bool:
        return next(
            right for each, right in zip(self.gathered.candidates, self.rights, strict=True) if each is pick.agreeing[0]
        )


class Outcome(NamedTuple):
    pick: Pick
    confidence: float
    declined: bool
    right: bool


class Ranking(NamedTuple):
    """Views that vie for a question, and which of them hold its answer."""

    video: str
    cues: list[Cues]
    rights: list[bool]


class _Judged(NamedTuple):
    video: str
    pick: Pick
    is_right: bool
    cost: float


Example = TypeVar("Example", Lesson, Ranking, _Judged)


def fitted(lessons: Sequence[Lesson], start: Chooser = UNFITTED) -> Chooser:
    """The confidence and the threshold are fitted to picks on videos that the pick's weights have not seen."""
    judged = [
        _Judged(each.video, pick, each.is_right(pick), ABSENT_COST if each.is_absent else 1.0)
        for each, pick in zip(lessons, held_out_picks(lessons, start), strict=True)
    ]
    confident = partial(_confident, start=start)
    sure = [chooser.confidence(each.pick) for each, chooser in held_out(judged, confident) if each.is_right]
    threshold = round(float(np.quantile(sure, RIGHT_ANSWERS_LOST)), 3) if sure else start.decline_below
    return _unsure(lessons, confident(judged))._replace(decline_below=threshold)


def fitted_to_views(rankings: Sequence[Ranking], start: Chooser = UNFITTED) -> Chooser:
    return start._replace(view_weights=_choice(rankings, start.view_weights, VIEW_PULL))


def _confident(judged: Sequence[_Judged], start: Chooser) -> Chooser:
    rights, costs = np.array([each.is_right for each in judged]), np.array([each.cost for each in judged])

    def slope(scores: Vector) -> Vector:
        return np.asarray(costs * (1 / (1 + np.exp(-scores)) - rights))

    signals = [each.pick.signals for each in judged]
    return start._replace(confidence_weights=_descended(signals, slope, start.confidence_weights, CONFIDENCE_PULL))


def held_out_picks(lessons: Sequence[Lesson], start: Chooser = UNFITTED) -> list[Pick]:
    return [chooser.pick(each.gathered) for each, chooser in held_out(lessons, partial(_unsure, start=start))]


def _unsure(lessons: Sequence[Lesson], start: Chooser) -> Chooser:
    rankings = [Ranking(each.video, [one.cues for one in each.gathered.candidates], each.rights) for each in lessons]
    return start._replace(weights=_choice(rankings, start.weights, CHOICE_PULL))


def cross_validated(lessons: Sequence[Lesson], start: Chooser = UNFITTED) -> list[Outcome]:
    """Each lesson's outcome with a chooser that was fitted without its video."""
    return [outcome(chooser, each) for each, chooser in held_out(lessons, partial(fitted, start=start))]


def held_out(examples: Sequence[Example], fit: Callable[[list[Example]], Chooser]) -> list[tuple[Example, Chooser]]:
    """Each with what was fitted without its video."""
    folds: dict[str, int] = {video: at % FOLDS for at, video in enumerate(sorted({each.video for each in examples}))}
    fits = {fold: fit([each for each in examples if folds[each.video] != fold]) for fold in {*folds.values()}}
    return [(each, fits[folds[each.video]]) for each in examples]


def outcome(chooser: Chooser, lesson: Lesson) -> Outcome:
    confidence = chooser.confidence(pick := chooser.pick(lesson.gathered))
    return Outcome(pick, confidence, chooser.declines(confidence), lesson.is_right(pick))


def _choice(rankings: Sequence[Ranking], start: Mapping[str, float], pull: float) -> dict[str, float]:
    """Weights that give the right ones, together, as large a share as can be."""
    telling = [each for each in rankings if any(each.rights) and not all(each.rights)]
    rights = np.array([right for each in telling for right in each.rights])
    owners = np.repeat(np.arange(len(telling)), [len(each.rights) for each in telling]).astype(int)

    def slope(scores: Vector) -> Vector:
        odds = np.exp(np.clip(scores, -200, 200))
        return np.asarray(
            odds / np.bincount(owners, odds)[owners] - odds * rights / np.bincount(owners, odds * rights)[owners]
        )

    return _descended([cues for each in telling for cues in each.cues], slope, start, pull)


def _descended(
    rows: Sequence[Cues], slope: Callable[[Vector], Vector], start: Mapping[str, float], pull: float
) -> dict[str, float]:
    """By Adam, from the loss's slope in each row's score."""
    columns = {name: at for at, name in enumerate(sorted({name for row in rows for name in row} | start.keys()))}
    table = np.zeros((len(rows), len(columns)))
    for at, row in enumerate(rows):
        table[at, [columns[name] for name in row]] = list(row.values())
    origin = np.array([start.get(name, 0.0) for name in columns])
    weights, mean, square = origin.copy(), 0 * origin, 0 * origin
    for step in range(1, STEPS + 1 if rows else 0):
        gradient = slope(table @ weights) @ table + pull * (weights - origin)
        mean, square = 0.9 * mean + 0.1 * gradient, 0.99 * square + 0.01 * gradient**2
        weights -= RATE * (1 - step / STEPS) * mean / (np.sqrt(square / (1 - 0.99**step)) + 1e-8)
    return dict(zip(columns, weights.round(3).tolist(), strict=True))
