"""Checksums for what is cached, so that a damaged entry, or another's, counts as a missing one."""

import hashlib
import io
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from readreel.safe_files import replacing

_LENGTH = 32


def _seal(name: str, data: bytes) -> bytes:
    return hashlib.sha256(name.encode() + hashlib.sha256(data).digest()).digest()


def sealed(name: str, data: bytes) -> bytes:
    return data + _seal(name, data)


def unsealed(name: str, stored: bytes) -> bytes | None:
    """None unless it is what was sealed under this name."""
    data = stored[:-_LENGTH]
    return data if stored[-_LENGTH:] == _seal(name, data) else None


def save_array(path: Path, array: NDArray[Any]) -> None:
    """`np.load` reads the file too, since it stops at the array's end."""
    np.save(buffer := io.BytesIO(), array)
    with replacing(path) as draft:
        draft.write_bytes(sealed(path.name, buffer.getvalue()))


def load_array(path: Path) -> NDArray[Any] | None:
    """None if it is missing or damaged."""
    with suppress(OSError):
        if data := unsealed(path.name, path.read_bytes()):
            return np.asarray(np.load(io.BytesIO(data)))
    return None
