"""Finding the videos in folders."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

_VIDEOS = "3gp asf avi dav dv flv gif h264 h265 hevc m2ts m4v mkv mod mov mp4 mpeg mpg mts mxf ogv ts vob webm wmv"
_PHOTOS = "bmp jpeg jpg png tif tiff webp"
SUFFIXES = {f".{suffix}" for suffix in f"{_VIDEOS} {_PHOTOS}".split()}


def videos_in(paths: Iterable[str | os.PathLike[str]]) -> list[Path]:
    """Files as they are, and for each folder the videos and photos under it, in name order and each once."""
    return list(
        dict.fromkeys(found for path in map(Path, paths) for found in (_under(path) if path.is_dir() else [path]))
    )


def _under(folder: Path) -> Iterator[Path]:
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        files = (Path(parent, name) for name in sorted(names) if not name.startswith("."))
        yield from (path for path in files if path.suffix.lower() in SUFFIXES)
