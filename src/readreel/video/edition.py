"""What a file held at one moment, since recorders add to their files and also use their names again."""

import zlib
from pathlib import Path
from typing import NamedTuple, Self

TAIL = 4096  # bytes


class Edition(NamedTuple):
    size: int
    modified: int  # nanoseconds
    tail: int  # a checksum of its last bytes

    @classmethod
    def of(cls, path: Path) -> Self | None:
        try:
            status = path.stat()
            return cls(status.st_size, status.st_mtime_ns, _tail(path, status.st_size))
        except OSError:
            return None

    def is_in(self, path: Path) -> bool:
        """Whether the file is as it was, or has only grown."""
        try:
            status = path.stat()
            if status.st_size > self.size:
                return _tail(path, self.size) == self.tail
        except OSError:
            return False
        return (status.st_size, status.st_mtime_ns) == (self.size, self.modified)


def _tail(path: Path, size: int) -> int:
    with path.open("rb") as file:
        file.seek(max(0, size - TAIL))
        return zlib.crc32(file.read(min(size, TAIL)))
