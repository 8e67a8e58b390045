"""`readreel scan` and `readreel cache`."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any

import typer

from readreel.cli.options import End, Ray, Start, with_settings
from readreel.cli.scan_output import Format, write_scans
from readreel.cli.terminal import complain, say, table, warn
from readreel.errors import ReadreelError, UsageError
from readreel.geometry import Box
from readreel.records import Scan

Paths = Annotated[list[Path], typer.Argument(help="Videos, photos or folders of them.", readable=False)]


class Failures:
    """One bad file does not stop the others, but it does decide the exit status."""

    def __init__(self) -> None:
        self._count = 0

    def note(self, error: ReadreelError) -> None:
        complain("error", str(error))
        self._count += 1

    def exit(self) -> None:
        raise typer.Exit(1 if self._count else 0)


@with_settings("Scan")
def scan(
    paths: Paths,
    form: Annotated[Format, typer.Option("--format", help="What to write.")] = Format.table,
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

    write_scans(scans(), videos, form, output, overlays)
    failures.exit()


def _region(text: str | None) -> Box | None:
    try:
        box = None if text is None else Box(*map(int, text.split(",")))
    except (TypeError, ValueError):
        box = Box(0, 0, 0, 0)
    if box and not box.area:
        raise UsageError(f"the region is {text!r}: give x1,y1,x2,y2 in whole pixels, the top left corner first")
    return box


def cache(
    clear: Annotated[bool, typer.Option("--clear", help="Remove it all; it is rebuilt when needed.")] = False,
) -> None:
    """Show or clear the cache of indexes, encoded pictures and converted models."""
    from readreel import cache

    if clear:
        cache.clear()
    say(f"{cache.root()}\n{table((shelf, f'{size / 1e6:.1f} MB') for shelf, size in cache.sizes().items())}")
