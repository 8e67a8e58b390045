"""Where and how `readreel scan` writes."""

import os
import unicodedata
from collections.abc import Iterable, Sequence
from itertools import chain, count
from pathlib import Path

from readreel.cli.failures import Failures
from readreel.cli.output import check_output, write
from readreel.errors import UsageError
from readreel.exports.annotations import icdar_words
from readreel.exports.formats import FORMATS, Options, writer
from readreel.timeline import Timeline


def write_scans(
    timelines: Iterable[Timeline],
    videos: Sequence[Path],
    form: str,
    output: Path | None,
    overlays: bool,
    failures: Failures,
) -> None:
    names = distinct_names(videos)
    one_video_a_file, ending, text_of = FORMATS[form].one_video, FORMATS[form].endings[0], writer("timelines", form)
    names_a_file = not output or (not output.is_dir() and output.suffix.lower()[1:] == ending)
    if one_video_a_file and len(videos) > 1 and names_a_file:
        raise UsageError(f"{form} holds one video a file: give -o a folder")
    needs_a_folder = form == "icdar" or (one_video_a_file and len(videos) > 1)
    if output and (output.is_dir() or (needs_a_folder and not names_a_file)):
        output.mkdir(parents=True, exist_ok=True)
        for timeline in timelines:
            name = f"res_{names[timeline.video]}" if form == "icdar" else names[timeline.video]
            files = {ending: text_of([timeline], Options(names, overlays, output))}
            if form == "icdar":
                files["txt"] = icdar_words(timeline)
            try:
                write_new({output / f"{name}.{suffix}": "".join(text) for suffix, text in files.items()})
            except UsageError as error:
                failures.note(error)
        return
    check_output(output, videos)
    if first := next(timelines := iter(timelines), None):  # when every video fails, an earlier output is left alone
        write(text_of(chain([first], timelines), Options(names, overlays, output.parent if output else Path())), output)


def write_new(files: dict[Path, str]) -> None:
    """All of one video's files or none. One that is there may be the user's own, or another video's."""
    for file, text in files.items():
        same = file.is_file() and file.read_text("utf-8", "replace") == text.encode(errors="replace").decode()
        if os.path.lexists(file) and not same:
            raise UsageError(f"{file} exists already and says something else: remove it, or give -o another folder")
    for file, text in files.items():
        if not file.exists():
            write([text], file)


def distinct_names(videos: Sequence[Path]) -> dict[str, str]:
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
