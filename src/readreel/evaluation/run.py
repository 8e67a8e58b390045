"""Running a method over a question set."""

import os
import platform
import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from importlib.metadata import version
from pathlib import Path
from typing import Any

from readreel import progress
from readreel.errors import ModelUnavailableError, ReadreelError, StorageError, first_line
from readreel.evaluation.files import write_json
from readreel.evaluation.journal import FORMAT_VERSION, open_journal
from readreel.evaluation.media import locate_videos
from readreel.evaluation.predictions import Prediction, as_json
from readreel.evaluation.questions import Question, read_questions
from readreel.evaluation.scoring import Report, score
from readreel.reader import Reader

FilePath = str | os.PathLike[str]
_LIBRARIES = ("readreel", "av", "openvino", "rapidocr", "torch", "transformers")


def evaluate(
    questions: FilePath, videos: FilePath, out: FilePath, reader: Reader | None = None, limit: int | None = None
) -> Report:
    """Answers the questions, resuming what `out` holds, and returns the report that it writes there."""
    reader, folder = reader or Reader(), Path(out)
    asked = read_questions(Path(questions))[:limit]
    paths = locate_videos(asked, Path(videos))
    settings = asdict(reader.settings) | {"model": reader.model_name}
    with open_journal(folder, settings, asked) as journal:
        waiting = defaultdict(list)
        for question in asked:
            if not journal.is_done(question):
                waiting[paths[question.video]].append(question)
        results = (result for path, group in waiting.items() for result in answer_all(reader, path, group))
        for question, prediction in progress.counted(results, "Answering", sum(map(len, waiting.values()))):
            journal.record(question, prediction)
        predictions = {question.id: journal.predictions[question.id] for question in asked}
        report = score(asked, predictions) | _provenance(settings)
        write_json(folder / "predictions.json", as_json(predictions))
        write_json(folder / "report.json", report)
    return report


def answer_all(reader: Reader, path: Path, questions: Sequence[Question]) -> Iterator[tuple[Question, Prediction]]:
    """One video's questions. A failure is recorded with its cause, unless every later question would share it."""
    for question in questions:
        started = time.perf_counter()
        outcome: dict[str, Any]
        try:
            answer = reader.ask(path, question.text, end=question.cutoff)
            outcome = answer.to_json() | {"answer": answer.best_guess, "declined": answer.declined}
        except (ModelUnavailableError, StorageError):
            raise
        except Exception as error:  # noqa: BLE001 (a user's own method may raise anything)
            kind = "" if isinstance(error, ReadreelError) else f"{type(error).__name__}: "
            outcome = {"answer": None, "error": kind + first_line(error)}
        yield (
            question,
            Prediction(video_id=question.video_id, seconds=round(time.perf_counter() - started, 3), **outcome),
        )


def _provenance(settings: dict[str, Any]) -> Report:
    return {
        "format": FORMAT_VERSION,
        "method": settings["method"],
        "model": settings["model"],
        "settings": settings,
        "versions": {"python": platform.python_version()} | {name: version(name) for name in _LIBRARIES},
    }
