"""Draws 1080p recordings of 6 and 60 minutes, and times a scan and two questions on each.

Each minute is 6 s of a synthetic drive and 54 s of slides. One minute has a notice that shows for a second.
"""

import argparse
import tempfile
import time
from collections.abc import Iterator, Sequence
from pathlib import Path

import av
import numpy as np
from PIL import Image, ImageDraw
from processes import READREEL, empty_cache, measure

from readreel.exports.tables import table
from readreel.reader import Reader
from readreel.synthetic.boards import font
from readreel.synthetic.camera import Camera
from readreel.synthetic.scene import random_scene
from readreel.timecodes import format_time
from readreel.video.encoder import write_video

FPS = 10
SIZE = 1920, 1080
NOTICE = "Ferry to Skelby", "departs at 14:35"


def slide(lines: Sequence[str], seconds: int) -> Iterator[np.ndarray]:
    picture = Image.new("RGB", SIZE, "#14305a")
    ImageDraw.Draw(picture).multiline_text((160, 160), "\n".join(lines), "white", font("DejaVuSans", 64), spacing=50)
    yield from [np.asarray(picture)] * (seconds * FPS)


def pieces(folder: Path) -> tuple[Path, Path, Path]:
    """A drive, and its slides without and with the notice."""
    drive, slides, noticed = (folder / f"{name}.mp4" for name in ("drive", "slides", "noticed"))
    write_video(drive, map(Camera(random_scene(7, 6), *SIZE).draw, np.arange(6 * FPS) / FPS), FPS)
    topics = "Budget", "Hiring", "Outlook"
    talk = [
        list(slide([topic, f"Figures for region {n + 1}", "Questions at the end"], 18))
        for n, topic in enumerate(topics)
    ]
    write_video(slides, [frame for frames in talk for frame in frames], FPS)
    write_video(noticed, [*talk[0], *slide(NOTICE, 1), *talk[1][FPS:], *talk[2]], FPS)
    return drive, slides, noticed


def joined(path: Path, parts: Sequence[Path]) -> Path:
    listing = path.with_suffix(".txt")
    listing.write_text("".join(f"file {part.name}\n" for part in parts))
    with av.open(listing, format="concat") as source, av.open(path, "w") as target:
        stream = target.add_stream_from_template(source.streams.video[0])
        for packet in source.demux(video=0):
            if packet.dts is not None:
                packet.stream = stream
                target.mux(packet)
    return path


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=int, nargs="+", default=[6, 60])
    rows = [["video", "scan", "against playing", "peak memory", "first question", "further question", "notice found"]]
    with tempfile.TemporaryDirectory() as scratch, empty_cache():
        drive, slides, noticed = pieces(Path(scratch))
        lecture = measure(*READREEL, "scan", joined(Path(scratch, "lecture.mp4"), [slides] * 4))
        rows.append(["slides, 3.6 min", f"{lecture.seconds:.1f} s", f"{216 / lecture.seconds:.0f}×", *[""] * 4])
        reader = Reader()
        reader.ask(drive, "What is the speed limit?")  # loads the model
        for minutes in parser.parse_args().minutes:
            parts = [part for n in range(minutes) for part in (drive, noticed if n == minutes * 47 // 60 else slides)]
            video = joined(Path(scratch, f"{minutes}.mp4"), parts)
            scan, seconds = measure(*READREEL, "scan", video), []
            for question in ("Which region are the hiring figures for?", "When does the boat to Skelby leave?"):
                started = time.perf_counter()
                answer = reader.ask(video, question)
                seconds.append(f"{time.perf_counter() - started:.2f} s")
            found = f"{answer.text} at {format_time(answer.evidence[0].time)}"
            speed = f"{scan.seconds:.1f} s", f"{60 * minutes / scan.seconds:.0f}×", f"{scan.peak_gb:.2f} GB"
            rows.append([f"{minutes} min", *speed, *seconds, found])
    print(table(rows))


if __name__ == "__main__":
    main()
