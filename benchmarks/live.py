"""`readreel watch` on drawn clips at 720p, sent through mediamtx on loopback. A delay runs from when a frame is sent.

python benchmarks/live.py match limits answers --quick      the delays, in under four minutes
python benchmarks/live.py match       from words showing to their event, on a still and on a moving picture
python benchmarks/live.py limits      speed limits on a fresh drive that are reported before they leave
python benchmarks/live.py answers     from a speed limit being legible to a standing question's answer
python benchmarks/live.py restarts    the server is killed and started again five times
python benchmarks/live.py soak        memory and delay, minute by minute for an hour
python benchmarks/live.py footage --media MEDIA --questions QUESTIONS.json     live against the file scan
"""

import argparse
import json
import os
import shutil
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from random import Random
from typing import NamedTuple

import numpy as np
import psutil
from live_harness import Camera, Server, Watcher, until, write_clip
from PIL import Image, ImageDraw

from readreel import Reader
from readreel.synthetic.boards import font
from readreel.synthetic.camera import Camera as Dashcam
from readreel.synthetic.dataset import FPS, LEGIBLE_HEIGHT
from readreel.synthetic.scene import place_names, random_scene
from readreel.words import numbers, words

SIZE = 1280, 720
READY = "SPEED LIMIT 15"  # shown until the watch has reported it, so that loading is no part of any delay
GRACE = 3.0  # seconds after a clip in which its events may still come
QUESTION = "What is the speed limit?"


class Limit(NamedTuple):
    number: str
    legible: float
    gone: float


def picture(lines: list[tuple[str, int, int]], ground: np.ndarray | None = None) -> Image.Image:
    image = Image.new("RGB", SIZE, (20, 70, 110)) if ground is None else Image.fromarray(ground)
    for text, x, y in lines:
        ImageDraw.Draw(image).text((x, y), text, "white", font("DejaVuSans-Bold", 40))
    return image


def words_clip(path: Path, names: list[str], every: float, fps: int, moving: bool) -> dict[str, float]:
    """Draws each name in turn, at a moment and a place of its own beside a counter, and says when each came."""
    rng = Random(len(names))
    shown = {name: round((at + rng.uniform(0.1, 0.4)) * every * fps) / fps for at, name in enumerate(names)}
    places = {name: (rng.randrange(50, 950), rng.randrange(120, 640)) for name in names}
    hills = Image.fromarray(np.random.default_rng(0).integers(0, 130, (12, 100, 3), np.uint8))
    landscape = np.asarray(hills.resize((6000, SIZE[1]), Image.Resampling.BICUBIC))

    def frame(number: int) -> Image.Image:
        now, left = number / fps, abs(6 * number % 9000 - 4500)
        lines = [(name, *places[name]) for name in names if 0 <= now - shown[name] < 0.8 * every]
        counter = f"LAP {int(now / every)}", 40, 30
        return picture([*lines, counter], landscape[:, left : left + SIZE[0]] if moving else None)

    write_clip(path, map(frame, range(round(len(names) * every * fps))), fps)
    return shown


@cache
def drive(folder: Path, seed: int, seconds: float) -> tuple[Path, list[Limit]]:
    """With the limits that it passes. One is legible once its number is as tall as the question sets ask."""
    scene, path = random_scene(seed, seconds), folder / f"drive-{seed}-{seconds:g}.mp4"
    dashcam, times = Dashcam(scene, *SIZE), [number / FPS for number in range(round(seconds * FPS))]
    legible: dict[int, list[float]] = {}
    for now in times:
        for board, line, box in dashcam.visible_lines(now):
            if scene.boards[board].kind == "speed limit" and line == 2 and box.height >= LEGIBLE_HEIGHT:
                legible.setdefault(board, []).append(now)
    if not path.exists():
        write_clip(path.with_name("draft.mp4"), map(dashcam.draw, times), FPS).replace(path)
    passed = (Limit(scene.boards[board].lines[2], seen[0], seen[-1] + 1 / FPS) for board, seen in legible.items())
    return path, [limit for limit in passed if limit.gone < times[-1]]


