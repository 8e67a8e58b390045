"""Scans question sets' clips, and runs a peer on the same: the time, and the written answers that were read.

    python benchmarks/scan_speed.py MEDIA QUESTIONS.json... --peer "PYTHON ocr_loop.py small"

The peer is given a question file and MEDIA, and must end by printing "N of M written answers".
"""

import argparse
import json
import re
import shlex
import tempfile
from pathlib import Path

from processes import READREEL, empty_cache, measure

from readreel import Reader
from readreel.exports.tables import table
from readreel.video import Video
from readreel.words import words


def holds(text: str, answer: str) -> bool:
    return f" {' '.join(words(answer))} " in f" {' '.join(words(text))} "


def counts(reader: Reader, media: Path, rows: list[dict]) -> tuple[int, int]:
    """The answers that a search finds, and those that are a sure track's or a sign's voted reading."""
    found = voted = 0
    for row in rows:
        timeline, answers = reader.scan(media / row["video"]), [answer for answer in row["answer"] if words(answer)]
        texts = [reading.text for track in (*timeline.tracks, *timeline.signs) for reading in track.readings]
        found += any(reader.search(answer, media / row["video"]) for answer in answers)
        voted += any(holds(text, answer) for text in texts for answer in answers)
    return found, voted


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("media", type=Path)
    parser.add_argument("questions", type=Path, nargs="+")
    parser.add_argument("--peer", type=shlex.split, help="its command")
    args = parser.parse_args()
    sets = {file.name: json.loads(file.read_bytes())["data"] for file in args.questions}
    videos = sorted({args.media / row["video"] for rows in sets.values() for row in rows})
    written = {name: [r for r in rows if r.get("answer_in_video") and r["answer"]] for name, rows in sets.items()}
    with empty_cache():
        seconds, peak, _ = measure(*READREEL, "scan", *videos, "--format", "json")
        lines = [[name, len(rows), *counts(Reader(), args.media, rows)] for name, rows in written.items()]
    lines.append(["all", *(sum(line[column] for line in lines) for column in (1, 2, 3))])
    print(table([["", "written", "search finds", "voted"], *lines]))
    playing = sum(Video(video).duration for video in videos)
    print(f"{len(videos)} clips, {playing:.0f} s long, scanned in {seconds:.0f} s and {peak:.2f} GB", flush=True)
    if args.peer:
        with tempfile.TemporaryDirectory() as folder:
            joined = Path(folder, "questions.json")
            joined.write_text(json.dumps({"data": [row for rows in sets.values() for row in rows]}))
            peer = measure(*args.peer, joined, args.media)
        read = re.findall(r"\d+ of \d+", peer.output)[-1]
        print(f"the peer read {read} in {peer.seconds:.0f} s; the scan took {seconds / peer.seconds:.0%} of that")


if __name__ == "__main__":
    main()
