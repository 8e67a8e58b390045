"""`readreel text`."""

from pathlib import Path
from typing import Annotated, Any

import typer

import readreel
from readreel.cli.options import Json, with_settings
from readreel.cli.terminal import say, say_json, warn
from readreel.exports.markdown import markdown


@with_settings("recogniser")
def text(
    video: Annotated[Path, typer.Argument(help="A video or a photo.", readable=False)],
    at: Annotated[str | None, typer.Option(metavar="T", help="Only this moment: seconds or m:ss.")] = None,
    as_json: Json = False,
    **settings: Any,
) -> None:
    """Copy the text of every slide or screen as Markdown, or that of one moment, laid out as it was shown."""
    sections, warnings = readreel.Reader(**settings).transcript(video, at)
    nothing = "no text was found" if at else "no text stays on screen: `readreel scan` also reads text that moves"
    warn([*warnings, *[nothing] * (not sections)], video)
    if as_json:
        for section in sections:
            say_json(section.to_json())
    elif sections:
        say(sections[0].text if at else markdown(sections))
