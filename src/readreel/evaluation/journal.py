"""A run's folder: its settings, and each result as it comes, so that a killed run loses nothing."""

import json
import logging
import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO

from pydantic import BaseModel

from readreel.errors import DataError
from readreel.evaluation.files import read_text, shallow_json, write_json
from readreel.evaluation.predictions import Prediction
from readreel.evaluation.questions import Question
from readreel.evaluation.sources import Sources
from readreel.safe_files import claimed

log = logging.getLogger(__name__)

FORMAT_VERSION = 1
_WRITTEN = "run.json", "predictions.json", "report.json", "report.html"


class _Entry(BaseModel):
    id: str
    asked: list[Any]
    prediction: Prediction
    sources: Sources | None = None


class _Manifest(BaseModel):
    """`assumed` stands for the sources of results that name none: each video's, when the run was first resumed."""

    format: int
    settings: dict[str, Any]
    assumed: dict[str, Sources] = {}


class Journal:
    def __init__(
        self, file: BinaryIO, path: Path, questions: Sequence[Question], sources: Mapping[str, Sources], run: _Manifest
    ) -> None:
        self._file, self._sources = file, sources
        self.predictions: dict[str, Prediction] = {}
        file.seek(0)
        whole, newline, _torn = file.read().rpartition(b"\n")
        file.truncate(len(whole + newline))
        by_id = {question.id: question for question in questions}
        changes: dict[str, set[str]] = {}
        for number, line in enumerate(whole.splitlines(), 1):
            try:
                entry = _Entry.model_validate(shallow_json(line))
            except (ValueError, RecursionError) as error:
                raise DataError(f"{path}, line {number} is damaged: remove that line, and it is asked again") from error
            if (question := by_id.get(entry.id)) is None:
                continue
            if entry.asked != _inputs(question):
                raise DataError(
                    f"question {entry.id} is not the one that {path.parent} was run on: choose another --out"
                )
            now = sources[question.video]
            before = entry.sources or run.assumed.setdefault(question.video, now)
            if before == now:
                self.predictions[entry.id] = entry.prediction
            else:
                changes[entry.id] = {name for name, _ in before.items() ^ now.items()}
        if stale := [names for key, names in changes.items() if key not in self.predictions]:
            changed = " and the ".join(sorted(set().union(*stale)))
            log.info("The %s changed: asking %d of the questions in %s again", changed, len(stale), path.parent)

    def is_done(self, question: Question) -> bool:
        """A failed question is tried again when its run resumes."""
        return question.id in self.predictions and self.predictions[question.id].error is None

    def record(self, question: Question, prediction: Prediction) -> None:
        entry = {"id": question.id, "asked": _inputs(question), "prediction": prediction.model_dump(mode="json")}
        self._file.write(json.dumps(entry | {"sources": self._sources[question.video]}).encode() + b"\n")
        self._file.flush()
        os.fsync(self._file.fileno())
        self.predictions[question.id] = prediction


def _inputs(question: Question) -> list[Any]:
    return [question.video, question.text, question.cutoff]


@contextmanager
def open_journal(
    folder: Path, settings: dict[str, Any], questions: Sequence[Question], sources: Mapping[str, Sources]
) -> Iterator[Journal]:
    """Results that came from other `sources` stay in the file, and are not used."""
    path = folder / "results.jsonl"
    with claimed(folder):
        if path.exists() and path.stat().st_size:
            run = _same_run(folder, settings)
        elif not path.exists() and any((folder / name).exists() for name in _WRITTEN):
            raise DataError(f"{folder} holds predictions or reports from something else: choose another --out")
        else:
            path.touch()  # first, since it marks the folder as a run's
            run = _Manifest(format=FORMAT_VERSION, settings=settings)
            write_json(folder / "run.json", run.model_dump(exclude={"assumed"}))
        with path.open("a+b") as file:
            known = len(run.assumed)
            journal = Journal(file, path, questions, sources, run)
            if len(run.assumed) > known:
                write_json(folder / "run.json", run.model_dump())
            yield journal


def _same_run(folder: Path, settings: dict[str, Any]) -> _Manifest:
    try:
        document = shallow_json(read_text(folder / "run.json"))
        if document["format"] > FORMAT_VERSION:
            raise DataError(f"{folder} was written by a newer readreel: upgrade to resume it")
        run = _Manifest.model_validate(document)
    except (ValueError, KeyError, TypeError, RecursionError) as error:
        raise DataError(f"{folder / 'run.json'} is damaged: choose another --out") from error
    before = run.settings
    # A setting that a later release adds is not in an older run's record, and does not stop it from resuming.
    changes = [f"{name} was {before[name]!r}" for name, now in settings.items() if before.get(name, now) != now]
    if changes:
        raise DataError(
            f"{folder} was run with other settings ({', '.join(changes)}): repeat them or choose another --out"
        )
    return run
