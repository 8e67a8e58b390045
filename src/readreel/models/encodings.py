"""Encodings kept on disk, so that the next process need not compute them."""

import os
from collections.abc import Callable
from contextlib import suppress

import numpy as np
from numpy.typing import NDArray

from readreel import cache
from readreel.saving import replacing


def stored(name: str, compute: Callable[[], NDArray[np.float32]]) -> NDArray[np.float32]:
    """An array from the cache folder, or computed and put there. It is rounded to half precision either way."""
    path = cache.folder("encodings") / f"{name}.npy"
    try:
        halves = np.load(path)
    except (OSError, ValueError, EOFError):
        halves = compute().astype(np.float16)
        with suppress(OSError), replacing(path) as draft:  # a full cache only costs time
            np.save(draft, halves)
        cache.make_room([path])
    with suppress(OSError):
        os.utime(path)  # the least recently used go first
    return np.asarray(halves, np.float32)
