"""Request bodies to files, a piece at a time."""

import re
import shutil
import threading
import time
from collections.abc import AsyncIterable
from contextlib import suppress
from itertools import chain, count
from pathlib import Path
from tempfile import TemporaryDirectory

import anyio

from readreel.errors import StorageError, UsageError, VideoError
from readreel.video import Video
from readreel.video.folders import SUFFIXES
from readreel.web.failures import TooLargeError
from readreel.words import printable

SPARE_SPACE = 200_000_000  # left free, so that an upload never stops labels from being saved
ABANDONED_AFTER = 24 * 3600
_DRAFT = ".uploading-"
_MARK = ".readreel-uploads"
_NAME_BYTES = 200


class Uploads:
    """A folder of the server's own, since the page can delete what is in it."""

    def __init__(self, folder: Path, limit: int) -> None:
        folder.mkdir(parents=True, exist_ok=True, mode=0o700)
        self.folder, self.limit = folder.resolve(), limit
        if not (folder / _MARK).exists() and any(not path.name.startswith(".") for path in folder.iterdir()):
            raise UsageError(f"{folder} holds other files, which the page could delete: give --uploads an empty folder")
        (folder / _MARK).touch()
        self._naming = threading.Lock()
        for draft in folder.glob(f"{_DRAFT}*"):  # left by a server that was killed
            with suppress(OSError):
                if time.time() - draft.stat().st_mtime > ABANDONED_AFTER:
                    shutil.rmtree(draft)

    async def receive(self, name: str, declared_size: int, body: AsyncIterable[bytes]) -> Path:
        """The file joins the folder only once it is whole and opens as a video, and it replaces nothing."""
        name = _safe_name(name)
        try:
            self._check_room(name, declared_size, declared_size)
            with TemporaryDirectory(dir=self.folder, prefix=_DRAFT) as scratch:
                draft, size = Path(scratch, name), 0
                async with await anyio.open_file(draft, "wb") as file:
                    async for piece in body:
                        size += len(piece)
                        self._check_room(name, size, len(piece))
                        await file.write(piece)
                return await anyio.to_thread.run_sync(self._keep, draft)
        except OSError as error:
            raise StorageError(f"cannot store {name} ({error.strerror}): check the folder {self.folder}") from error

    def _check_room(self, name: str, size: int, to_come: int) -> None:
        if size > self.limit:
            raise TooLargeError(
                f"{name} is over the limit of {self.limit / 1e6:,.0f} MB: name its folder when starting the server"
            )
        if to_come + SPARE_SPACE > shutil.disk_usage(self.folder).free:
            raise StorageError(f"the server's disk has no room for {name}: remove some uploads")

    def _keep(self, draft: Path) -> Path:
        try:
            Video(draft)
        except VideoError as error:
            raise VideoError(str(error).replace(str(draft), draft.name)) from error
        names = chain([draft.name], (f"{draft.stem} ({number}){draft.suffix}" for number in count(2)))
        with self._naming:
            return draft.rename(next(path for name in names if not (path := self.folder / name).exists()))


def _safe_name(name: str) -> str:
    """The last part of it, as a visible file that any system can hold."""
    stem, _, suffix = re.split(r"[/\\]", printable(name))[-1].strip().rpartition(".")
    if f".{suffix.lower()}" not in SUFFIXES:
        raise VideoError(f"{name[:80]} is not named like a video or a photo: upload a file such as .mp4, .mov or .jpg")
    stem = re.sub(r'[<>:"|?*]', "_", stem).lstrip(". ").encode()[:_NAME_BYTES].decode(errors="ignore")
    return f"{stem or 'video'}.{suffix}"
