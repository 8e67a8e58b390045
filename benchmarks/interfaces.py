"""The same features through the command, the library and HTTP. Each interface runs in processes of its own."""

import re
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from functools import cache
from multiprocessing import active_children, get_context
from pathlib import Path
from typing import NamedTuple

import httpx2
from processes import READREEL, measure
from web_harness import serving

from readreel.reader import Reader


class Features(NamedTuple):
    scan: Callable[[], object]
    ask: Callable[[str], object]
    search: Callable[[str], object]
    find: Callable[[str], object]
    text: Callable[[], object]  # of the first frame
    peak_gb: Callable[[], float]


@contextmanager
def command(path: Path) -> Iterator[Features]:
    peaks = []

    def run(*arguments: object) -> None:
        peaks.append(measure(*READREEL, *arguments).peak_gb)

    yield Features(
        lambda: run("scan", path),
        lambda question: run("ask", path, question),
        lambda query: run("search", query, path),
        lambda kind: run("find", kind, path),
        lambda: run("text", path, "--at", 0),
        lambda: max(peaks),
    )


_reader = cache(Reader)


def _call(name: str, *arguments: object) -> None:
    getattr(_reader(), name)(*arguments)


@contextmanager
def library(path: Path) -> Iterator[Features]:
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:

        def run(*arguments: object) -> None:
            pool.submit(_call, *arguments).result()

        run("recipe")  # starts the process
        yield Features(
            lambda: [run("scan", video) for video in (sorted(path.iterdir()) if path.is_dir() else [path])],
            lambda question: run("ask", path, question),
            lambda query: run("search", query, path),
            lambda kind: run("find", kind, path),
            lambda: run("text", path, 0),
            lambda: _peak_gb(active_children()[0].pid),
        )


@contextmanager
def http(path: Path) -> Iterator[Features]:
    """A scan includes the upload."""
    with (
        serving(path.with_name(f"uploads-{path.name}")) as server,
        httpx2.Client(base_url=f"{server.address}api", timeout=3600, trust_env=False) as client,
    ):
        videos = []

        def get(address: str, **query: object) -> object:
            return client.get(address, params=query).raise_for_status()

        def scan() -> None:
            for file in sorted(path.iterdir()) if path.is_dir() else [path]:
                added = client.post("videos", params={"name": file.name}, content=file.read_bytes())
                videos.append(f"videos/{added.raise_for_status().json()['id']}")
            for video in videos:
                get(f"{video}/scan")

        get("server")
        yield Features(
            scan,
            lambda question: client.post(f"{videos[0]}/ask", json={"question": question}).raise_for_status(),
            lambda query: get("search", query=query),
            lambda kind: get("find", kind=kind),
            lambda: get(f"{videos[0]}/text", time=0),
            lambda: _peak_gb(server.process.pid),
        )


def _peak_gb(process: int) -> float:
    return int(re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{process}/status").read_text())[1]) / 1e6
