"""Trains the three baselines at their small size on synthetic drives, and scores them on fresh ones beside tracked."""

import argparse
import json
import logging
import time
from collections import Counter
from pathlib import Path

from readreel.evaluation.metrics import normalised
from readreel.evaluation.predictions import Prediction, read_predictions
from readreel.evaluation.questions import Question, read_questions
from readreel.evaluation.run import run_all
from readreel.evaluation.scores import marks, score
from readreel.exports.tables import table
from readreel.reader import Reader
from readreel.synthetic.dataset import write_dataset
from readreel.trained import Recipe, Trained, train
from readreel.words import words

KINDS = ("m4c", "singularity", "git")


def drives(folder: Path, clips: int, seed: int, seconds: float) -> list[Question]:
    if not (folder / "questions.json").exists():
        write_dataset(folder, clips, seed, seconds, height=360)
    return [question for question in read_questions(folder / "questions.json") if question.answers]


def majority(taught: list[Question], asked: list[Question], by: str = "") -> dict[str, Prediction]:
    """The commonest answer in training: of all, or among the questions that share the tag `by`."""

    def commonest(tag: str | None) -> str:
        alike = [question for question in taught if question.tags.get(by) == tag] or taught
        return Counter(normalised(question.answers[0]) for question in alike).most_common(1)[0][0]

    return {question.id: Prediction(answer=commonest(question.tags.get(by))) for question in asked}


def never_seen(training: Path, asked: list[Question]) -> list[Question]:
    """The questions whose answer has a word that is on no sign and in no question or answer of the training set."""
    texts = [track["text"] for path in training.glob("tracks/*") for track in json.loads(path.read_text())["tracks"]]
    texts += [text for q in read_questions(training / "questions.json") for text in (q.text, *q.answers)]
    seen = set(words(" ".join(texts)))
    return [question for question in asked if all(set(words(answer)) - seen for answer in question.answers)]


def answers(reader: Reader, asked: list[Question], videos: Path, out: Path, frames="all") -> dict[str, Prediction]:
    run_all(asked, videos, {out: reader}, frames)
    return read_predictions(out)


def show(runs: dict[str, dict[str, Prediction]], asked: list[Question], unseen: list[Question]) -> None:
    groups = {
        kind: [question for question in asked if question.tags["category"] == kind]
        for kind in ("reading", "colour", "side")
    } | {"unseen words": [question for question in asked if question in unseen]}
    groups = {name: group for name, group in groups.items() if group}
    rows = [[f"{len(asked)} questions", "accuracy", "95%", "anls", *(f"{k} ({len(g)})" for k, g in groups.items())]]
    for name, made in runs.items():
        report = score(asked, made)
        parts = (f"{100 * sum(marks(group, made, 'accuracy')) / len(group):.0f}" for group in groups.values())
        rows.append([name, report["accuracy"], report["intervals"]["accuracy"], report["anls"], *parts])
    print(table(rows), end="\n\n", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="for the clips, checkpoints and runs; give it again to resume")
    parser.add_argument("--clips", type=int, default=120)
    parser.add_argument("--test-clips", type=int, default=30)
    parser.add_argument("--tracked-clips", type=int, default=8)
    parser.add_argument("--seconds", type=float, default=3)
    args = parser.parse_args()
    logging.basicConfig(format="%(message)s")
    logging.getLogger("readreel").setLevel(logging.INFO)
    training, videos = args.folder / "train", args.folder / "test/videos"
    taught, asked = (
        drives(training, args.clips, 11, args.seconds),
        drives(videos.parent, args.test_clips, 12, args.seconds),
    )
    runs = {"majority answer": majority(taught, asked), "majority by category": majority(taught, asked, "category")}
    for kind in KINDS:
        started = time.process_time()
        train(Recipe.of(kind, small=True), training / "questions.json", training / "videos", args.folder / kind)
        print(f"{kind}: {time.process_time() - started:.0f} core-seconds to extract and train", flush=True)
        method = Trained(args.folder / kind)
        for frames in ("annotated", "all") if kind == "m4c" else ("all",):
            name = f"{kind}, {frames}"
            runs[name] = answers(Reader(method), asked, videos, args.folder / "runs" / name, frames)
    unseen = never_seen(training, asked)
    show(runs, asked, unseen)
    if few := [question for question in asked if question.video_id < args.tracked_clips]:
        runs["tracked"] = answers(Reader("tracked"), few, videos, args.folder / "runs/tracked")
        show(runs, few, unseen)


if __name__ == "__main__":
    main()
