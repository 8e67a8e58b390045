"""A result as a file to save, written as the command writes it."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Annotated, Any
from urllib.parse import quote

from fastapi import Query
from fastapi.responses import StreamingResponse

from readreel.exports.formats import FORMATS, Options, Sort, writer

BYTES = {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}}
JPEG: dict[int | str, dict[str, Any]] = {200: {"content": {"image/jpeg": {}}}}
AS_FILE = Query(description="Gives a file in this format, in place of the usual reply.")
Region = Annotated[str | None, Query(pattern=r"^-?[0-9]{1,6}(,-?[0-9]{1,6}){3}$", description="x1,y1,x2,y2")]


def download(stem: str, sort: Sort, format: str, result: Any, options: Options | None = None) -> StreamingResponse:
    pieces = writer(sort, format)(result, options or Options())
    if format == "json" and sort != "timelines":
        pieces = _as_array(pieces)
    return attachment(f"{stem}.{'roadtext.' * (format == 'roadtext')}{FORMATS[format].endings[0]}", pieces)


def attachment(name: str, pieces: Iterable[str]) -> StreamingResponse:
    headers = {"Content-Disposition": f"attachment; filename*=UTF-8''{quote(name, safe='')}"}
    return StreamingResponse(_batched(iter(pieces)), 200, headers, "application/octet-stream")


def _as_array(lines: Iterable[str]) -> Iterator[str]:
    """The command prints a record a line, but a file that is called .json must be one value."""
    yield "[\n" + ",\n".join(line.rstrip("\n") for line in lines) + "\n]\n"


def _batched(pieces: Iterator[str]) -> Iterator[str]:
    """Each item costs a trip to another thread, and an hour has millions of pieces."""
    while batch := list(islice(pieces, 2000)):
        yield "".join(batch)
