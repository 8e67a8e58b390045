"""`readreel check`."""

from typing import Any

import typer

import readreel
from readreel.cli.options import Json, with_settings
from readreel.cli.terminal import say, say_json
from readreel.words import printable


@with_settings("answerer", "Model", "Server")
def check(as_json: Json = False, **settings: Any) -> None:
    """Try a model or a server on drawn signs, and say what to change.

    It names the model's answerer, and checks that the model reads a picture, gives log-probabilities and takes a full
    joint request. Each check is ok, warning or failed, and a failure makes the exit status 1. --json gives check,
    status and detail.
    """
    failed = False
    for result in readreel.Reader(**settings).check():
        failed |= result.status == "failed"
        if as_json:
            say_json(result._asdict())
        else:
            say(printable(f"{result.status:8}{result.check}: {result.detail}"))
    raise typer.Exit(int(failed))
