"""Finding the videos in folders."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from readreel.video.address import Address

_VIDEOS = (
    "264 265 3gp asf avi dav dv flv gif h264 h265 hevc m2ts m4v mkv mod mov mp4 mpeg mpg mts mxf ogv ts vob webm wmv"
)
_PHOTOS = "avif bmp heic heif jfif jpeg jpg png tif tiff webp"
SUFFIXES = {f".{suffix}" for suffix in f"{_VIDEOS} {_PHOTOS}".split()}


AnyPaths = Iterable["str | os.PathLike[str] | AnyPaths"]


def videos_in(paths: AnyPaths) -> list[Path]:
    """Files as they are, and for each folder the videos and photos under it, in name order and each once.

    A stream's address loses its secrets.
    """
    found: dict[Path, Path] = {}
    for path in paths:
        if not isinstance(path, str | os.PathLike):
            videos: Iterable[Path] = videos_in(path)
        else:
            videos = _under(Path(path)) if Path(path).is_dir() else [Path(Address.of(path).name)]
        for video in videos:
            found.setdefault(video.absolute(), video)
    return list(found.values())


def _under(folder: Path) -> Iterator[Path]:
    entered = set()
    for parent, folders, names in os.walk(folder, followlinks=True):
        if (real := os.path.realpath(parent)) in entered:  # a link has led back
            folders.clear()
            continue
        entered.add(real)
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        files = (Path(parent, name) for name in sorted(names) if not name.startswith("."))
        yield from (path for path in files if path.suffix.lower() in SUFFIXES)