@contextmanager
def watched(fps: int, *options: object) -> Iterator[tuple[Server, Camera, Watcher]]:
    """From when the watch has reported the lead-in."""
    with tempfile.TemporaryDirectory() as scratch:
        lead_in = write_clip(Path(scratch, "lead-in.mp4"), [picture([(READY, 450, 330)])] * fps, fps)
        with (
            Server(Path(scratch)) as server,
            Camera(server.rtsp, lead_in) as camera,
            Watcher(server.rtsp, "--index", scratch, *options) as watcher,
        ):
            watcher.index = Path(scratch)
            if "--kind" in options:
                until(lambda: any("kind" in event for event in watcher.events), watcher.errors)
            watcher.hear("answer" if "--ask" in options else "match")
            yield server, camera, watcher
            print(*(line for line in watcher.errors if not line.startswith(("Watching", "Using"))), sep="", end="")


def heard(camera: Camera, watcher: Watcher, clip: Path) -> list[dict]:
    """The clip's events, each with "heard" in seconds from its start."""
    process = psutil.Process(watcher.process.pid)
    before, began = sum(process.cpu_times()[:2]), camera.play(clip)
    print(f"  the watch used {(sum(process.cpu_times()[:2]) - before) / (time.time() - began):.2f} cores")
    time.sleep(GRACE)
    return [event | {"heard": event["heard"] - began} for event in watcher.events if event["heard"] > began]


def spread(delays: list[float]) -> str:
    middle, high = np.percentile(delays or [np.nan], (50, 95))
    return f"median {middle:.2f} s, 95th percentile {high:.2f} s"


def looking_for(names: list[str]) -> list[str]:
    return [part for name in (READY, *names) for part in ("--for", name)]


def distinct_names(seed: int, count: int) -> list[str]:
    """None is within a slip of another."""
    rng = Random(seed)
    return [f"{name} {number}" for number, name in enumerate(rng.sample(place_names(rng), count), 10)]


def match(args: argparse.Namespace) -> None:
    names, fps = distinct_names(args.seed, 20 if args.quick else 80), 25
    with watched(fps, *looking_for(names)) as (_, camera, watcher):
        for label in ("still", "moving"):
            shown = words_clip(clip := args.clips / f"{label}.mp4", names, 1.0, fps, label == "moving")
            events = [event for event in heard(camera, watcher, clip) if event["for"] in shown]
            delays = {event["for"]: event["heard"] - shown[event["for"]] for event in reversed(events)}
            counts = f"{len(delays)} of {len(names)} reported, {len(events) - len(delays)} again"
            print(f"match, on a {label} picture: {counts}; {spread([*delays.values()])}")


def first_report(limit: Limit, events: list[dict]) -> float | None:
    """When its number was first reported, in the seconds around it."""
    near = (event for event in events if limit.legible - 5 < event["heard"] < limit.gone + 2 * GRACE)
    return next((event["heard"] for event in near if limit.number in numbers(event["text"])), None)


def limits(args: argparse.Namespace) -> None:
    clip, passed = drive(args.clips, args.seed, args.seconds)
    with watched(FPS, "--kind", "speed limit signs", "--text", *looking_for([])) as (_, camera, watcher):
        events = heard(camera, watcher, clip)
    of_kind = [event for event in events if "kind" in event]
    as_text = [event for event in events if event["event"] == "text" and len(numbers(event["text"])) == 1]
    for label, given in (("--kind", of_kind), ("--text", as_text)):
        leads = [limit.gone - when for limit in passed if (when := first_report(limit, given)) is not None]
        in_time = f"{sum(lead > 0 for lead in leads)} of {len(passed)} before they left, {len(leads)} in all"
        print(f"limits, by {label}: {in_time}; median {np.median(leads or [np.nan]):.1f} s to spare")
    print(f"  --kind reported: {', '.join(event['text'] for event in of_kind)}")


def answers(args: argparse.Namespace) -> None:
    clip, passed = drive(args.clips, args.seed, args.seconds)
    with watched(FPS, "--ask", QUESTION) as (_, camera, watcher):
        events = heard(camera, watcher, clip)
    changes = [limit for at, limit in enumerate(passed) if not at or limit.number != passed[at - 1].number]
    delays = [when - limit.legible for limit in changes if (when := first_report(limit, events)) is not None]
    print(f"answers: {len(delays)} of {len(changes)} new limits; {spread(delays)}")
    print(f"  passed {', '.join(limit.number for limit in passed)}; answered {', '.join(e['text'] for e in events)}")


