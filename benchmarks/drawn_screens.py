"""Lectures and terminal recordings drawn from a seed, with their true text. The words are from Python's own library."""

import ast
import re
import sysconfig
from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path
from random import Random
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageDraw, ImageFont
from typefaces import font

from readreel.video.encoder import write_video

FPS = 10
MODULES = ("argparse", "calendar", "difflib", "ftplib", "gzip", "heapq", "mailbox", "sched", "shutil", "statistics")
THEMES = (("white", "black"), ("#14305a", "#f4f4f4"), ("#f6f0e0", "#40342c"), ("#1c1e24", "#d0d4d8"))
SIZES = ((1280, 720), (1280, 720), (960, 540), (1920, 1080))


class Shown(NamedTuple):
    start: float
    text: str


def _source(rng: Random) -> str:
    return Path(sysconfig.get_path("stdlib"), f"{rng.choice(MODULES)}.py").read_text("ascii", "ignore")


def _phrases(rng: Random) -> Iterator[str]:
    while True:
        nodes = (node for node in ast.walk(ast.parse(_source(rng))) if isinstance(node, ast.FunctionDef))
        found = sorted({" ".join(doc.split()[:7]) for doc in map(ast.get_docstring, nodes) if doc})
        yield from rng.sample([text for text in found if len(text) < 52], 3) if len(found) > 9 else ()


def _code(rng: Random, rows: int) -> list[str]:
    lines = _source(rng).splitlines()
    start = rng.choice([n for n, line in enumerate(lines) if re.match(r"\s*def ", line)])
    return [line.rstrip() for line in lines[start:] if len(line) < 80][:rows]


def _face(name: str, size: float) -> ImageFont.FreeTypeFont:
    return font(name, round(size))


def lecture(
    path: Path, seed: int, faces: Sequence[str] = ("DejaVuSans", "DejaVuSerif"), slides: int = 5
) -> list[Shown]:
    """Bullets that build up, tables and page numbers; by chance fades, a speaker in a corner, and a look back."""
    rng = Random(seed)
    (width, height), (paper, ink), name = rng.choice(SIZES), rng.choice(THEMES), rng.choice(faces)
    unit, phrases, fade, speaker = height / 720, _phrases(rng), rng.choice((0, 0, 6)), rng.random() < 0.4
    body, title = rng.uniform(22, 32), ""
    steps: list[tuple[Image.Image, int]] = []
    truth, complete = [], []
    for number in range(1, slides + 1):
        title = title if number > 1 and rng.random() < 0.25 else " ".join(next(phrases).split()[:4])
        if rng.random() < 0.3:
            cells = ((next(phrases).split()[0], rng.randrange(2000), f"{rng.uniform(0, 99):.1f}%") for _ in range(4))
            rows = [[(90 + 300 * column, str(cell)) for column, cell in enumerate(row)] for row in cells]
        else:
            levels = [0, *(rng.random() < 0.3 for _ in range(rng.randint(2, 5)))]
            rows = [[(90 + 50 * level, f"{'•-'[level]} {next(phrases)}")] for level in levels]
        picture, builds = Image.new("RGB", (width, height), paper), rng.random() < 0.5
        pen = ImageDraw.Draw(picture)
        pen.text((90 * unit, 50 * unit), title, ink, _face(name, 46 * unit))
        pen.text((90 * unit, 670 * unit), f"Page {number}", ink, _face(name, 18 * unit))
        start = sum(frames for _, frames in steps) / FPS
        for index, row in enumerate(rows):
            for x, text in row:
                pen.text((x * unit, (170 + 1.8 * body * index) * unit), text, ink, _face(name, body * unit))
            if builds or row is rows[-1]:
                steps.append((picture.copy(), rng.randint(12, 20) + fade))
        lines = ("  " * (row[0][0] > 90) + "  ".join(text for _, text in row) for row in rows)
        truth.append(Shown(start, "\n".join([title, *lines, f"Page {number}"])))
        complete.append(picture)
        if number > 2 and rng.random() < 0.2:
            steps.append((complete[-2], 15 + fade))

    def frames() -> Iterator[np.ndarray]:
        room = Image.fromarray(np.random.default_rng(seed).integers(40, 220, (9, 40, 3), np.uint8))
        room, side = room.resize((width, height // 4), Image.Resampling.BICUBIC), height // 4
        for (before, _), (after, count) in pairwise([steps[0], *steps]):
            for n in range(count):
                frame = Image.blend(before, after, (n + 1) / fade) if n < fade else after.copy()
                if speaker:
                    frame.paste(room.crop((left := rng.randrange(20), 0, left + side, side)), (width - side, 3 * side))
                yield np.asarray(frame)

    write_video(path, frames(), FPS, rng.randint(20, 28))
    return truth


def _command(rng: Random) -> tuple[str, list[str]]:
    names = rng.sample(sorted(set(re.findall(r"def ([a-z]\w{3,14})\(", _source(rng)))), 5)
    match rng.randrange(3):
        case 0:
            return f"head {names[0]}.py", _code(rng, rng.randint(6, 12))
        case 1:
            files = ((rng.randrange(10 ** rng.randint(2, 6)), rng.randint(1, 28), name) for name in names)
            return "ls -l src/", [f"-rw-r--r-- 1 ana staff {size:6} Mar {day:2} {name}.py" for size, day, name in files]
    jobs = (f"{name:18}{rng.choice(('Running', 'Failed', 'Done')):10}{rng.uniform(0, 300):7.2f}" for name in names)
    return f"jobs --limit={rng.randint(5, 99)}", [f"{'NAME':18}{'STATUS':10}SECONDS", *jobs]


def terminal(path: Path, seed: int, faces: Sequence[str] = ("DejaVuSansMono",), screens: int = 2) -> list[Shown]:
    """Commands typed at a cursor, and output that may scroll. The terminal is cleared between screens."""
    rng = Random(seed)
    (width, height), (paper, ink) = rng.choice(SIZES), rng.choice(THEMES)
    face = _face(rng.choice(faces), rng.uniform(15, 23) * height / 720)
    pitch, leading = face.getlength("m"), round(face.size * rng.uniform(1.2, 1.45))
    prompt, fit = rng.choice(("$ ", "ana@lab:~/work$ ", "> ")), min(24, (height - 24) // leading)
    states: list[tuple[list[str], int]] = []
    truth = []
    for _ in range(screens):
        start, rows = sum(frames for _, frames in states) / FPS, []
        for _ in range(rng.randint(2, 4)):
            command, output = _command(rng)
            states += [([*rows, prompt + command[:typed]], 2) for typed in range(0, len(command), 3)]
            rows += [prompt + command, *output]
            states.append(([*rows, prompt], rng.randint(12, 20)))
        truth.append(Shown(start, "\n".join([*rows, prompt.rstrip()])))

    def frames() -> Iterator[np.ndarray]:
        for rows, count in states:
            picture = Image.new("RGB", (width, height), paper)
            pen = ImageDraw.Draw(picture)
            for index, row in enumerate(rows[-fit:]):
                pen.text((14, top := 12 + index * leading), row, ink, face)
            plain, left = np.asarray(picture), 14 + pitch * len(rows[-1])
            pen.rectangle((left, top, left + pitch - 1, top + leading - 2), ink)
            yield from (plain if n // 5 % 2 else np.asarray(picture) for n in range(count))

    write_video(path, frames(), FPS, rng.randint(20, 26))
    return truth
