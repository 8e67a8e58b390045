"""Encodings kept on disk, so that the next process need not compute them."""

from collections.abc import Callable
from contextlib import suppress

import numpy as np
from numpy.typing import NDArray

from readreel import cache
from readreel.index.seals import load_array, save_array


def stored(name: str, compute: Callable[[], NDArray[np.float32]]) -> NDArray[np.float32]:
    """An array from the cache folder, or computed and put there. It is rounded to half precision either way."""
    path = cache.folder("encodings") / f"{name}.npy"
    if (halves := load_array(path)) is None:
        halves = compute().astype(np.float16)
        with suppress(OSError):  # a full cache only costs time
            save_array(path, halves)
        cache.make_room([path])
    cache.mark_used(path)
    return np.asarray(halves, np.float32)
