"""`readreel text`."""

from pathlib import Path
from typing import Annotated, Any

import typer

import readreel
from readreel.cli.options import Json, with_settings
from readreel.cli.output import check_output, chosen_format, destination, format_option, write
from readreel.cli.terminal import warn
from readreel.exports.formats import export
from readreel.exports.markdown import markdown


@with_settings("recogniser")
def text(
    video: Annotated[Path, typer.Argument(help="A video or a photo.", readable=False)],
    at: Annotated[str | None, typer.Option(metavar="T", help="Only this moment: seconds or m:ss.")] = None,
    form: Annotated[str | None, format_option("screens")] = None,
    as_json: Json = False,
    to: Annotated[
        str | None, typer.Option("--output", "-o", metavar="FILE", help="A .md file gets real tables and lists.")
    ] = None,
    **settings: Any,
) -> None:
    """Copy the text of every slide or screen as Markdown, or that of one moment, laid out as it was shown.

    A display whose numbers keep changing appears with its last values, and with any that stay for over 2.6 seconds. A
    line in the bottom quarter that is reworded twice in half a minute, each wording staying under 8 seconds, is taken
    for a caption and left out.
    """
    output = destination(to)
    check_output(output, [video])
    chosen = chosen_format("screens", output, form, json=as_json)
    sections, warnings = transcript = readreel.Reader(**settings).transcript(video, at)
    nothing = "no text was found" if at else "no text stays on screen: `readreel scan` also reads text that moves"
    warn([*warnings, *[nothing] * (not sections)], video)
    if not sections:
        write([], output)
    elif form or chosen != "markdown" or (output and output.suffix.lower() in (".md", ".markdown")):
        write([export(transcript, chosen)], output)
    else:
        write([sections[0].text if at else markdown(sections, as_shown=True), "\n"], output)
