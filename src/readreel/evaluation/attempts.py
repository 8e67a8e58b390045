"""Putting one video's questions to a reader, on the whole video or by RoadTextVQA's single-frame protocols."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, Literal

from readreel.answer import Answer
from readreel.errors import ModelUnavailableError, ReadreelError, StorageError, first_line
from readreel.evaluation.metrics import normalised
from readreel.evaluation.predictions import Prediction
from readreel.evaluation.questions import Question
from readreel.index.clip import Clip
from readreel.reader import Reader
from readreel.views.samples import spread

Frames = Literal["all", "annotated", "vote"]
VOTERS = 10


def answer_all(reader: Reader, path: Path, questions: Sequence[Question], frames: Frames) -> Iterator[Prediction]:
    """A failure is recorded with its cause, unless every later question would share it."""
    for question in questions:
        started = time.perf_counter()
        outcome: dict[str, Any]
        try:
            answer = _ask(reader, path, question, frames)
            outcome = answer.to_json() | {"answer": str(answer.best_guess), "declined": answer.declined}
        except (ModelUnavailableError, StorageError):
            raise
        except Exception as error:  # noqa: BLE001 (a user's own method may raise anything)
            yield failure(question, error)
        else:
            yield Prediction(video_id=question.video_id, seconds=round(time.perf_counter() - started, 3), **outcome)


def failure(question: Question, error: Exception) -> Prediction:
    kind = "" if isinstance(error, ReadreelError) else f"{type(error).__name__}: "
    return Prediction(video_id=question.video_id, answer=None, error=kind + first_line(error))


def _ask(reader: Reader, path: Path, question: Question, frames: Frames) -> Answer:
    if frames == "all":
        return reader.ask(path, question.text, end=question.cutoff)
    clip = reader.clip(path, end=question.cutoff)
    times = [annotated_time(clip, question.evidence_time)] if frames == "annotated" else spread(clip, VOTERS)
    answers = [reader.ask(path, question.text, moment, moment) for moment in dict.fromkeys(times)]
    winner, share = vote([answer.best_guess for answer in answers])
    return replace(answers[winner], confidence=share) if len(answers) > 1 else answers[winner]


def annotated_time(clip: Clip, time: float | None) -> float:
    """Inside the clip. An unanswerable question has no annotated frame, and gets the middle one."""
    return clip.duration / 2 if time is None else min(time, max(0, clip.duration - 0.01))


def vote(answers: Sequence[str]) -> tuple[int, float]:
    """Where the commonest answer first stands, and its share of the votes. The earlier wins a tie."""
    votes = list(map(normalised, answers))
    winner = max(votes, key=votes.count)
    return votes.index(winner), votes.count(winner) / len(votes)
