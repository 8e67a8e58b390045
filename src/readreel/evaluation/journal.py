"""A run's folder: its settings, and each result as it comes, so that a killed run loses nothing."""

import json
import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO

from readreel.errors import DataError
from readreel.evaluation.files import read_text, write_json
from readreel.evaluation.predictions import Prediction
from readreel.evaluation.questions import Question
from readreel.saving import claimed

FORMAT_VERSION = 1
_WRITTEN = "run.json", "predictions.json", "report.json", "report.html"


class Journal:
    def __init__(self, file: BinaryIO, path: Path, questions: Sequence[Question]) -> None:
        self._file = file
        self.predictions: dict[str, Prediction] = {}
        file.seek(0)
        whole, newline, _torn = file.read().rpartition(b"\n")
        file.truncate(len(whole + newline))
        by_id = {question.id: question for question in questions}
        for number, line in enumerate(whole.splitlines(), 1):
            try:
                entry = json.loads(line)
                key, asked, prediction = entry["id"], entry["asked"], Prediction(**entry["prediction"])
            except (ValueError, KeyError, TypeError) as error:
                raise DataError(f"{path}, line {number} is damaged: remove that line, and it is asked again") from error
            if key in by_id and asked != _inputs(by_id[key]):
                raise DataError(f"question {key} is not the one that {path.parent} was run on: choose another --out")
            self.predictions[key] = prediction

    def is_done(self, question: Question) -> bool:
        """A failed question is tried again when its run resumes."""
        return question.id in self.predictions and self.predictions[question.id].error is None

    def record(self, question: Question, prediction: Prediction) -> None:
        entry = {"id": question.id, "asked": _inputs(question), "prediction": prediction.model_dump(mode="json")}
        self._file.write(json.dumps(entry).encode() + b"\n")
        self._file.flush()
        os.fsync(self._file.fileno())
        self.predictions[question.id] = prediction


def _inputs(question: Question) -> list[Any]:
    return [question.video, question.text, question.cutoff]


@contextmanager
def open_journal(folder: Path, settings: dict[str, Any], questions: Sequence[Question]) -> Iterator[Journal]:
    path = folder / "results.jsonl"
    with claimed(folder):
        if path.exists() and path.stat().st_size:
            _check_same(folder, settings)
        elif not path.exists() and any((folder / name).exists() for name in _WRITTEN):
            raise DataError(f"{folder} holds predictions or reports from something else: choose another --out")
        else:
            path.touch()  # first, since it marks the folder as a run's
            write_json(folder / "run.json", {"format": FORMAT_VERSION, "settings": settings})
        with path.open("a+b") as file:
            yield Journal(file, path, questions)


def _check_same(folder: Path, settings: dict[str, Any]) -> None:
    try:
        manifest = json.loads(read_text(folder / "run.json"))
        version, before = manifest["format"], manifest["settings"]
    except (ValueError, KeyError, TypeError) as error:
        raise DataError(f"{folder / 'run.json'} is damaged: choose another --out") from error
    if version > FORMAT_VERSION:
        raise DataError(f"{folder} was written by a newer readreel: upgrade to resume it")
    # A setting that a later release adds is not in an older run's record, and does not stop it from resuming.
    changes = [f"{name} was {before[name]!r}" for name, now in settings.items() if before.get(name, now) != now]
    if changes:
        raise DataError(
            f"{folder} was run with other settings ({', '.join(changes)}): repeat them or choose another --out"
        )
