"""Times whole `ask` processes on indexed clips, by this version and by another one's `src` folder, in turn."""

import argparse
import json
import os
import random
import tempfile
from pathlib import Path
from unittest.mock import patch

from processes import READREEL, Measured, measure


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("questions", "media", "source"):
        parser.add_argument(name, type=Path)
    parser.add_argument("--videos", type=int, default=3, help="a seeded sample of this many videos")
    parser.add_argument("--each", type=int, default=3, help="questions on each, after one that indexes it")
    args = parser.parse_args()

    rows = json.loads(args.questions.read_bytes())["data"]
    versions: dict[str, dict[str, str]] = {"this": {}, "other": {"PYTHONPATH": str(args.source)}}
    runs: dict[str, list[Measured]] = {name: [] for name in versions}
    with tempfile.TemporaryDirectory() as scratch:
        for video in random.Random(0).sample(sorted({row["video"] for row in rows}), args.videos):
            for at, question in enumerate([row["question"] for row in rows if row["video"] == video][: 1 + args.each]):
                for name, variables in versions.items():
                    with patch.dict(os.environ, variables, READREEL_CACHE_DIR=str(Path(scratch, name))):
                        runs[name] += [measure(*READREEL, "ask", args.media / video, question)] * bool(at)
    seconds = {name: sum(run.seconds for run in each) / len(each) for name, each in runs.items()}
    for name, each in runs.items():
        peak, ratio = max(run.peak_gb for run in each), seconds["other"] / seconds[name]
        print(f"{name}: {seconds[name]:.1f} s a question ({ratio:.2f}×), at most {peak:.1f} GB, over {len(each)}")


if __name__ == "__main__":
    main()
