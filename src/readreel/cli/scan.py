"""`readreel scan`."""

import os
from collections.abc import Iterator
from typing import Annotated, Any

import typer

import readreel
from readreel.cli.failures import Failures
from readreel.cli.options import End, Json, Paths, Ray, Start, with_settings
from readreel.cli.output import chosen_format, destination, format_option
from readreel.cli.scan_output import write_scans
from readreel.cli.terminal import warn
from readreel.errors import ReadreelError
from readreel.timeline import Timeline


@with_settings("Scan")
def scan(
    paths: Paths,
    form: Annotated[str | None, format_option("timelines")] = None,
    as_json: Json = False,
    to: Annotated[
        str | None,
        typer.Option("--output", "-o", metavar="PATH", help="A file, or a folder/ where each video gets its own."),
    ] = None,
    start: Start = None,
    end: End = None,
    region: Annotated[str | None, typer.Option(metavar="X1,Y1,X2,Y2", help="Read only these pixels.")] = None,
    overlays: Annotated[bool, typer.Option("--overlays", help="Keep watermarks and stamps in subtitles.")] = False,
    ray: Ray = False,
    **settings: Any,
) -> None:
    """Read all the text in videos, as one track for each line.

    With -o FOLDER/, a file there that says something else is never replaced: that video gets an error. Videos of one
    name are told apart by their paths, as day1__clip.mp4.srt, and then by a number (~2).

    The table gives a counter up to 20 rows, and a clock its range.
    """
    from readreel.video.folders import videos_in

    reader, videos, failures, output = readreel.Reader(**settings), videos_in(paths), Failures(), destination(to)
    if output and to and to.endswith(("/", os.sep)):
        output.mkdir(parents=True, exist_ok=True)
    area = None if region is None else region.split(",")

    def timelines() -> Iterator[Timeline]:
        for result in reader.scan_each(videos, ray, start=start, end=end, region=area):
            if isinstance(result, ReadreelError):
                failures.note(result)
            else:
                warn([*result.warnings, *["no text was found"] * (not result.tracks)], result.video)
                yield result

    write_scans(timelines(), videos, chosen_format("timelines", output, form, json=as_json), output, overlays, failures)
    failures.exit()
