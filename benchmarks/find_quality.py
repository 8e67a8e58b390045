"""Scores `readreel find` on freshly drawn drives against their true signs."""

import argparse
import json
import tempfile
from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path

from readreel.geometry import Box
from readreel.queries.hits import Hit
from readreel.reader import Reader
from readreel.synthetic.dataset import LEGIBLE_HEIGHT, write_dataset
from readreel.words import squeezed

KINDS = {"speed limit signs": "speed limit", "shop names": "shop", "street names": "street"}


def true_signs(video: Path) -> list[list[dict]]:
    """Each sign's lines."""
    signs = defaultdict(list)
    for line in json.loads((video.parent.parent / "tracks" / f"{video.stem}.json").read_text())["tracks"]:
        signs[line["sign"]].append(line)
    return list(signs.values())


def is_legible(sign: Sequence[dict]) -> bool:
    return all(max(y2 - y1 for *_, y1, _, y2 in line["path"]) >= LEGIBLE_HEIGHT for line in sign)


def shows(row: Hit, sign: Sequence[dict]) -> bool:
    boxes = (Box(*edges) for line in sign for time, *edges in line["path"] if abs(time - row.time) < 0.1)
    return any(box.share_inside(row.box) > 0.5 for box in boxes)


def tally(signs: Sequence[Sequence[dict]], rows: Sequence[Hit], kind: str) -> Counter[str]:
    """A sign's second row is a wrong one. A sign that never comes near enough to be legible need not be listed."""
    unlisted = [sign for sign in signs if sign[0]["kind"] == kind]
    counts = Counter(rows=len(rows), legible=sum(map(is_legible, unlisted)))
    for row in rows:
        if sign := next((sign for sign in unlisted if shows(row, sign)), None):
            unlisted.remove(sign)
            exact = squeezed(row.text) == squeezed(" ".join(line["text"] for line in sign))
            counts.update(right=1, found=int(is_legible(sign)), exact=int(exact))
    return counts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--clips", type=int, default=10)
    parser.add_argument("--seed", type=int, default=200)
    parser.add_argument("--folder", type=Path, help="keep the drives here, or use those that are here")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder, reader = args.folder or Path(scratch), Reader()
        if not (folder / "questions.json").exists():
            write_dataset(folder, args.clips, args.seed)
        for words, kind in KINDS.items():
            total: Counter[str] = Counter()
            for video in sorted(folder.glob("videos/*.mp4")):
                total += tally(true_signs(video), reader.find(words, video).hits, kind)
            print(
                f"{words}: {total['right']} of {total['rows']} rows right, "
                f"{total['found']} of {total['legible']} signs found, {total['exact']} read exactly",
                flush=True,
            )


if __name__ == "__main__":
    main()
