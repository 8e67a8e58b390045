"""Measures `readreel serve` with the real models, on a synthetic drive."""

import argparse
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import fields, replace
from itertools import cycle, islice
from pathlib import Path
from statistics import median, quantiles
from typing import Any

import av
import httpx2
from processes import empty_cache
from web_harness import chromium, serving

from readreel.evaluation.questions import read_questions
from readreel.index.catalogue import Catalogue
from readreel.index.store import dump
from readreel.reader import Reader
from readreel.synthetic.dataset import write_dataset
from readreel.timeline import Sighting, Sign

HOUR, TRACKS = 3600, 10_000
FRAME_GAPS = Path(__file__).with_name("frame_gaps.js").read_text()


def overhead(drive: Path, questions: list[str]) -> None:
    """The same questions, in turn through the library and over HTTP."""
    reader, rounds = Reader(), []
    with served(drive) as (client, [video]):
        for question in islice(cycle(questions), len(questions) + 15):
            direct, _ = timed(reader.ask, drive, question)
            whole, reply = timed(client.post, f"{video}/ask", json={"question": question})
            rounds.append((direct, whole, whole - direct, whole - 1000 * reply.raise_for_status().json()["seconds"]))
    names = "library", "HTTP", "HTTP less library", "HTTP less the server's own Reader.ask"
    for name, times in zip(names, zip(*rounds[len(questions) :], strict=True), strict=True):
        print(f"{name}: {spread(times)}")


def clients(drive: Path, questions: list[str]) -> None:
    """Each question alone, then again by 1 client, by 20 at once, and by more than the queue holds."""
    with served(drive) as (client, [video]):

        def ask(question: str) -> Any:
            reply = client.post(f"{video}/ask", json={"question": question})
            return None if reply.status_code == 503 else reply.raise_for_status().json()

        alone, limit = {question: ask(question) for question in questions}, client.get("server").json()["queue_limit"]
        for count in (1, 20, limit + 8):
            asked = list(islice(cycle(questions), max(count, len(questions))))
            with ThreadPoolExecutor(count) as pool:
                pairs = [(answer, alone[answer["question"]]) for answer in pool.map(ask, asked) if answer]
            same = Counter(name for answer, first in pairs for name in first if answer[name] == first[name])
            shown = sum(place(answer) == place(first) for answer, first in pairs)
            drift = max(abs(answer["confidence"] - first["confidence"]) for answer, first in pairs)
            print(
                f"{count} at once, limit {limit}: {len(asked) - len(pairs)} busy; of {len(pairs)} answered, "
                f"{same['answer']} have the same answer, {same['best_guess']} best guess and {shown} first evidence; "
                f"confidence moves by up to {drift:.3f}"
            )


def place(answer: dict[str, Any]) -> list[tuple[float, list[int]]]:
    return [(evidence["time"], evidence["box"]) for evidence in answer["evidence"][:1]]


def scanning(drive: Path, questions: list[str]) -> None:
    """One video is used while another is being scanned."""
    Reader().scan(drive)
    with served(drive, repeated(drive, 600)) as (client, [video, long]), chromium() as browser:
        while not client.get(long).json()["progress"]:
            time.sleep(0.1)
        paths = {"library": "videos", "search": "search?query=speed", "frame": video + "/frame?time={}"}
        for name, path in paths.items():
            urls = (path.format(turn * 3 % 8) for turn in range(30))  # each frame needs a seek
            times = [timed(lambda url: client.get(url).raise_for_status(), url)[0] for url in urls]
            print(f"{name}: {spread(times)}")
        use_page(browser, client, video, ["playing", "seeking"])
        assert client.get(long).json()["state"] == "scanning"


