"""Kept questions in RoadTextVQA's format, split by video."""

from collections import Counter
from pathlib import Path
from typing import Any

from readreel.annotation.labels import Labels
from readreel.annotation.questions import kept
from readreel.annotation.splits import SPLITS, splits_of
from readreel.errors import DataError, UsageError
from readreel.evaluation.files import read_json, write_json
from readreel.words import printable

FORMAT_VERSION = 1


def question_files(labels: Labels, seed: int = 0) -> dict[str, dict[str, Any]]:
    """By file name: `questions.json` with every kept question, and a file for each split that has any."""
    files = labels.files()
    with labels.transaction() as database:
        agreed = kept(database)
        split_of = splits_of(database, agreed, files, seed)
    if not agreed:
        raise UsageError("no question has a common answer yet: write some, and have a second person check them")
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
        for question in sorted(agreed, key=lambda question: question.id)
        if question.clip in files.present
    ]
    if not rows:
        raise UsageError(f"every kept question's clip is missing, such as {agreed[0].name}: put them back in videos/")
    parts = {"questions": rows} | {split: [row for row in rows if row["split"] == split] for split in SPLITS}
    header = {"dataset_name": printable(labels.folder.resolve().name), "dataset_version": FORMAT_VERSION, "seed": seed}
    return {f"{name}.json": header | {"data": data} for name, data in parts.items() if data}


def left_out(labels: Labels) -> list[str]:
    """A line for each clip whose kept questions cannot be exported."""
    present = labels.files().present
    lost = Counter(question.name for question in labels.kept() if question.clip not in present)
    return [
        f"{name} is missing, which leaves out {count} kept question{'s' * (count > 1)}: put it back in videos/"
        for name, count in lost.items()
    ]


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
