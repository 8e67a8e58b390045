"""Running methods over a question set."""

import platform
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack
from importlib.metadata import distributions
from pathlib import Path
from typing import Any, NamedTuple, get_args

from readreel import progress
from readreel.cluster import on_ray
from readreel.errors import DataError, ReadreelError, UsageError, VideoError
from readreel.evaluation.attempts import Frames, answer_all, failure
from readreel.evaluation.files import write_json
from readreel.evaluation.journal import FORMAT_VERSION, open_journal
from readreel.evaluation.judge import judge as judge_with
from readreel.evaluation.media import locate_videos
from readreel.evaluation.page import write_page
from readreel.evaluation.predictions import Prediction, as_json
from readreel.evaluation.questions import Question, read_questions
from readreel.evaluation.scores import Report, score
from readreel.evaluation.sources import sources_of
from readreel.models import VisionLanguageModel
from readreel.models.registry import named_model
from readreel.reader import FilePath, Reader

_LIBRARIES = ("readreel", "av", "openvino", "rapidocr", "torch", "transformers")


class _Job(NamedTuple):
    folder: Path
    video: Path
    questions: list[Question]


def evaluate(
    questions: FilePath,
    videos: FilePath,
    out: FilePath,
    reader: Reader | None = None,
    limit: int | None = None,
    frames: Frames = "all",
    judge: str | VisionLanguageModel | None = None,
    ray: bool = False,
) -> Report:
    """Answers the questions, resuming what `out` holds, and returns the report that it writes there."""
    if frames not in get_args(Frames):
        raise UsageError(f"frames is {frames!r}: choose one of {', '.join(get_args(Frames))}")
    if limit is not None and limit < 1:
        raise UsageError(f"limit is {limit}: give 1 or more, or None for every question")
    asked, reader = read_questions(Path(questions))[:limit], reader or Reader()
    judge = named_model(judge, reader.settings) if isinstance(judge, str) else judge
    if frames == "annotated" and (untimed := [q for q in asked if q.evidence_time is None and q.answers != ()]):
        raise DataError(f"question {untimed[0].id} has no timestamp, so no annotated frame: use --frames vote")
    return run_all(asked, Path(videos), {Path(out): reader}, frames, judge, ray)[Path(out)]


def run_all(
    questions: Sequence[Question],
    videos: Path,
    readers: Mapping[Path, Reader],
    frames: Frames = "all",
    judge: VisionLanguageModel | None = None,
    ray: bool = False,
) -> dict[Path, Report]:
    """A run in each folder. They take each video together, so readers that share work do it once."""
    settings = {folder: _settings(reader, frames) for folder, reader in readers.items()}  # refuses a wrong method
    paths = locate_videos(questions, videos)
    by_video = defaultdict(list)
    for question in questions:
        by_video[paths[question.video]].append(question)
    with ExitStack() as stack:
        journals = {
            folder: stack.enter_context(open_journal(folder, settings[folder], questions, sources_of(reader, paths)))
            for folder, reader in readers.items()
        }
        jobs = [
            _Job(folder, path, waiting)
            for path, group in by_video.items()
            for folder, journal in journals.items()
            if (waiting := [question for question in group if not journal.is_done(question)])
        ]
        results = (_on_ray if ray else _here)(jobs, readers, frames)
        for folder, question, prediction in progress.counted(results, "Answering", sum(len(j.questions) for j in jobs)):
            journals[folder].record(question, prediction)
        reports = {}
        for folder, journal in journals.items():
            predictions = {question.id: journal.predictions[question.id] for question in questions}
            write_json(folder / "predictions.json", as_json(predictions))
            report = score(questions, predictions, judge_with(judge, questions, predictions) if judge else None)
            reports[folder] = report | _provenance(settings[folder]) | {"judge_model": getattr(judge, "name", None)}
            write_json(folder / "report.json", reports[folder])
            write_page(
                folder / "report.html", questions, {folder.resolve().name: (predictions, reports[folder])}, paths
            )
    return reports


Results = Iterator[tuple[Path, Question, Prediction]]


def _here(jobs: Sequence[_Job], readers: Mapping[Path, Reader], frames: Frames) -> Results:
    for folder, video, questions in jobs:
        for question, prediction in zip(questions, answer_all(readers[folder], video, questions, frames), strict=True):
            yield folder, question, prediction


def _on_ray(jobs: Sequence[_Job], readers: Mapping[Path, Reader], frames: Frames) -> Results:
    recipes = {folder: reader.recipe for folder, reader in readers.items()}
    for job, results in on_ray(
        lambda: {folder: recipe() for folder, recipe in recipes.items()},
        lambda theirs, job: list(_here([job], theirs, frames)),
        [job._replace(video=job.video.absolute()) for job in jobs],
    ):
        if isinstance(results, VideoError):
            yield from ((job.folder, question, failure(question, results)) for question in job.questions)
        elif isinstance(results, ReadreelError):
            raise results
        else:
            yield from results


def _settings(reader: Reader, frames: Frames) -> dict[str, Any]:
    return reader.settings.deciding() | {"model": reader.model_name, "frames": frames}


def _provenance(settings: dict[str, Any]) -> Report:
    installed = {name: found.version for name in _LIBRARIES if (found := next(iter(distributions(name=name)), None))}
    return {
        "format": FORMAT_VERSION,
        "method": settings["method"],
        "model": settings["model"],
        "settings": settings,
        "versions": {"python": platform.python_version()} | installed,
    }