def hour(drive: Path, questions: list[str]) -> None:
    """The drive, and then an hour of it with its tracks copied into the index."""
    reader, long = Reader(), repeated(drive, HOUR)
    scan, tracks = reader.scan(drive), []
    for number, track in enumerate(islice(cycle(scan.tracks), TRACKS)):
        shift = number * round(HOUR / scan.duration) // TRACKS * scan.duration
        times = {name: getattr(track, name) + shift for name in ("start", "end", "time")}
        path = tuple(Sighting(seen + shift, box) for seen, box in track.path)
        tracks.append(replace(track, id=number, text=f"{track.text} {number}", path=path, **times))
    tracks.sort(key=lambda track: track.start)
    signs = [Sign(*(getattr(track, field.name) for field in fields(track)), tracks=(track.id,)) for track in tracks]
    scan = replace(scan, duration=HOUR, tracks=tuple(tracks), signs=tuple(signs))
    reader.index._store(long).put({"scan": dump(scan), "catalogue": Catalogue.of(scan).text})
    with served(drive, long) as (client, videos), chromium() as browser:
        while client.get("videos").json()["unscanned"]:
            time.sleep(0.1)
        for video in videos:
            print("{duration:.0f} s, {tracks} tracks".format(**client.get(video).json()))
            use_page(browser, client, video, ["playing", "seeking", "scrolling", "filtering"])


def use_page(browser: Any, client: httpx2.Client, video: str, activities: list[str]) -> None:
    with browser.new_page(viewport={"width": 1280, "height": 800}) as page:
        metrics = page.context.new_cdp_session(page)
        metrics.send("Performance.enable", {"timeDomain": "threadTicks"})
        began = time.perf_counter()
        page.goto(f"{client.base_url.join('/')}#/video/{video.partition('/')[2]}")
        page.wait_for_selector(".textlist")
        print(f"  open until the text is listed: {time.perf_counter() - began:.2f} s")
        spent = {each["name"]: each["value"] for each in metrics.send("Performance.getMetrics")["metrics"]}
        print(f"  processor time of the page's thread until then: {spent['TaskDuration']:.2f} s")
        client.get(f"{video}/paths", params={"start": 0, "end": 1}).raise_for_status()
        print(f"  open until boxes can be drawn: {time.perf_counter() - began:.2f} s")
        times = [timed(lambda: client.get(f"{video}/outline").raise_for_status())[0] for _ in range(5)]
        print(f"  the list's request alone: {spread(times)}")
        for activity in activities:
            print(f"  between frames, {activity}: {spread(page.evaluate(FRAME_GAPS, activity))}")


@contextmanager
def served(*videos: Path) -> Iterator[tuple[httpx2.Client, list[str]]]:
    with (
        serving(videos[0].with_name("uploads"), *videos) as running,
        httpx2.Client(base_url=f"{running.address}api", timeout=600, trust_env=False) as client,
    ):
        yield client, [f"videos/{video['id']}" for video in client.get("videos").json()["videos"]]


def repeated(clip: Path, seconds: float) -> Path:
    """Copies its packets, which is far quicker than encoding."""
    with av.open(clip) as source, av.open(path := clip.with_name(f"{seconds}s.mp4"), "w") as target:
        original = source.streams.video[0]
        stream = target.add_stream_from_template(original)
        for turn in range(round(seconds / (original.duration * original.time_base))):
            source.seek(0)
            for packet in source.demux(original):
                if packet.dts is not None:
                    packet.pts += turn * original.duration
                    packet.dts += turn * original.duration
                    packet.stream = stream
                    target.mux(packet)
    return path


def timed(call: Callable[..., Any], *arguments: Any, **options: Any) -> tuple[float, Any]:
    began = time.perf_counter()
    result = call(*arguments, **options)
    return 1000 * (time.perf_counter() - began), result


def spread(times: Sequence[float]) -> str:
    high = quantiles(times, n=20, method="inclusive")[-1]
    return f"median {median(times):.0f} ms, 95% {high:.0f} ms, most {max(times):.0f} ms"


def main() -> None:
    parts = {part.__name__: part for part in (overhead, clients, scanning, hour)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="+", choices=parts)
    names = parser.parse_args().parts
    with tempfile.TemporaryDirectory() as scratch, empty_cache():
        questions = [question.text for question in read_questions(write_dataset(Path(scratch), clips=1, seed=1))]
        for name in names:
            print(f"{name}: {parts[name].__doc__}")
            parts[name](Path(scratch, "videos/drive_000.mp4"), questions[:5])


if __name__ == "__main__":
    main()
