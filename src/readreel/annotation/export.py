"""Kept questions in RoadTextVQA's format, split by video."""

from collections.abc import Iterator
from pathlib import Path
from random import Random
from typing import Any

from readreel.annotation.labels import Labels
from readreel.errors import DataError, UsageError
from readreel.evaluation.files import read_json, write_json
from readreel.words import printable

FORMAT_VERSION = 1
SPLITS = ("train", "val", "test")
_TEN_VIDEOS = ("train",) * 8 + ("val", "test")  # the paper's shares


def question_files(labels: Labels, seed: int = 0) -> dict[str, dict[str, Any]]:
    """By file name: `questions.json` with every kept question, and a file for each split that has any."""
    kept = labels.kept()
    if not kept:
        raise UsageError("no question has a common answer yet: write some, and have a second person check them")
    split_of = dict(zip(dict.fromkeys(question.clip for question in kept), _dealt(seed), strict=False))
    rows = [
        {
            "questionId": question.id,
            "question": question.question,
            "answer": question.answers,
            "video": question.name,
            "videoId": question.clip,
            "split": split_of[question.clip],
            "timestamp": question.time,
            "checked_timestamp": question.checked_time,
            "question_type": question.question_type,
            "answer_in_video": question.answer_in_video,
        }
        for question in sorted(kept, key=lambda question: question.id)
    ]
    parts = {"questions": rows} | {split: [row for row in rows if row["split"] == split] for split in SPLITS}
    header = {"dataset_name": printable(labels.folder.resolve().name), "dataset_version": FORMAT_VERSION, "seed": seed}
    return {f"{name}.json": header | {"data": data} for name, data in parts.items() if data}


def write_files(folder: Path, files: dict[str, dict[str, Any]]) -> None:
    """Replaces an earlier export, also its splits that are now empty, and nothing else."""
    earlier = [path for name in ("questions", *SPLITS) if (path := folder / f"{name}.json").exists()]
    for path in earlier:
        if not _is_like(path, files["questions.json"]):
            raise UsageError(f"{path} is not an export of readreel's, and would be lost: move it elsewhere")
    folder.mkdir(parents=True, exist_ok=True)
    for name, document in files.items():
        write_json(folder / name, document)
    for path in earlier:
        if path.name not in files:
            path.unlink()


def _is_like(path: Path, ours: dict[str, Any]) -> bool:
    try:
        found = read_json(path)
    except DataError:
        return False
    return isinstance(found, dict) and found.keys() == ours.keys() and found["seed"] == ours["seed"]


def _dealt(seed: int) -> Iterator[str]:
    """Ten at a time, so the shares are exact and a video keeps its split as the set grows."""
    rng = Random(seed)
    while True:
        yield from sorted(_TEN_VIDEOS, key=lambda _: rng.random())  # only `random` is the same in every Python
