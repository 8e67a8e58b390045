"""Matching a question set's video names to files."""

import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from readreel import progress
from readreel.errors import DataError
from readreel.evaluation.ids import whole
from readreel.evaluation.questions import Question
from readreel.reader import Reader
from readreel.video.folders import videos_in


def locate_videos(questions: Sequence[Question], folder: Path) -> dict[str, Path]:
    """Each name is a path under `folder`, or the name of one file anywhere under it, with or without its suffix."""
    if not folder.is_dir():
        raise DataError(f"{folder} is not a folder: give --videos the folder that holds the videos")
    paths = {name: folder / name.replace("\\", "/") for name in dict.fromkeys(q.video for q in questions)}
    unplaced = [name for name, path in paths.items() if not path.is_file()]
    by_name = defaultdict(list)
    for path in videos_in([folder]) if unplaced else []:
        for name in (path.name, path.stem):
            by_name[unicodedata.normalize("NFC", name)].append(path)
    missing = []
    for name in unplaced:
        match by_name[unicodedata.normalize("NFC", name)] or by_name[whole(name)]:
            case []:
                missing.append(name)
            case [path]:
                paths[name] = path
            case [one, other, *_]:
                raise DataError(f"the video {name} could be {one} or {other}: give its path, or a narrower --videos")
    if missing:
        listed = ", ".join(missing[:5]) + (", ..." if len(missing) > 5 else "")
        raise DataError(f"{len(missing)} of {len(paths)} videos are not in {folder} ({listed}): check --videos")
    return paths


def video_lines(questions: Sequence[Question], folder: Path, reader: Reader) -> dict[str, list[str]]:
    """Each video's OCR tokens, which are whole lines as in RoadTextVQA."""
    paths = locate_videos(questions, folder)
    scanned = progress.counted(paths.items(), "Videos", len(paths))
    return {name: [track.text for track in reader.scan(path).tracks] for name, path in scanned}
