"""`readreel check`."""

from typing import Any

import typer

import readreel
from readreel.cli.options import Json, with_settings
from readreel.cli.terminal import say, say_json
from readreel.words import printable


@with_settings("answerer", "Model", "Server")
def check(as_json: Json = False, **settings: Any) -> None:
    """Try a model or a server on drawn signs, and say what to change."""
    failed = False
    for result in readreel.Reader(**settings).check():
        failed |= result.status == "failed"
        if as_json:
            say_json(result._asdict())
        else:
            say(printable(f"{result.status:8}{result.check}: {result.detail}"))
    raise typer.Exit(int(failed))
