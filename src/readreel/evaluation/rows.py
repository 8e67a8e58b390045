"""A question file as rows, whether it is JSON, JSON Lines or a spreadsheet's CSV."""

import csv
import io
import re
from collections.abc import Callable, Collection, Iterator
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from readreel.errors import DataError
from readreel.evaluation.files import parse_json, read_text

MOST_QUESTIONS = 1_000_000
_NEXT_OBJECT = re.compile(r"\s*\{.*\}[ \t]*\n\s*\{")
_NOT_IN_NAMES = re.compile(r"\(.*\)|[\W_]")


class Row(NamedTuple):
    """`cells` are keyed by `column_name`; `place` says where the row is, for messages."""

    place: str
    cells: dict[str, Any]
    from_spreadsheet: bool = False


def column_name(heading: str) -> str:
    """`Question ID`, `question_id` and `questionId` are one name, and a unit in brackets is no part of it."""
    return _NOT_IN_NAMES.sub("", heading).lower()


def read_rows(path: Path, is_header: Callable[[Collection[str]], bool]) -> list[Row]:
    rows = list(islice(_rows(read_text(path), path, is_header), MOST_QUESTIONS + 1))
    if len(rows) > MOST_QUESTIONS:
        raise DataError(f"{path} has over {MOST_QUESTIONS:,} questions: split it")
    return rows


def _rows(text: str, path: Path, is_header: Callable[[Collection[str]], bool]) -> Iterator[Row]:
    if not re.match(r"\s*(\{|\[\s*[\[\]{])", text):
        return _csv_rows(text, path, is_header)
    if _NEXT_OBJECT.match(text):
        lines = enumerate(text.split("\n"), 1)
        return (_json_row(parse_json(line, path, n), f"{path}, line {n}") for n, line in lines if line.strip())
    return (_json_row(item, f"{path}, row {n}") for n, item in enumerate(_unwrapped(parse_json(text, path)), 1))


def _unwrapped(document: Any) -> list[Any]:
    if isinstance(document, list):
        return [row for item in document for row in _unwrapped(item)]
    return (
        list(document["data"]) if isinstance(document, dict) and isinstance(document.get("data"), list) else [document]
    )


def _json_row(item: Any, place: str) -> Row:
    if not isinstance(item, dict):
        raise DataError(f"{place}: expected an object with a question and a video")
    return Row(place, {column_name(key): value for key, value in item.items()})


def _csv_rows(text: str, path: Path, is_header: Callable[[Collection[str]], bool]) -> Iterator[Row]:
    skipped, delimiter, names = _find_header(text, path, is_header)
    reader = csv.reader(io.StringIO(text.split("\n", skipped)[-1]), delimiter=delimiter, skipinitialspace=True)
    next(reader)
    try:
        for record in reader:
            cells, place = [cell.strip() for cell in record], f"{path}, line {skipped + reader.line_num}"
            if not any(cells) or list(map(column_name, cells)) == names:  # blank, or two files joined
                continue
            if any(cells[len(names) :]):
                raise DataError(
                    f"{place}: more cells than the header has; put quotes round text that holds {delimiter!r}"
                )
            if any(delimiter in later for cell in record for later in cell.split("\n")[1:]) and text.count('"') % 2:
                raise DataError(f"{place}: a quotation mark before this line is never closed")
            row: dict[str, Any] = {}
            for name, cell in zip(names, cells, strict=False):
                if name and cell:
                    row[name] = f"{row[name]}|{cell}" if name in row else cell
            yield Row(place, row, from_spreadsheet=True)
    except csv.Error as error:
        raise DataError(f"{path}, line {skipped + reader.line_num}: {error}; check its quotation marks") from error


def _find_header(text: str, path: Path, is_header: Callable[[Collection[str]], bool]) -> tuple[int, str, list[str]]:
    """The header is the first line that names the columns, which also shows the delimiter."""
    for skipped, line in enumerate(text.split("\n", 50)[:50]):
        for delimiter in ",;\t|":
            names = list(map(column_name, next(csv.reader([line[:10_000]], delimiter=delimiter), [])))
            if is_header(names):
                if repeated := [name for name in names if name and names.count(name) > 1 and "answer" not in name]:
                    raise DataError(f"{path}, line {skipped + 1}: two columns are named {repeated[0]}; rename one")
                return skipped, delimiter, names
    raise DataError(f"{path} is not a question file: it needs a header row with the columns video and question")
