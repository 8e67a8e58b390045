"""`readreel scan`."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any

import typer

from readreel.cli.failures import Failures
from readreel.cli.options import End, Paths, Ray, Start, with_settings
from readreel.cli.scan_output import Format, write_scans
from readreel.cli.terminal import warn
from readreel.cli.writing import FORMAT_HELP, format_for
from readreel.errors import ReadreelError, UsageError
from readreel.geometry import Box
from readreel.records import Scan


@with_settings("Scan")
def scan(
    paths: Paths,
    form: Annotated[Format | None, typer.Option("--format", help=FORMAT_HELP)] = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="A file, or a folder where each video gets its own.")
    ] = None,
    start: Start = None,
    end: End = None,
    region: Annotated[str | None, typer.Option(metavar="X1,Y1,X2,Y2", help="Read only these pixels.")] = None,
    overlays: Annotated[bool, typer.Option("--overlays", help="Keep watermarks and stamps in subtitles.")] = False,
    ray: Ray = False,
    **settings: Any,
) -> None:
    """Read all the text in videos, as one track for each line."""
    from readreel.reader import Reader
    from readreel.video.folders import videos_in

    reader, videos, failures, area = Reader(**settings), videos_in(paths), Failures(), _region(region)

    def scans() -> Iterator[Scan]:
        for result in reader.scan_each(videos, ray, start=start, end=end, region=area):
            if isinstance(result, ReadreelError):
                failures.note(result)
            else:
                warn([*result.warnings, *["no text was found"] * (not result.tracks)], result.video)
                yield result

    write_scans(scans(), videos, form or format_for(output, Format) or Format.table, output, overlays)
    failures.exit()


def _region(text: str | None) -> Box | None:
    try:
        box = None if text is None else Box(*map(int, text.split(",")))
    except (TypeError, ValueError):
        box = Box(0, 0, 0, 0)
    if box and not box.area:
        raise UsageError(f"the region is {text!r}: give x1,y1,x2,y2 in whole pixels, the top left corner first")
    return box
