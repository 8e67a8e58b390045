"""Scans a question set's clips by default, with --fast, and with a stock RapidOCR loop: time, and answers found.

The stock loop needs onnxruntime, which is in the `bench` extra.
"""

import argparse
import json
import sys
from pathlib import Path

from processes import READREEL, empty_cache, measure

from readreel.evaluation.questions import Question, read_questions
from readreel.exports.tables import table
from readreel.video import Video
from readreel.words import words

STOCK = """
import json, sys, av
from rapidocr import RapidOCR
engine = RapidOCR()
for path in sys.argv[1:]:
    texts, due = [], 0.0
    for frame in av.open(path).decode(video=0):
        if frame.time >= due:
            due += 1 / 3
            texts += engine(frame.to_ndarray(format="bgr24")).txts or ()
    print(json.dumps({"video": path, "signs": [], "tracks": [{"text": text} for text in texts]}))
"""


def holds(text: str, answer: str) -> bool:
    return f" {' '.join(words(answer))} " in f" {' '.join(words(text))} "


def answers_found(questions: list[Question], output: str) -> int:
    scans = map(json.loads, output.splitlines())
    texts = {Path(scan["video"]).name: [item["text"] for item in scan["tracks"] + scan["signs"]] for scan in scans}
    return sum(any(holds(text, answer) for text in texts[q.video] for answer in q.answers) for q in questions)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("questions", type=Path)
    parser.add_argument("media", type=Path)
    args = parser.parse_args()
    questions = read_questions(args.questions)
    written = [question for question in questions if question.tags.get("answer_in_video") == "true"]
    videos = sorted({args.media / question.video for question in questions})
    playing = sum(Video(video).duration for video in videos)
    runs = {"stock RapidOCR, 3 fps": measure(sys.executable, "-c", STOCK, *videos)}
    for options in ([], ["--fast"]):
        with empty_cache():
            runs[" ".join(["scan", *options])] = measure(*READREEL, "scan", *videos, "--format", "json", *options)
    stock = runs["stock RapidOCR, 3 fps"].seconds
    rows = [["", "seconds", "against stock", "against playing", "peak memory", f"answers found, of {len(written)}"]]
    for name, (seconds, peak, output) in runs.items():
        speeds = f"{seconds:.1f}", f"{stock / seconds:.1f}×", f"{playing / seconds:.1f}×"
        rows.append([name, *speeds, f"{peak:.2f} GB", answers_found(written, output)])
    print(f"{len(videos)} clips, {playing:.0f} s\n{table(rows)}")


if __name__ == "__main__":
    main()
