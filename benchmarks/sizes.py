"""Times each feature through each interface, on small and large inputs that it draws itself."""

import argparse
import json
import shutil
import tempfile
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from random import Random

import numpy as np
from PIL import Image, ImageDraw
from processes import READREEL, empty_cache, measure
from web import repeated, served, timed

from readreel import Reader, evaluate
from readreel.cli.terminal import table
from readreel.index.search import Catalogue
from readreel.index.store import dump
from readreel.synthetic.camera import Camera
from readreel.synthetic.lettering import font
from readreel.synthetic.scene import TRADES, place_names, random_scene
from readreel.video.writing import write_video

FIRST, FURTHER, OVER_HTTP = "What is the speed limit?", "Which shop is on the left?", "Which shop is on the right?"


def drive(path: Path, seed: int, seconds: float, height: int, fps: int = 15) -> Path:
    camera = Camera(random_scene(seed, max(8, seconds)), height * 16 // 9 // 2 * 2, height)
    write_video(path, map(camera.draw, np.arange(round(seconds * fps)) / fps), fps)
    return path


def inputs(folder: Path) -> dict[str, Path]:
    Image.fromarray(Camera(random_scene(901, 8), 1920, 1080).draw(3)).save(folder / "photo.jpg")
    rng, screen = Random(902), Image.new("RGB", (1920, 1080), "white")
    rows = [
        " ".join(f"{place_names(rng)[0]} {rng.choice(TRADES)} {rng.randrange(100)}" for _ in range(6))
        for _ in range(40)
    ]
    ImageDraw.Draw(screen).multiline_text((30, 20), "\n".join(rows), "black", font("DejaVuSansMono", 20), spacing=7)
    write_video(folder / "screen.mp4", [np.asarray(screen)] * 50, 10)
    return {
        "a photo": folder / "photo.jpg",
        "10 s drive, 720p": drive(folder / "drive.mp4", 903, 10, 720),
        "2 s drive, 4K": drive(folder / "4k.mp4", 904, 2, 2160),
        "a screen of 40 rows": folder / "screen.mp4",
        "10 min drive, 360p": repeated(drive(folder / "loop.mp4", 905, 20, 360), 600),
    }


def process(*arguments: object) -> str:
    run = measure(*READREEL, *arguments)
    return f"{run.seconds:.2f} s, {run.peak_gb:.1f} GB"


def seconds(call, *arguments, **options) -> str:
    return f"{timed(call, *arguments, **options)[0] / 1000:.2f} s"


def videos(folder: Path) -> Iterator[list[str]]:
    yield ["", "scan", "ask, cold", "ask, warm", "search", "text", "library, further", "HTTP, further"]
    made, reader = inputs(folder), Reader()
    for name, video in made.items():
        row = [name, process("scan", video), process("ask", video, FIRST), process("ask", video, FIRST)]
        row += [process("search", "limit", video), process("text", video, "--at", 0)]
        reader.ask(video, FIRST)
        row.append(seconds(reader.ask, video, FURTHER))
        with served(video) as (client, [address]):
            client.post(f"{address}/ask", json={"question": FIRST}).raise_for_status()
            yield [
                *row,
                seconds(lambda: client.post(f"{address}/ask", json={"question": OVER_HTTP}).raise_for_status()),
            ]


def collections(folder: Path) -> Iterator[list[str]]:
    (clips := folder / "clips").mkdir()
    for number in range(200):
        picture = Image.new("RGB", (640, 360), "navy")
        ImageDraw.Draw(picture).text((40, 40), f"Platform {number}", "white", font("DejaVuSans", 40))
        write_video(clips / f"{number}.mp4", [np.asarray(picture)] * 10, 5)
    yield ["--help", process("--help")]
    yield ["scan, 200 captions of 2 s", process("scan", clips)]
    yield ["search them", process("search", "platform 150", clips)]

    reader, rng, big = Reader(), Random(906), shutil.copy(clips / "0.mp4", folder / "big.mp4")
    scan = reader.scan(big)
    texts = (f"{place_names(rng)[0]} {rng.choice(TRADES)} {rng.randrange(1000)}" for _ in range(100_000))
    scan = replace(scan, signs=(), tracks=tuple(replace(scan.tracks[0], id=n, text=t) for n, t in enumerate(texts, 1)))
    reader.index._store(big).put({"scan": dump(scan), "catalogue": Catalogue.of(scan).text})
    query = " ".join(scan.tracks[-1].text.split()[:2])
    yield [f"search 100,000 tracks for {query!r}, library", seconds(reader.search, query, big)]
    yield ["the same, command", process("search", query, big)]

    answers = [f"{place_names(rng)[0]} {rng.choice(TRADES)}" for _ in range(25_000)]
    rows = [{"id": n, "video": f"{n // 5}.mp4", "question": "Which?", "answer": a} for n, a in enumerate(answers)]
    guesses = {n: {"video_id": n // 5, "answer": rng.choice([a, a[1:], "no"])} for n, a in enumerate(answers)}
    (questions := folder / "questions.json").write_text(json.dumps(rows))
    (predictions := folder / "predictions.json").write_text(json.dumps(guesses))
    yield ["score 25,000 predictions", process("score", questions, predictions)]
    yield ["dataset stats, 25,000 questions", process("dataset", "stats", questions)]


def runner(folder: Path) -> Iterator[list[str]]:
    """What `eval` adds to the method's own time, with its journal and its report."""
    measure(*READREEL, "dataset", "synth", folder / "set", "--clips", 3, "--seed", 907)
    whole, report = timed(evaluate, folder / "set/questions.json", folder / "set/videos", folder / "run")
    added = whole / 1000 - report["seconds"]
    yield [f"eval, {report['seconds']:.0f} s of answering", f"adds {added:.2f} s, {added / report['seconds']:.1%}"]


def main() -> None:
    parts = {part.__name__: part for part in (videos, collections, runner)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=parts, default=list(parts))
    for name in parser.parse_args().only:
        with tempfile.TemporaryDirectory() as scratch, empty_cache():
            print(table(parts[name](Path(scratch))), end="\n\n", flush=True)


if __name__ == "__main__":
    main()
