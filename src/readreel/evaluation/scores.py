"""Predictions against labels: the figures of `report.json`. Shares are 0 to 100."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from readreel.evaluation.intervals import Bootstrap
from readreel.evaluation.metrics import METRICS
from readreel.evaluation.predictions import Prediction, Predictions
from readreel.evaluation.questions import Question
from readreel.geometry import Box

NEAR_IN_TIME = 1.0
GIVEN_AND_RIGHT = "given_and_right"
MAIN_FIGURES = GIVEN_AND_RIGHT, "accuracy", "anls"
Report = dict[str, Any]


def marks(questions: Sequence[Question], predictions: Predictions, metric: str) -> list[float]:
    """Each answerable question's score. A missing or failed prediction scores 0."""
    if metric == GIVEN_AND_RIGHT:
        return marks(questions, {key: guess for key, guess in predictions.items() if not guess.declined}, "accuracy")
    guesses = ((predictions[q.id].answer if q.id in predictions else None, q.answers) for q in questions)
    return [0.0 if guess is None else METRICS[metric](guess, answers) for guess, answers in guesses if answers]


def score(questions: Sequence[Question], predictions: Predictions, judged: Mapping[str, float] | None = None) -> Report:
    """`judged` is a model judge's mark for each question, if there was one."""
    answerable = [question for question in questions if question.answers]
    columns = {metric: np.array(marks(answerable, predictions, metric)) for metric in (GIVEN_AND_RIGHT, *METRICS)}
    if judged is not None:
        columns["judge"] = np.array([judged.get(question.id, 0.0) for question in answerable])
    bootstrap = Bootstrap([question.video for question in answerable])

    def summary(rows: list[int]) -> Report:
        figures: Report = {"questions": len(rows)}
        for metric, values in columns.items():
            figures[metric] = _percent(values[rows].tolist())
        intervals = bootstrap.intervals(list(columns.values()), rows) if rows else []
        figures["intervals"] = dict(zip(columns, intervals, strict=False))
        return figures

    tagged: dict[str, dict[str, list[int]]] = defaultdict(lambda: defaultdict(list))
    for row, question in enumerate(answerable):
        for tag, value in question.tags.items():
            tagged[tag][value].append(row)
    made = [(question, predictions[question.id]) for question in questions if question.id in predictions]
    right = {question.id for question, mark in zip(answerable, columns["accuracy"], strict=True) if mark}
    return summary(list(range(len(answerable)))) | {
        "by_tag": {tag: {value: summary(groups[value]) for value in sorted(groups)} for tag, groups in tagged.items()},
        "missing": [question.id for question in questions if question.id not in predictions],
        "failed": {question.id: guess.error for question, guess in made if guess.answer is None},
        "unknown": sorted(predictions.keys() - {question.id for question in questions}),
        "unlabelled": sum(question.answers is None for question in questions),
        "fell_back": _percent([guess.fell_back for _, guess in made]),
        "declined": {
            "unanswerable": _share(guess.declined for question, guess in made if question.answers == ()),
            "answerable": _share(guess.declined for question, guess in made if question.answers),
            "right": _share(guess.declined for question, guess in made if question.id in right),
        },
        "evidence": _evidence(made),
        "seconds": round(sum(guess.seconds or 0 for _, guess in made), 2),
    }


def paired_difference(questions: Sequence[Question], first: Predictions, second: Predictions) -> Report:
    """How far `second` is above `first` on the same questions."""
    videos = [question.video for question in questions if question.answers]
    bootstrap, figures = Bootstrap(videos), {}
    for metric in MAIN_FIGURES if videos else ():
        gains = np.subtract(marks(questions, second, metric), marks(questions, first, metric))
        figures[metric] = {
            "difference": _percent(gains.tolist()),
            "interval": bootstrap.interval(gains, range(len(videos))),
            "better": int((gains > 0).sum()),
            "worse": int((gains < 0).sum()),
        }
    return figures


def _evidence(made: Sequence[tuple[Question, Prediction]]) -> Report:
    """How often the top evidence is at the labelled time, and then also holds the labelled box."""
    on_time, on_box = [], []
    if any(guess.evidence for _, guess in made):
        for question, guess in made:
            if question.evidence_time is not None:
                near = bool(guess.evidence) and abs(guess.evidence[0].time - question.evidence_time) <= NEAR_IN_TIME
                on_time.append(near)
                if question.box:
                    on_box.append(near and covers(Box(*guess.evidence[0].box), question.box))
    return {"time": _share(on_time), "box": _share(on_box)}


def covers(found: Box, label: Box) -> bool:
    return max(found.share_inside(label), label.share_inside(found)) >= 0.5 and found.area < 10 * label.area


def _percent(values: Sequence[float]) -> float | None:
    return round(100 * sum(values) / len(values), 2) if values else None


def _share(outcomes: Iterable[bool]) -> Report:
    listed = list(outcomes)
    return {"questions": len(listed), "percent": _percent(listed)}
