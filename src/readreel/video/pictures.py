"""Pictures in memory, which are read as photos are."""

import os
import tempfile
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any, Self, TypeAlias

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageOps

from readreel.errors import ReadreelError, UsageError, VideoError, first_line
from readreel.frame import Pixels
from readreel.video.address import Address
from readreel.video.container import check_size
from readreel.video.folders import videos_in

Picture: TypeAlias = Image.Image | NDArray[Any]
Source: TypeAlias = str | os.PathLike[str] | Picture
Sources: TypeAlias = "Source | Iterable[Sources]"


class Files:
    """Gives a call's videos as paths. A picture is a file in a private folder until the call ends, however it ends.

    Results and errors call the pictures `picture-1`, `picture-2` and so on. A stream's address loses its secrets.
    """

    def __init__(self) -> None:
        self._scratch: tempfile.TemporaryDirectory[str] | None = None
        self._count = 0
        self._addresses: dict[str, str] = {}  # as a path spells each

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *outcome: Any) -> None:
        if isinstance(outcome[1], ReadreelError):
            self.reworded(outcome[1])
        if self._scratch:
            self._scratch.cleanup()

    def one(self, source: Source) -> Path:
        if isinstance(source, str | os.PathLike):
            if (address := Address.of(source)).kind == "network":
                self._addresses[str(Path(address.name))] = address.name
            return Path(address.name)
        if not isinstance(source, Image.Image | np.ndarray):
            raise UsageError(f"the video is a {type(source).__name__}: give a path, a PIL image or a NumPy array")
        self._count += 1
        pixels = _pixels(source, name := Path(f"picture-{self._count}"))
        self._scratch = self._scratch or tempfile.TemporaryDirectory(prefix="readreel-")
        Image.fromarray(pixels).save(path := self._scratch.name / name, "PNG", compress_level=1)
        return path

    def all(self, sources: Sources, standing_for: Callable[[Path], list[Path]] = lambda path: [path]) -> list[Path]:
        """With each folder's videos in its place."""
        return videos_in(standing_for(self.one(source)) for source in _flattened(sources))

    def is_picture(self, video: str) -> bool:
        return self._scratch is not None and self._scratch.name + os.sep in video

    def named(self, text: object) -> str:
        """A path, or a message with one in it, without the private folder."""
        for spelt, address in self._addresses.items():
            text = str(text).replace(spelt, address)
        return str(text).replace(self._scratch.name + os.sep, "") if self._scratch else str(text)

    def reworded(self, error: ReadreelError) -> ReadreelError:
        error.args = (self.named(error),)
        return error


def is_collection(sources: Sources) -> bool:
    """A folder or a list, even if it holds one video."""
    return Path(sources).is_dir() if isinstance(sources, str | os.PathLike) else _is_list(sources)


def _is_list(sources: object) -> bool:
    return isinstance(sources, Iterable) and not (isinstance(sources, str | bytes) or hasattr(sources, "shape"))


def _flattened(sources: Any) -> Iterator[Source]:
    if _is_list(sources):
        yield from (source for part in sources for source in _flattened(part))
    else:
        yield sources


def _pixels(picture: Picture, name: Path) -> Pixels:
    """Upright, in 8 bits, and grey or RGB, with transparency if it has any."""
    if isinstance(picture, Image.Image):
        check_size(name, *picture.size)
        picture = _array_of(picture, name)
    array = np.asarray(picture)
    if array.ndim not in (2, 3) or not array.size or (array.ndim == 3 and array.shape[2] > 4):
        raise UsageError(f"{name} has the shape {array.shape}: give one picture as rows × columns × grey, RGB or RGBA")
    check_size(name, array.shape[1], array.shape[0])
    return _in_8_bits(array[..., 0] if array.shape[2:] == (1,) else array, name)


def _array_of(image: Image.Image, name: Path) -> NDArray[Any]:
    try:
        upright = ImageOps.exif_transpose(image)
        deep = upright.mode.startswith(("I", "F"))  # Pillow would clip these, and not scale them
        return np.asarray(upright if deep else upright.convert("RGBA" if upright.has_transparency_data else "RGB"))
    except (OSError, ValueError, AssertionError) as error:  # the last is Pillow's word for a file that was closed
        raise VideoError(f"{name} cannot be read ({first_line(error)}): give a whole image that is open") from error


def _in_8_bits(array: NDArray[Any], name: Path) -> Pixels:
    remedy = "give whole numbers from 0 to 255 or to 65,535, or fractions from 0 to 1"
    if array.dtype.kind not in "biuf":
        raise UsageError(f"{name} holds {array.dtype}: {remedy}")
    low, high = float(array.min()), float(array.max())
    whites = (1,) if array.dtype.kind in "bf" else (255, 65_535)
    if not (low >= 0 and high <= whites[-1]):  # which refuses NaN too
        raise UsageError(f"{name} has {array.dtype} values from {low:g} to {high:g}: {remedy}")
    white = next(white for white in whites if high <= white)
    return (array if white == 255 else np.rint(array * (255 / white))).astype(np.uint8)
