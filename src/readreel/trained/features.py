"""What a baseline sees of a frame, worked out once and kept as an array on disk."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray
from PIL.Image import Resampling

from readreel import cache
from readreel.frame import Frame
from readreel.index.clip import Clip
from readreel.index.identity import content_digest
from readreel.index.seals import load_array, save_array

FEATURES_VERSION = 1  # raise it whenever an array would come out differently


class Extractor(Protocol):
    def identity(self, clip: Clip, time: float) -> object:
        """All that the array depends on, apart from the frame."""

    def extract(self, clip: Clip, time: float, frame: Frame) -> NDArray[Any]: ...


@dataclass(frozen=True)
class Squares:
    """Whole frames, squeezed and not cropped, since signs stand at the edges."""

    side: int

    def identity(self, clip: Clip, time: float) -> object:
        return self

    def extract(self, clip: Clip, time: float, frame: Frame) -> NDArray[Any]:
        return np.asarray(frame.picture().resize((self.side, self.side), Resampling.BICUBIC))


def feature_files(extractor: Extractor, clip: Clip, times: Sequence[float], shelf: cache.Shelf) -> tuple[Path, ...]:
    """The file of each time's array. Only the frames that have no sound one are decoded."""
    folder, video = cache.folder(shelf), content_digest(clip.video.path, cache.folder("index"))

    def path_of(time: float) -> Path:
        key = repr((FEATURES_VERSION, round(time, 3), extractor.identity(clip, time)))
        return folder / f"{video}-{hashlib.sha256(key.encode()).hexdigest()[:16]}.npy"

    paths = {time: path_of(time) for time in times}
    for path in paths.values():
        cache.mark_used(path)
    missing = sorted(time for time, path in paths.items() if load_array(path) is None)
    for time, frame in zip(missing, clip.video.frames_at(missing), strict=True):
        save_array(paths[time], extractor.extract(clip, time, frame))
    return tuple(paths[time] for time in times)


def load_features(path: Path) -> Any:
    """Marks the file, so that another run does not trim it from the cache while this one trains."""
    cache.mark_used(path)
    return np.load(path)
