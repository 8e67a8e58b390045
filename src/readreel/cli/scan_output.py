"""Where and how `readreel scan` writes."""

import json
import os
import sys
from collections.abc import Iterable, Iterator, Sequence
from enum import StrEnum
from itertools import chain
from pathlib import Path

from readreel.cli.terminal import table
from readreel.errors import UsageError
from readreel.records import Scan
from readreel.timecodes import format_time
from readreel.words import printable


class Format(StrEnum):
    table = "table"
    json = "json"
    csv = "csv"
    srt = "srt"
    vtt = "vtt"
    icdar = "icdar"
    roadtext = "roadtext"


_SUFFIXES = {Format.table: "txt", Format.roadtext: "json", Format.icdar: "xml"}


def write_scans(
    scans: Iterable[Scan], videos: Sequence[Path], form: Format, output: Path | None, overlays: bool
) -> None:
    from readreel.index import exports
    from readreel.video.folders import SUFFIXES

    names = _distinct_names(videos)
    one_video_a_file = form in (Format.srt, Format.vtt, Format.icdar)
    if one_video_a_file and len(videos) > 1 and not output:
        raise UsageError(f"{form} holds one video a file: give -o a folder")
    icdar_folder = form == Format.icdar and output and output.suffix != ".xml"
    if output and (output.is_dir() or icdar_folder or (one_video_a_file and len(videos) > 1)):
        output.mkdir(parents=True, exist_ok=True)
        for scan in scans:
            name = f"res_{names[scan.video]}" if form == Format.icdar else names[scan.video]
            _write(_text([scan], form, names, overlays), output / f"{name}.{_SUFFIXES.get(form, form)}")
            if form == Format.icdar:
                _write(exports.icdar_words(scan), output / f"{name}.txt")
    elif (
        output
        and output.is_file()
        and (output.suffix.lower() in SUFFIXES or output.resolve() in map(Path.resolve, videos))
    ):
        raise UsageError(f"-o would overwrite the video {output}: name another file")
    elif output and not output.parent.is_dir():
        raise UsageError(f"there is no folder {output.parent}: create it, or give -o another path")
    elif first := next(scans := iter(scans), None):  # when every video fails, an earlier output is left alone
        _write(_text(chain([first], scans), form, names, overlays), output)


def _distinct_names(videos: Sequence[Path]) -> dict[str, str]:
    """Stems, unless two are alike; then paths below the common folder."""
    if len({video.stem.casefold() for video in videos}) == len(videos):
        return {str(video): video.stem for video in videos}
    common = os.path.commonpath([video.absolute() for video in videos])
    return {str(video): "__".join(video.absolute().relative_to(common).parts) for video in videos}


def _text(scans: Iterable[Scan], form: Format, names: dict[str, str], overlays: bool) -> Iterator[str]:
    from readreel.index import exports

    yield {Format.csv: exports.csv_line(exports.TRACK_COLUMNS), Format.roadtext: "{"}.get(form, "")
    for number, scan in enumerate(scans):
        match form:
            case Format.table:
                yield f"{printable(scan.video)}\n{_table(scan)}\n" if len(names) > 1 else _table(scan)
            case Format.json:
                yield json.dumps(scan.to_json()) + "\n"
            case Format.csv:
                yield from exports.csv_rows(scan)
            case Format.srt:
                yield from exports.srt(scan, overlays)
            case Format.vtt:
                yield from exports.vtt(scan, overlays)
            case Format.icdar:
                yield from exports.icdar_xml(scan)
            case Format.roadtext:
                yield ",\n" * bool(number)
                yield from exports.roadtext_entry(scan, names[scan.video])
    yield "}\n" * (form == Format.roadtext)


def _table(scan: Scan) -> str:
    rows = [
        (t.id, format_time(t.start), format_time(t.end), f"{t.confidence:.2f}", "overlay" * t.overlay, t.text)
        for t in scan.tracks
    ]
    return table([("id", "start", "end", "sure", "", "text"), *rows]) + "\n" if rows else ""


def _write(text: Iterable[str], output: Path | None) -> None:
    from readreel.cache import replacing

    if output is None:
        for piece in text:
            sys.stdout.write(piece)
            sys.stdout.flush()
    elif output.exists() and not output.is_file():  # a device or a pipe must not be replaced
        output.write_text("".join(text), "utf-8", "replace")
    else:
        with replacing(output.resolve()) as draft, draft.open("w", encoding="utf-8", errors="replace") as file:
            file.writelines(text)
