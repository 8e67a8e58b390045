"""RoadTextVQA's heuristic baselines and upper bounds (its Table 3)."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from random import Random

from readreel.errors import DataError
from readreel.evaluation.metrics import normalised
from readreel.evaluation.predictions import Prediction
from readreel.evaluation.questions import Question
from readreel.evaluation.scores import MAIN_FIGURES, Report, score


def baselines(
    questions: Sequence[Question], train: Sequence[Question], lines: Mapping[str, Sequence[str]] | None, seed: int = 0
) -> dict[str, Report]:
    """`lines` are each video's OCR tokens, if known. An upper bound picks a right answer where its source has one."""
    seen = [question.answers[0] for question in train if question.answers]
    asked = [question for question in questions if question.answers]
    if not seen or not asked:
        raise DataError(f"the {'question set' if seen else 'train split'} has no answers: name one that has")
    rng = Random(seed)
    [(commonest, _)] = Counter(map(normalised, seen)).most_common(1)
    majority = next(answer for answer in seen if normalised(answer) == commonest)
    vocabulary = {normalised(answer) for question in train for answer in question.answers or ()}
    read = lines or {question.video: () for question in asked}
    tokens = {video: set(map(normalised, texts)) for video, texts in read.items()}
    guesses: dict[str, list[str | None]] = {
        "random answer": [rng.choice(seen) for _ in asked],
        "random OCR token": [rng.choice(read[q.video]) if read[q.video] else None for q in asked],
        "majority answer": [majority for _ in asked],
        "vocabulary upper bound": [_oracle(q, vocabulary) for q in asked],
        "OCR upper bound": [_oracle(q, tokens[q.video]) for q in asked],
        "vocabulary + OCR upper bound": [_oracle(q, vocabulary) or _oracle(q, tokens[q.video]) for q in asked],
    }
    reports = {
        name: score(asked, {q.id: Prediction(answer=guess) for q, guess in zip(asked, row, strict=True)})
        for name, row in guesses.items()
        if lines or "OCR" not in name
    }
    return {name: {key: report[key] for key in (*MAIN_FIGURES, "intervals")} for name, report in reports.items()}


def _oracle(question: Question, known: Collection[str]) -> str | None:
    return next((answer for answer in question.answers or () if normalised(answer) in known), None)
