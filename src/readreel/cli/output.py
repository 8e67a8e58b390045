"""Writing a command's result to stdout or to the file that -o names."""

import os
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import typer

from readreel.errors import UsageError
from readreel.exports.formats import FORMATS, Sort, formats_for, writer


def destination(output: str | None) -> Path | None:
    """None for stdout."""
    return None if output in (None, "-") else Path(os.path.expanduser(output))  # noqa: PTH111 (a name may start with ~)


def format_option(sort: Sort, without: str = "") -> Any:
    names = [name for name in formats_for(sort) if name != without]
    return typer.Option(
        "--format", metavar="|".join(names), help=f"What to write. Default: by -o's ending, or {names[0]}."
    )


def chosen_format(sort: Sort, output: Path | None, given: str | None, **flags: bool) -> str:
    """By --format or a flag such as --json, or else by the file's ending."""
    asked = [name for name in dict.fromkeys([given, *filter(flags.get, flags)]) if name]
    if len(asked) > 1:
        raise UsageError(f"{' and '.join(sorted(asked))} are both asked for: choose one")
    ending = output.suffix.lower()[1:] if output and not output.is_dir() else ""
    if not (
        asked := asked or [name for name in formats_for(sort) if ending in (name, *FORMATS[name].endings) or not ending]
    ):
        raise UsageError(f"no format goes with the ending .{ending}: choose one with --format")
    writer(sort, asked[0])  # a wrong name is refused before any work
    return asked[0]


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
    from readreel.safe_files import replacing

    if output is None:
        for piece in text:
            sys.stdout.write(piece)
            sys.stdout.flush()
    elif output.exists() and not output.is_file():  # a device or a pipe must not be replaced
        output.write_text("".join(text), "utf-8", "replace")
    else:
        with replacing(output.resolve()) as draft, draft.open("w", encoding="utf-8", errors="replace") as file:
            file.writelines(text)
