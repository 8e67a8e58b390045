"""The videos that a client may read, and what it calls them."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from readreel.errors import UsageError, VideoError
from readreel.video.folders import SUFFIXES


class Library:
    """A video's name is its path from the folder that holds all the given paths. Links out of them are not followed."""

    def __init__(self, paths: Sequence[Path]) -> None:
        self._given = [_absolute(path.expanduser()) for path in paths]
        if missing := [path for path in self._given if not path.exists()]:
            raise VideoError(f"there is no {missing[0]}: name videos, photos or folders of them")
        self._real = [path.resolve() for path in self._given]
        self._base = Path(os.path.commonpath([path if path.is_dir() else path.parent for path in self._given]))

    def videos(self) -> list[Path]:
        """Those that are there now."""
        found = (video for path in self._given for video in (_files_under(path) if path.is_dir() else [path]))
        return list(dict.fromkeys(filter(self._holds, found)))

    def name(self, video: str | Path) -> str:
        """Harmless as JSON, even if the file's name is bytes that are no text."""
        return os.fsencode(Path(video).relative_to(self._base).as_posix()).decode(errors="backslashreplace")

    def video(self, name: str) -> Path:
        """By its name, or by its file's name if no other has it. What is outside is refused as what is missing is."""
        if self._holds(path := _absolute(self._base / name)):
            return path
        if len(alike := [video for video in self.videos() if name in (video.name, self.name(video))]) == 1:
            return alike[0]
        raise UsageError(f"there is no video {name!r:.200} among those served: give a name that `videos` lists")

    def chosen(self, name: str | None) -> list[Path]:
        """One video, those in one folder, or without a name all."""
        folder = _absolute(self._base / (name or ""))
        under = [video for video in self.videos() if video.is_relative_to(folder)]
        return under if not name or (under and folder.is_relative_to(self._base)) else [self.video(name)]

    def reworded(self, message: object) -> str:
        """With names in place of this machine's paths."""
        return str(message).replace(f"{self._base}{os.sep}", "") if self._base.name else str(message)

    def _holds(self, path: Path) -> bool:
        if not any(map(path.is_relative_to, self._given)) or not os.path.isfile(path):  # noqa: PTH113 (takes any text)
            return False
        is_video = path in self._given or path.suffix.lower() in SUFFIXES
        return is_video and any(map(path.resolve().is_relative_to, self._real))


def _absolute(path: Path) -> Path:
    return Path(os.path.abspath(path))  # noqa: PTH100 (it must drop each .. and keep links)


def _files_under(folder: Path) -> Iterator[Path]:
    """Unlike `videos_in`, this never enters a linked folder, which may lie outside."""
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        yield from (Path(parent, name) for name in sorted(names) if not name.startswith("."))
