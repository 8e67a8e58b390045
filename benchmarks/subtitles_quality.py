"""Cue F1 and speed of `subtitles`, on clips with the files that were burned into them.

    python benchmarks/subtitles_quality.py FOLDER SCORER

FOLDER holds NAME.mp4 and NAME.srt. SCORER is run as `python SCORER FOLDER OUT`, and prints the F1.
The time includes loading the networks, and nothing comes from the cache.
"""

import argparse
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from readreel import Reader, export
from readreel.video import Video


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("scorer", type=Path)
    parser.add_argument("--out", type=Path, help="keep the subtitles in this folder")
    arguments, played, spent, worked = parser.parse_args(), 0.0, 0.0, time.process_time()
    with tempfile.TemporaryDirectory() as scratch:
        reader, out = Reader(index=scratch), arguments.out or Path(scratch)
        out.mkdir(parents=True, exist_ok=True)
        for video in sorted(arguments.folder.glob("*.mp4")):
            began = time.perf_counter()
            (out / f"{video.stem}.srt").write_text(export(reader.subtitles(video), "srt"), "utf-8")
            seconds, duration = time.perf_counter() - began, Video(video).duration
            played, spent = played + duration, spent + seconds
            print(f"{video.stem:24}{duration:6.1f} s{duration / seconds:6.1f}× playing speed", flush=True)
        print(
            f"{'all':24}{played:6.1f} s{played / spent:6.1f}×, in {time.process_time() - worked:.1f} s of CPU",
            flush=True,
        )
        subprocess.run([sys.executable, arguments.scorer, arguments.folder, out], check=True)


if __name__ == "__main__":
    main()
