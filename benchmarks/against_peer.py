"""Times readreel's methods and an SFA peer on the same whole videos, with all their questions.

The peer is a script run as `python PEER sfa QUESTIONS MEDIA PREDICTIONS` that records each question's seconds.
"""

import argparse
import json
import random
import sys
import tempfile
from pathlib import Path
from statistics import mean

from processes import READREEL, empty_cache, measure

from readreel.evaluation.predictions import read_predictions
from readreel.evaluation.questions import read_questions
from readreel.evaluation.scores import score
from readreel.exports.tables import table


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("questions", "media", "peer"):
        parser.add_argument(name, type=Path)
    parser.add_argument("--methods", nargs="+", default=["sfa", "tracked"])
    parser.add_argument("--videos", type=int, help="a seeded sample of this many videos")
    args = parser.parse_args()

    rows = json.loads(args.questions.read_text())["data"]
    videos = sorted({row["video"] for row in rows})
    videos = random.Random(0).sample(videos, args.videos or len(videos))
    with tempfile.TemporaryDirectory() as scratch:
        sample = Path(scratch, "questions.json")
        sample.write_text(json.dumps({"data": [row for video in videos for row in rows if row["video"] == video]}))
        runs = {"peer": measure(sys.executable, args.peer, "sfa", sample, args.media, Path(scratch, "peer"))}
        for method in args.methods:
            with empty_cache():
                out = Path(scratch, method)
                runs[method] = measure(
                    *READREEL, "eval", sample, "--videos", args.media, "--out", out, "--method", method
                )
        questions = read_questions(sample)
        predictions = {name: read_predictions(Path(scratch, name)) for name in runs}

    firsts = list({question.video: question for question in reversed(questions)}.values())
    # The very first question also pays for loading the model, so it counts only in the whole run.
    groups = [q for q in firsts if q != questions[0]], [q for q in questions if q not in firsts]
    times = {
        name: [run.seconds, *(mean(predictions[name][q.id].seconds for q in group) for group in groups)]
        for name, run in runs.items()
    }
    lines = [["", "whole run", "first question", "further question", "peak memory", "accuracy"]]
    for name, run in runs.items():
        cells = [f"{ours:.2f} s ({peer / ours:.1f}×)" for ours, peer in zip(times[name], times["peer"], strict=True)]
        lines.append([name, *cells, f"{run.peak_gb:.1f} GB", score(questions, predictions[name])["accuracy"]])
    print(f"{len(questions)} questions on {', '.join(videos)}\n{table(lines)}")


if __name__ == "__main__":
    main()
