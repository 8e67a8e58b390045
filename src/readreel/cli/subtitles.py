"""`readreel subtitles`."""

import os
from typing import Annotated, Any

import typer

import readreel
from readreel.cli.failures import Failures
from readreel.cli.options import Paths, with_settings
from readreel.cli.output import check_output, chosen_format, destination, format_option, write
from readreel.cli.scan_output import distinct_names, write_new
from readreel.cli.terminal import warn
from readreel.errors import UsageError, VideoError
from readreel.exports.formats import Options, writer


@with_settings("Scan")
def subtitles(
    paths: Paths,
    form: Annotated[str | None, format_option("cues")] = None,
    to: Annotated[
        str | None,
        typer.Option("--output", "-o", metavar="PATH", help="A file, or a folder/ where each video gets its own."),
    ] = None,
    region: Annotated[str | None, typer.Option(metavar="X1,Y1,X2,Y2", help="Where the subtitles are.")] = None,
    **settings: Any,
) -> None:
    """Copy burned-in subtitles, without logos, stamps or other text.

    Lines under 2.8% of the picture's shorter side are skipped, and a line that stays for 20 seconds is taken for a
    title. Finding no subtitles brings a warning, and is no failure. -o FOLDER/ works as for `scan`.
    """
    from readreel.video.folders import videos_in

    reader, videos, failures, output = readreel.Reader(**settings), videos_in(paths), Failures(), destination(to)
    form, names = chosen_format("cues", output, form), distinct_names(videos)
    to_folder = output is not None and (
        output.is_dir() or str(to).endswith(("/", os.sep)) or (len(videos) > 1 and not output.suffix)
    )
    if len(videos) > 1 and not to_folder:
        raise UsageError(f"{form} holds one video a file: give -o a folder")
    if output and to_folder:
        output.mkdir(parents=True, exist_ok=True)
    else:
        check_output(output, videos)
    for video in videos:
        try:
            found = reader.subtitles(video, None if region is None else region.split(","))
        except (VideoError, UsageError) as error:
            if len(videos) == 1:
                raise
            failures.note(error)
            continue
        warn(found.warnings, str(video))
        text = writer("cues", form)(found, Options())
        if output and to_folder:
            try:
                write_new({output / f"{names[str(video)]}.{form}": "".join(text)})
            except UsageError as error:
                failures.note(error)
        elif found.cues or not output:  # an earlier file is not replaced by an empty one
            write(text, output)
    failures.exit()
