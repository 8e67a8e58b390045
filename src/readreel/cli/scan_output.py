"""Where and how `readreel scan` writes."""

import os
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from enum import StrEnum
from itertools import chain, count
from pathlib import Path

from readreel.cli.failures import Failures
from readreel.cli.terminal import table
from readreel.cli.writing import check_output, write
from readreel.errors import UsageError
from readreel.records import Scan
from readreel.timecodes import format_time
from readreel.words import printable


class Format(StrEnum):
    table = "table"
    json = "json"
    csv = "csv"
    html = "html"
    srt = "srt"
    vtt = "vtt"
    icdar = "icdar"
    roadtext = "roadtext"


_SUFFIXES = {Format.table: "txt", Format.roadtext: "json", Format.icdar: "xml"}


def write_scans(
    scans: Iterable[Scan], videos: Sequence[Path], form: Format, output: Path | None, overlays: bool, failures: Failures
) -> None:
    from readreel.index import exports

    names = _distinct_names(videos)
    one_video_a_file = form in (Format.srt, Format.vtt, Format.icdar)
    names_a_file = not output or (not output.is_dir() and output.suffix.lower()[1:] == _SUFFIXES.get(form, form))
    if one_video_a_file and len(videos) > 1 and names_a_file:
        raise UsageError(f"{form} holds one video a file: give -o a folder")
    needs_a_folder = form == Format.icdar or (one_video_a_file and len(videos) > 1)
    if output and (output.is_dir() or (needs_a_folder and not names_a_file)):
        output.mkdir(parents=True, exist_ok=True)
        for scan in scans:
            name = f"res_{names[scan.video]}" if form == Format.icdar else names[scan.video]
            files = {_SUFFIXES.get(form, form): _text([scan], form, names, overlays, output)}
            if form == Format.icdar:
                files["txt"] = exports.icdar_words(scan)
            try:
                _write_new({output / f"{name}.{suffix}": "".join(text) for suffix, text in files.items()})
            except UsageError as error:
                failures.note(error)
        return
    check_output(output, videos)
    if first := next(scans := iter(scans), None):  # when every video fails, an earlier output is left alone
        write(_text(chain([first], scans), form, names, overlays, output.parent if output else Path()), output)


def _write_new(files: dict[Path, str]) -> None:
    """All of one video's files or none. One that is there may be the user's own, or another video's."""
    for file, text in files.items():
        same = file.is_file() and file.read_text("utf-8", "replace") == text.encode(errors="replace").decode()
        if os.path.lexists(file) and not same:
            raise UsageError(f"{file} exists already and says something else: remove it, or give -o another folder")
    for file, text in files.items():
        if not file.exists():
            write([text], file)


def _distinct_names(videos: Sequence[Path]) -> dict[str, str]:
    """Stems, unless two are alike; then paths below the common folder, numbered where even those are alike."""
    if len({_folded(video.stem) for video in videos}) == len(videos):
        return {str(video): video.stem for video in videos}
    paths = [Path(os.path.normpath(video.absolute())) for video in videos]
    common, names, taken = os.path.commonpath([path.parent for path in paths]), {}, set()
    for video, path in zip(videos, paths, strict=True):
        joined = "__".join(path.relative_to(common).parts)
        choices = chain([joined], (f"{joined}~{number}" for number in count(2)))
        names[str(video)] = next(name for name in choices if _folded(name) not in taken)
        taken.add(_folded(names[str(video)]))
    return names


def _folded(name: str) -> str:
    """As the most lenient file system compares it."""
    return unicodedata.normalize("NFD", name).casefold()


def _text(scans: Iterable[Scan], form: Format, names: dict[str, str], overlays: bool, folder: Path) -> Iterator[str]:
    from readreel.index.exports import exported

    if form == Format.html:
        return _sheet(scans, folder)
    if form == Format.table:
        return (f"{printable(scan.video)}\n{_table(scan)}\n" if len(names) > 1 else _table(scan) for scan in scans)
    return exported(form, ((names[scan.video], scan) for scan in scans), overlays)


def _sheet(scans: Iterable[Scan], folder: Path) -> Iterator[str]:
    from readreel.listing.rows import Listed
    from readreel.sheet import sheet

    rows, warnings = [], []
    for scan in scans:
        rows += [Listed.of(sign, scan.video, sign.confidence) for sign in scan.signs]
        warnings += [f"{scan.video}: {warning}" for warning in scan.warnings]
    return sheet("All text", rows, warnings, folder)


def _table(scan: Scan) -> str:
    rows = [
        (t.id, format_time(t.start), format_time(t.end), f"{t.confidence:.2f}", "overlay" * t.overlay, t.text)
        for t in scan.tracks
    ]
    return table([("id", "start", "end", "sure", "", "text"), *rows]) + "\n" if rows else ""
