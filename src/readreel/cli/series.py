"""`readreel series`."""

from pathlib import Path
from typing import Annotated, Any

import typer

import readreel
from readreel import extras
from readreel.cli.lists import Csv, Output
from readreel.cli.options import Json, with_settings
from readreel.cli.output import check_output, chosen_format, destination, format_option, write
from readreel.cli.terminal import warn
from readreel.errors import DataError, UsageError
from readreel.exports.formats import Options, writer
from readreel.exports.values import PLOT_ENDINGS, plot


@with_settings("Scan")
def series(
    video: Annotated[Path, typer.Argument(help="A video.", readable=False)],
    what: Annotated[str, typer.Argument(help='In plain words, such as "speed" or "home score".')] = "",
    region: Annotated[str | None, typer.Option(metavar="X1,Y1,X2,Y2", help="The value is in these pixels.")] = None,
    as_json: Json = False,
    as_csv: Csv = False,
    form: Annotated[str | None, format_option("values")] = None,
    to: Output = None,
    plot_to: Annotated[str | None, typer.Option("--plot", metavar="FILE", help="Draw it: .png, .svg or .pdf.")] = None,
    **settings: Any,
) -> None:
    """Follow a number or a clock through a video, with when each value came and went.

    A weak match of the name brings a warning that says what was taken. Of lines with the same label, as in a log, the
    newest is followed. --region is read even where the scan found nothing, and the name chooses among its values.
    """
    check_output(output := destination(to), [video])
    form = chosen_format("values", output, form, json=as_json, csv=as_csv)
    if picture := destination(plot_to):
        _check_plot(picture, video, output)
    elif plot_to:
        raise UsageError("a plot cannot go to stdout: give --plot the name of a file")
    result = readreel.Reader(**settings).series(video, what, None if region is None else region.split(","))
    warn(result.warnings, video)
    write(writer("values", form)(result, Options()), output)
    if picture:
        if all(each.value is None for each in result.values):
            raise DataError("there are no numbers to plot: leave out --plot, or choose another value")
        plot(result, picture)


def _check_plot(picture: Path, video: Path, output: Path | None) -> None:
    if picture.suffix.lower() not in PLOT_ENDINGS:
        raise UsageError(f"cannot draw {picture}: end its name with one of {', '.join(PLOT_ENDINGS)}")
    if picture.resolve() in (video.resolve(), output and output.resolve()):
        raise UsageError(f"--plot would overwrite {picture}: name another file")
    if picture.is_dir() or not picture.parent.is_dir():
        raise UsageError(f"cannot write {picture}: give --plot a file in a folder that exists")
    extras.require("plots", "--plot")
