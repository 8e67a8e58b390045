"""Questions and their answers on disk, a JSON file for each."""

from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ValidationError

from readreel.errors import StorageError
from readreel.safe_files import write_text
from readreel.web import schemas


class Record(BaseModel):
    """Videos are named by `Entry.key`, also in the answer's `video_id`s."""

    format: Literal[1] = 1
    id: str
    asked: datetime
    question: str
    method: str
    video: str | None  # None if the whole library was asked
    library: str
    answer: schemas.Answer | None = None
    error: str | None = None


class Records:
    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def __iter__(self) -> Iterator[Record]:
        """A file that is damaged, or in another format, is left as it is."""
        for path in self._folder.glob("*.json"):
            with suppress(OSError, ValidationError):
                if (record := Record.model_validate_json(path.read_bytes())).id == path.stem:
                    yield record

    def put(self, record: Record) -> None:
        try:
            self._folder.mkdir(exist_ok=True, mode=0o700)
            write_text(self._path(record), record.model_dump_json())
        except OSError as error:
            raise StorageError(f"cannot store the answer ({error.strerror}): check the server's disk") from error

    def remove(self, record: Record) -> None:
        self._path(record).unlink(missing_ok=True)

    def _path(self, record: Record) -> Path:
        return self._folder / f"{record.id}.json"
