"""From a question set to a checkpoint folder, the same way for every baseline."""

import hashlib
import json
import logging
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from random import Random
from typing import Any

from transformers import set_seed

from readreel import cache, progress
from readreel.errors import DataError, UsageError
from readreel.evaluation.media import locate_videos
from readreel.evaluation.questions import Question, read_questions
from readreel.index.identity import content_digest
from readreel.models.local.hardware import pick_device
from readreel.reader import FilePath, Reader
from readreel.safe_files import claimed
from readreel.scan.scripts import recogniser_file
from readreel.scan.supplied import SuppliedText
from readreel.trained import checkpoint
from readreel.trained.baseline import Baseline, Sample
from readreel.trained.checkpoint import Manifest
from readreel.trained.features import Extractor, feature_files
from readreel.trained.recipes import Recipe

log = logging.getLogger(__name__)

HELD_OUT = 10  # one video in this many validates, where no set is given for that
_DIGESTED = {"data": "other questions or videos", "ocr": "another --ocr", "recogniser": "another --recogniser"}


def train(
    recipe: Recipe,
    questions: FilePath,
    videos: FilePath,
    out: FilePath,
    validation: FilePath | None = None,
    reader: Reader | None = None,
) -> None:
    """Trains into `out`, resuming what it holds. `reader` gives the device and the OCR."""
    from readreel.trained.loop import RESUME, fit  # Trainer is slow to import, and answering does without it

    out, reader = Path(out), reader or Reader()
    device = pick_device(reader.settings.device)
    taught, held = _split(Path(questions), Path(validation) if validation else None, recipe)
    paths = locate_videos(taught + held, Path(videos))
    run = json.loads(json.dumps(asdict(recipe))) | _text_sources(reader) | {"data": _digest(taught, held, paths)}
    with _claimed(out, run) as finished:
        if finished:
            log.info("%s is trained already", out)
        else:
            set_seed(recipe.seed)
            model = _starting_model(recipe)
            extractor = model.extractor(device)
            lessons, tests = [_samples(model, extractor, part, paths, reader) for part in (taught, held)]
            del extractor  # frees the detector
            cache.make_room({path for sample in lessons + tests for path in sample.frames})
            model.prepare(recipe, lessons)
            log.info("Training on %d questions and validating on %d, on %s", len(taught), len(held), device)
            manifest = Manifest(format=checkpoint.FORMAT_VERSION, kind=recipe.kind, run=run, spec=model.spec)
            manifest.write(out)
            fit(model, recipe, lessons, tests, out, device)
            manifest.model_copy(update={"finished": True}).write(out)
        shutil.rmtree(out / RESUME, ignore_errors=True)


def _labelled(path: Path) -> list[Question]:
    questions = read_questions(path)
    if not any(question.answers for question in questions):
        raise DataError(f"{path} has no answers to learn from: name a train split, or add an answer column")
    if unlabelled := sum(question.answers is None for question in questions):
        log.warning("Leaving out %d questions of %s that have no answer", unlabelled, path)
    return [question for question in questions if question.answers is not None]


def _split(questions: Path, validation: Path | None, recipe: Recipe) -> tuple[list[Question], list[Question]]:
    taught = _labelled(questions)
    if recipe.pretrain:
        if validation:
            raise UsageError("pretraining gives no answers to validate: leave --validation out")
        return [question for question in taught if question.answers], []
    if validation:
        return taught, [question for question in _labelled(validation) if question.answers]
    videos = sorted({question.video for question in taught if question.answers})
    apart = set(Random(0).sample(videos, len(videos) // HELD_OUT))  # the same for every seed, so that runs compare
    return [q for q in taught if q.video not in apart], [q for q in taught if q.video in apart and q.answers]


def _digest(taught: Sequence[Question], held: Sequence[Question], paths: dict[str, Path]) -> str:
    contents = {name: content_digest(path, cache.folder("index")) for name, path in paths.items()}
    rows = [
        [(contents[q.video], q.text, q.answers, q.evidence_time, q.cutoff) for q in part] for part in (taught, held)
    ]
    return hashlib.sha256(json.dumps(rows).encode()).hexdigest()[:16]


def _text_sources(reader: Reader) -> dict[str, str]:
    """By their content, since a file can be changed or moved."""
    ocr, recogniser = reader.settings.ocr, reader.settings.recogniser
    return {
        "ocr": ocr and SuppliedText(Path(ocr).expanduser()).digest(),
        "recogniser": recogniser and content_digest(recogniser_file(recogniser), cache.folder("index")),
    }


@contextmanager
def _claimed(out: Path, run: dict[str, Any]) -> Iterator[bool]:
    """Holds a folder that is new or is this same run's, and says whether the run has finished."""
    if not (out / checkpoint.MANIFEST).exists() and any(out.glob("[!.]*")):
        raise DataError(f"{out} holds files that are not a checkpoint's: choose another --out")
    with claimed(out):
        before = Manifest.read(out) if (out / checkpoint.WEIGHTS).exists() else None
        if before and before.kind != run["kind"]:
            raise DataError(f"{out} is a checkpoint of {before.kind}, not of {run['kind']}: choose another --out")
        if before and (changed := [name for name, value in run.items() if before.run.get(name, value) != value]):
            was = ", ".join(_DIGESTED.get(name) or f"{name} {before.run[name]!r}" for name in changed)
            raise DataError(f"{out} was trained with {was}: repeat that to resume, or choose another --out")
        yield bool(before and before.finished)


def _starting_model(recipe: Recipe) -> Baseline:
    folder = Path(recipe.start).expanduser()
    if not (folder / checkpoint.MANIFEST).exists():
        return checkpoint.KINDS[recipe.kind].start(recipe)
    if (kind := Manifest.read(folder).kind) != recipe.kind:
        raise DataError(f"{folder} is a checkpoint of {kind}, not of {recipe.kind}: choose another --start")
    return checkpoint.load(folder)


def _samples(
    model: Baseline, extractor: Extractor, questions: Sequence[Question], paths: dict[str, Path], reader: Reader
) -> list[Sample]:
    samples = []
    for question in progress.counted(sorted(questions, key=lambda q: q.video), "Extracting features", len(questions)):
        clip = reader.clip(paths[question.video], end=question.cutoff)
        frames = feature_files(extractor, clip, model.training_times(clip, question), "features")
        samples.append(Sample(question.text, frames, question.answers or ()))
    return samples
