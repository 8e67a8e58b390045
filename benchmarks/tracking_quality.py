"""Scores scans of fresh synthetic drives against their true tracks."""

import argparse
import json
import tempfile
from collections.abc import Iterable
from pathlib import Path

import numpy as np
from scipy.optimize import linear_sum_assignment

from readreel.geometry import Box
from readreel.reader import Reader
from readreel.scan.ppocr import PPOCR
from readreel.scan.spotter import upright_box
from readreel.synthetic.dataset import write_dataset
from readreel.timeline import Timeline, Track
from readreel.video import Video

LEGIBLE = 9  # pixels of lettering; a smaller line may be found, but need not be


def on_target(track: Track, time: float, true_box: Box) -> bool:
    """A detected box has a margin round the lettering, which a true box lacks."""
    margin = 0.3 * true_box.height
    return track.start <= time < track.end and track.box_at(time).iou(true_box.padded(margin, margin)) > 0.3


def paired(truth: list[dict], scan: Timeline) -> tuple[list[tuple[dict, Track]], int, int, int]:
    """True tracks with their scanned ones; then the frames that match, that are true, and that are claimed."""
    tracks = [track for track in scan.tracks if not track.overlay]
    seen = [[(time, Box(*edges)) for time, *edges in true["path"]] for true in truth]
    counts = np.zeros((2, len(truth), len(tracks)), int)  # frames on target: too small to count, and legible
    for row, path in enumerate(seen):
        for column, track in enumerate(tracks):
            for time, box in path:
                counts[int(box.height >= LEGIBLE), row, column] += on_target(track, time, box)
    rows, columns = linear_sum_assignment(counts.sum(0), maximize=True)
    pairs = [(truth[r], tracks[c]) for r, c in zip(rows, columns, strict=True) if counts[1, r, c]]
    claimed = sum(round((t.end - t.start) * scan.frame_rate) for t in tracks) - counts[0, rows, columns].sum()
    return (
        pairs,
        counts[1, rows, columns].sum(),
        sum(box.height >= LEGIBLE for path in seen for _, box in path),
        claimed,
    )


def tracking_scores(clips: Iterable[tuple[list[dict], Timeline]]) -> dict[str, float]:
    pairs, matched, true, claimed = zip(*(paired(*clip) for clip in clips), strict=True)
    right = [word in track.text.split() for clip in pairs for line, track in clip for word in line["text"].split()]
    return {"IDF1": 200 * sum(matched) / (sum(true) + sum(claimed)), "word accuracy": 100 * np.mean(right)}


def best_frame_accuracy(clips: Iterable[tuple[list[dict], Timeline]]) -> float:
    """Of the same tracks, each read only in the frame where its box was largest."""
    spotter, right = PPOCR(), []
    for truth, scan in clips:
        video = Video(scan.video)
        for line, track in paired(truth, scan)[0]:
            time, box = max(track.path, key=lambda seen: seen.box.area)
            pixels = video.frame_at(time).pixels
            quads = sorted(spotter.detect(pixels, 1), key=lambda quad: -upright_box(quad).iou(box))[:1]
            read = [word for reading in spotter.read(pixels, quads) for word in reading.text.split()]
            right += [word in read for word in line["text"].split()]
    return 100 * np.mean(right)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--clips", type=int, default=8)
    parser.add_argument("--seed", type=int, default=100)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder, reader = write_dataset(Path(scratch), args.clips, args.seed).parent, Reader()
        clips = [
            (json.loads((folder / "tracks" / f"{video.stem}.json").read_text())["tracks"], reader.scan(video))
            for video in sorted(folder.glob("videos/*.mp4"))
        ]
        for name, value in (
            tracking_scores(clips) | {"word accuracy of one frame": best_frame_accuracy(clips)}
        ).items():
            print(f"{name}: {value:.1f}")


if __name__ == "__main__":
    main()
