"""Reading and writing the text files of an evaluation."""

import json
from collections import Counter
from decimal import Decimal
from pathlib import Path
from typing import Any

from readreel.errors import DataError
from readreel.safe_files import write_text

LARGEST_FILE = 500_000_000
DEEPEST = 100


def read_text(path: Path) -> str:
    try:
        if path.stat().st_size > LARGEST_FILE:
            raise DataError(f"{path} is over {LARGEST_FILE // 10**6} MB: split it")
        return path.read_text("utf-8-sig")
    except OSError as error:
        raise DataError(f"cannot read {path} ({error.strerror}): check the path") from error
    except UnicodeDecodeError as error:
        raise DataError(f'{path} is not UTF-8 text: save it as UTF-8 ("CSV UTF-8" in a spreadsheet)') from error


def parse_json(text: str, path: Path, first_line: int = 1) -> Any:
    """Fractions come back as `Decimal`, so that an answer of 1.50 or an id of 8.10 keeps its spelling."""

    def without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        if len(table := dict(pairs)) < len(pairs):
            [(key, _)] = Counter(key for key, _ in pairs).most_common(1)
            raise DataError(f"{path} has the key {key!r} twice in one object: keep one")
        return table

    try:
        return shallow_json(text, parse_float=Decimal, object_pairs_hook=without_repeats)
    except json.JSONDecodeError as error:
        raise DataError(f"{path}, line {error.lineno + first_line - 1}: not valid JSON ({error.msg})") from error
    except RecursionError as error:
        raise DataError(f"{path} is nested too deeply to be a data set: keep it to {DEEPEST} levels") from error


def shallow_json(text: str | bytes, **options: Any) -> Any:
    """Raises RecursionError now for what the parser can take but later code could not walk or print."""
    level = [document := json.loads(text, **options)]
    for _ in range(DEEPEST + 1):
        if not (nests := [item for item in level if isinstance(item, dict | list)]):
            return document
        level = [item for nest in nests for item in (nest.values() if isinstance(nest, dict) else nest)]
    raise RecursionError


def read_json(path: Path) -> Any:
    return parse_json(read_text(path), path)


def write_json(path: Path, value: Any) -> None:
    write_text(path, json.dumps(value, ensure_ascii=False, indent=1) + "\n")
