"""Writing a command's result to stdout or to the file that -o names."""

import os
import sys
from collections.abc import Iterable, Sequence
from enum import StrEnum
from pathlib import Path
from typing import TypeVar

from readreel.errors import UsageError

Format = TypeVar("Format", bound=StrEnum)

FORMAT_HELP = "What to write. Default: by -o's ending, or a table."
_OTHER_ENDINGS = {"": "table", "txt": "table", "jsonl": "json", "ndjson": "json", "htm": "html", "xml": "icdar"}


def destination(output: str | None) -> Path | None:
    """None for stdout."""
    return None if output in (None, "-") else Path(os.path.expanduser(output))  # noqa: PTH111 (a name may start with ~)


def chosen_format(formats: type[Format], output: Path | None, given: Format | None, **flags: bool) -> Format:
    """By --format or a flag such as --json, or else by the file's ending."""
    asked = {formats(name) for name, wanted in flags.items() if wanted} | ({given} if given else set())
    if len(asked) > 1:
        raise UsageError(f"{' and '.join(sorted(asked))} are both asked for: choose one")
    ending = output.suffix.lower()[1:] if output and not output.is_dir() else ""
    if chosen := asked.pop() if asked else formats.__members__.get(_OTHER_ENDINGS.get(ending, ending)):
        return chosen
    raise UsageError(f"no format goes with the ending .{ending}: choose one with --format")


def check_output(output: Path | None, videos: Sequence[Path]) -> None:
    """Before the work begins, so that none of it is wasted."""
    from readreel.video.folders import SUFFIXES

    if output is None:
        return
    if output.is_file() and (output.suffix.lower() in SUFFIXES or output.resolve() in map(Path.resolve, videos)):
        raise UsageError(f"-o would overwrite the video {output}: name another file")
    if output.is_dir():
        raise UsageError(f"{output} is a folder: give -o the name of a file")
    if not output.parent.is_dir():
        raise UsageError(f"there is no folder {output.parent}: create it, or give -o another path")


def write(text: Iterable[str], output: Path | None) -> None:
    from readreel.saving import replacing

    if output is None:
        for piece in text:
            sys.stdout.write(piece)
            sys.stdout.flush()
    elif output.exists() and not output.is_file():  # a device or a pipe must not be replaced
        output.write_text("".join(text), "utf-8", "replace")
    else:
        with replacing(output.resolve()) as draft, draft.open("w", encoding="utf-8", errors="replace") as file:
            file.writelines(text)
