"""Times each feature through each interface, on small and large inputs that it draws itself. Linux only."""

import argparse
import json
import os
import shutil
import tempfile
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from random import Random

import numpy as np
from drawn_screens import lecture
from interfaces import command, http, library
from PIL import Image, ImageDraw
from processes import READREEL, empty_cache, measure
from typefaces import font
from web import timed

from readreel.answer import Answer
from readreel.evaluation.run import evaluate
from readreel.exports.tables import table
from readreel.index.catalogue import Catalogue
from readreel.index.store import dump
from readreel.reader import Reader
from readreel.synthetic.camera import Camera
from readreel.synthetic.scene import TRADES, place_names, random_scene
from readreel.video import Video
from readreel.video.encoder import write_video

FIRST, FURTHER, KIND = "What is the speed limit?", "Which shop is on the left?", "speed limit signs"


def drive(path: Path, seed: int, seconds: float, height: int, fps: int = 15) -> Path:
    camera = Camera(random_scene(seed, max(8, seconds)), height * 16 // 9 // 2 * 2, height)
    write_video(path, map(camera.draw, np.arange(round(seconds * fps)) / fps), fps)
    return path


def shop(rng: Random) -> str:
    return f"{place_names(rng)[0]} {rng.choice(TRADES)}"


def caption(path: Path, text: str) -> Path:
    picture = Image.new("RGB", (640, 360), "navy")
    ImageDraw.Draw(picture).text((40, 40), text, "white", font("DejaVuSans", 40))
    write_video(path, [np.asarray(picture)] * 10, 5)
    return path


def inputs(folder: Path) -> Iterator[tuple[str, Path]]:
    Image.fromarray(Camera(random_scene(901, 8), 1920, 1080).draw(3)).save(folder / "photo.jpg")
    yield "a photo, 1080p", folder / "photo.jpg"
    yield "10 s drive, 720p", drive(folder / "drive.mp4", 903, 10, 720)
    yield "2 s drive, 4K", drive(folder / "4k.mp4", 904, 2, 2160)
    rng, screen = Random(902), Image.new("RGB", (1920, 1080), "white")
    rows = [" ".join(f"{shop(rng)} {rng.randrange(100)}" for _ in range(6)) for _ in range(40)]
    ImageDraw.Draw(screen).multiline_text((30, 20), "\n".join(rows), "black", font("DejaVuSansMono", 20), spacing=7)
    write_video(folder / "screen.mp4", [np.asarray(screen)] * 50, 10)
    yield "5 s of 40 full rows", folder / "screen.mp4"
    (clips := folder / "clips").mkdir()
    for number in range(200):
        caption(clips / f"{number}.mp4", shop(rng))
    yield "200 clips of 2 s", clips
    yield "10 min drive, 360p", drive(folder / "long.mp4", 905, 600, 360, fps=10)


def process(*arguments: object) -> list[str]:
    run = measure(*READREEL, *arguments)
    return [f"{run.seconds:.2f}", f"{run.peak_gb:.1f}"]


def seconds(call, *arguments) -> str:
    return f"{timed(call, *arguments)[0] / 1000:.2f}"


def features(folder: Path) -> Iterator[list[str]]:
    """Each row starts with no scans and no encodings, and goes from left to right."""
    yield ["", "", "scan", "ask", "ask another", "search", "find", "text at", "GB"]
    for name, path in inputs(folder):
        for interface in (command, library, http):
            with empty_cache(), interface(path) as use:
                row = [name, interface.__name__, seconds(use.scan)]
                row += ["" if path.is_dir() else seconds(use.ask, question) for question in (FIRST, FURTHER)]
                row += [seconds(use.search, "limit"), seconds(use.find, KIND)]
                yield [*row, "" if path.is_dir() else seconds(use.text), f"{use.peak_gb():.1f}"]


def start(folder: Path) -> Iterator[list[str]]:
    video = drive(folder / "drive.mp4", 903, 10, 720)
    yield ["--help", *process("--help")]
    yield ["ask, cold", *process("ask", video, FIRST)]
    yield ["ask, warm: another question", *process("ask", video, FURTHER)]
    yield ["ask, warm: the same again", *process("ask", video, FURTHER)]
    Path(os.environ["READREEL_CACHE_DIR"], "models").unlink()
    yield ["the same, converting the model", *process("ask", video, FURTHER)]


def texts(folder: Path) -> Iterator[list[str]]:
    lecture(talk := folder / "talk.mp4", 908, slides=120)
    yield [f"text of a lecture of {Video(talk).duration / 60:.1f} min", *process("text", talk)]
    reader, rng, big = Reader(), Random(906), caption(folder / "big.mp4", "Platform")
    scan = reader.scan(big)
    texts = (f"{shop(rng)} {rng.randrange(1000)}" for _ in range(100_000))
    scan = replace(scan, signs=(), tracks=tuple(replace(scan.tracks[0], id=n, text=t) for n, t in enumerate(texts, 1)))
    reader.index._store(big).put({"scan": dump(scan), "catalogue": Catalogue.of(scan).text})
    query = " ".join(scan.tracks[-1].text.split()[:2])
    yield ["search of 100,000 tracks", *process("search", query, big)]
    yield ["the same, library", seconds(reader.search, query, big), ""]


class Instant:
    """A method that takes no time, which leaves only the runner's."""

    def answer(self, clip, question, model) -> Answer:
        return Answer("no")


def questions(folder: Path) -> Iterator[list[str]]:
    rng, clip = Random(906), caption(folder / "clip.mp4", "Platform")
    answers = [shop(rng) for _ in range(25_000)]
    rows = [{"id": n, "video": f"{n // 5}.mp4", "question": "Which?", "answer": a} for n, a in enumerate(answers)]
    guesses = {n: {"video_id": n // 5, "answer": rng.choice([a, a[1:], "no"])} for n, a in enumerate(answers)}
    (asked := folder / "questions.json").write_text(json.dumps(rows))
    (predictions := folder / "predictions.json").write_text(json.dumps(guesses))
    for number in range(len(rows) // 5):
        shutil.copy(clip, folder / f"{number}.mp4")
    os.environ["PYTHONPATH"] = str(Path(__file__).parent)
    run = "--videos", folder, "--out", folder / "run"
    yield ["eval of 25,000 questions, instant method", *process("eval", asked, *run, "--method", "sizes:Instant")]
    yield ["the same, library", seconds(evaluate, asked, folder, folder / "again", Reader(Instant())), ""]
    yield ["score", *process("score", asked, predictions)]
    yield ["compare, with a page", *process("compare", asked, folder / "run", predictions, "--html", folder / "a.html")]
    yield ["dataset stats", *process("dataset", "stats", asked)]


def runner(folder: Path) -> Iterator[list[str]]:
    """What `eval` adds to the method's own time, with its journal and its report."""
    measure(*READREEL, "dataset", "synth", folder / "set", "--clips", 3, "--seed", 907)
    whole, report = timed(evaluate, folder / "set/questions.json", folder / "set/videos", folder / "run")
    added = whole / 1000 - report["seconds"]
    yield [f"eval, {report['seconds']:.0f} s of answering", f"adds {added:.2f} s, {added / report['seconds']:.1%}"]


def main() -> None:
    parts = {part.__name__: part for part in (start, features, texts, questions, runner)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=parts, default=list(parts))
    for name in parser.parse_args().only:
        with tempfile.TemporaryDirectory() as scratch, empty_cache():
            print(table(parts[name](Path(scratch))), end="\n\n", flush=True)


if __name__ == "__main__":
    main()
