"""Clips, questions and true tracks, written to a folder."""

import filecmp
import json
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from random import Random
from typing import Any

from readreel import progress
from readreel.errors import UsageError
from readreel.geometry import Box
from readreel.safe_files import replacing, write_text
from readreel.synthetic.camera import Camera
from readreel.synthetic.questions import questions_about
from readreel.synthetic.scene import Scene, random_scene
from readreel.video.encoder import write_video

FORMAT_VERSION = 1
FPS = 15
LEGIBLE_HEIGHT = 12  # pixels of lettering that a line must reach for a question to be asked about it
Paths = dict[tuple[int, int], list[tuple[float, Box]]]


def write_dataset(folder: Path, clips: int = 10, seed: int = 0, seconds: float = 8, height: int = 540) -> Path:
    """Writes `videos/`, `tracks/` and `questions.json` (RoadTextVQA's format), and returns the last."""
    questions = folder / "questions.json"
    if questions.exists():
        raise UsageError(f"{questions} exists already: choose another folder")
    for part in ("videos", "tracks"):
        (folder / part).mkdir(parents=True, exist_ok=True)
    rows: list[dict[str, Any]] = []
    for number in progress.counted(range(clips), "Drawing clips", clips):
        scene, name = random_scene(seed * 1_000_000 + number, seconds), f"drive_{number:03}"
        camera = Camera(scene, round(height * 8 / 9) * 2, height // 2 * 2)
        times = [frame / FPS for frame in range(round(seconds * FPS))]
        paths: Paths = defaultdict(list)
        for time in times:
            for board, line, box in camera.visible_lines(time):
                paths[board, line].append((time, box))
        with _adding(folder / "videos" / f"{name}.mp4") as draft:
            write_video(draft, map(camera.draw, times), FPS, scene.crf)
        with _adding(folder / "tracks" / f"{name}.json") as draft:
            draft.write_text(json.dumps(_true_tracks(scene, paths)))
        for row in _questions(scene, paths):
            rows.append({"questionId": len(rows) + 1, "video": f"{name}.mp4", "videoId": number, **row})
    header = {"dataset_name": f"readreel synthetic drives, seed {seed}", "dataset_version": FORMAT_VERSION}
    write_text(questions, json.dumps({**header, "data": rows}, indent=1))
    return questions


@contextmanager
def _adding(path: Path) -> Iterator[Path]:
    """Replaces a file only with the same bytes, so that a run that was stopped can be repeated."""
    with replacing(path) as draft:
        yield draft
        if path.exists() and not filecmp.cmp(path, draft, shallow=False):
            raise UsageError(f"{path} exists already: choose another folder")


def _true_tracks(scene: Scene, paths: Paths) -> dict[str, Any]:
    tracks = [
        {
            "text": scene.boards[board].lines[line],
            "sign": board,
            "kind": scene.boards[board].kind,
            "path": [[round(time, 3), *(round(edge, 1) for edge in box)] for time, box in path],
        }
        for (board, line), path in sorted(paths.items())
    ]
    return {"format": FORMAT_VERSION, "tracks": tracks}


def _questions(scene: Scene, paths: Paths) -> list[dict[str, Any]]:
    clearest = {key: max(path, key=lambda seen: seen[1].height) for key, path in paths.items()}
    legible = [
        board
        for index, board in enumerate(scene.boards)
        if all(
            (index, n) in clearest and clearest[index, n][1].height >= LEGIBLE_HEIGHT for n in range(len(board.lines))
        )
    ]
    rng, rows = Random(scene.seed), []
    for asked in questions_about(scene, legible, rng):
        time, box = clearest[scene.boards.index(asked.board), asked.line or 0] if asked.board else (None, None)
        rows.append(
            {
                "question": rng.choice(asked.wordings),
                "answer": list(asked.answers),
                "split": "synthetic",
                "timestamp": None if time is None else round(time, 3),
                "box": box and list(box.pixels()),
                "question_type": "text" if asked.board and asked.board.kind == "shop" else "sign",
                "answer_in_video": asked.line is not None,
                "category": asked.category,
            }
        )
    return rows