def restarts(args: argparse.Namespace) -> None:
    delays: dict[str, list[float]] = {"lost": [], "back": []}
    with watched(10, *looking_for([])) as (server, _, watcher):
        for count in range(1, 6):
            for sort, act in (("lost", server.kill), ("back", server.start)):
                time.sleep(3)
                act()
                began = time.time()
                watcher.hear(sort, count)
                delays[sort].append(watcher.of(sort)[-1]["heard"] - began)
        time.sleep(GRACE)
        print("restarts:", *(event["event"] for event in watcher.events))
    print(*(f"  {sort} after at most {max(each):.1f} s" for sort, each in delays.items()), sep="\n")


def soak(args: argparse.Namespace) -> None:
    names, fps = distinct_names(args.seed, 15), 10
    shown = words_clip(clip := args.clips / "minute.mp4", names, 4.0, fps, moving=False)
    options = *looking_for(names), "--text", "--series", "lap", "--pictures-mb", 5
    with watched(fps, *options) as (_, camera, watcher):
        process, camera.clip = psutil.Process(watcher.process.pid), clip
        until(lambda: camera.rounds[-1][0] == clip)
        first, used = len(camera.rounds) - 1, sum(process.cpu_times()[:2])
        for minute in range(args.minutes):
            until(lambda: len(camera.rounds) > first + minute + 1)  # noqa: B023 (it is called at once)
            began, before, used = camera.rounds[first + minute][1], used, sum(process.cpu_times()[:2])
            events = [e for e in watcher.of("match") if e["for"] in shown and began < e["heard"] < began + 60]
            stored = sum(file.stat().st_size for file in watcher.index.glob("*.live/*"))
            print(
                f"minute {minute + 1}: {process.memory_info().rss / 1e6:.0f} MB, {(used - before) / 60:.2f} cores,",
                f"index {stored / 1e6:.1f} MB, {len(events)} of {len(names)} words,",
                spread([event["heard"] - began - shown[event["for"]] for event in events]),
                f"(load {os.getloadavg()[0]:.1f})",
                flush=True,
            )


def footage(args: argparse.Namespace) -> None:
    """Each clip is played from a copy, which then goes, so that a search has only what the watch saw."""
    rows = [row for row in json.loads(args.questions.read_bytes())["data"] if row.get("answer_in_video")]
    reader, totals = Reader(), np.zeros(3, int)
    for video in sorted({row["video"] for row in rows}):
        with tempfile.TemporaryDirectory() as scratch:
            shutil.copyfile(args.media / video, played := Path(scratch, "live" + Path(video).suffix))
            watcher = Reader(spotter=reader.spotter, index=scratch)
            list(watcher.watch(played))
            played.unlink()
            written = [[each for each in row["answer"] if words(each)] for row in rows if row["video"] == video]
            places = (watcher, played), (reader, args.media / video)
            found = [sum(any(one.search(each, at) for each in given) for given in written) for one, at in places]
        totals += (*found, len(written))
        print(f"  {video}: live {found[0]}, file {found[1]}, of {len(written)}", flush=True)
    print("footage: search finds {} live and {} in the files, of {} written answers".format(*totals))


PARTS = {part.__name__: part for part in (match, limits, answers, restarts, soak, footage)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("parts", nargs="+", choices=PARTS)
    parser.add_argument("--quick", action="store_true", help="20 words and a drive of 45 s, and not 80 and 300 s")
    parser.add_argument("--seed", type=int, default=int(time.time()), help="default: a fresh one")
    parser.add_argument("--clips", type=Path, help="keep the drawn clips in this folder")
    parser.add_argument("--minutes", type=int, default=60, help="of the soak")
    parser.add_argument("--media", type=Path)
    parser.add_argument("--questions", type=Path)
    args = parser.parse_args()
    if "footage" in args.parts and not (args.media and args.questions):
        parser.error("footage needs --media and --questions")
    print(f"seed {args.seed}, load {os.getloadavg()[0]:.1f}", flush=True)
    with tempfile.TemporaryDirectory() as scratch:
        args.clips, args.seconds = args.clips or Path(scratch), 45 if args.quick else 300
        args.clips.mkdir(exist_ok=True)
        for part in args.parts:
            PARTS[part](args)


if __name__ == "__main__":
    main()
