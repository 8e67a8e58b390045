"""The commands."""

from typing import Annotated

import typer

from readreel.cli import (
    ask,
    cache,
    calibrate,
    check,
    dataset,
    evaluate,
    lists,
    mcp,
    scan,
    series,
    serve,
    subtitles,
    text,
    train,
    watch,
)
from readreel.cli.failures import explained
from readreel.cli.terminal import say, watching

app = typer.Typer(
    help="Answers questions about the text in a video, and shows where it read the answer.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
app.command()(ask.ask)
app.command()(scan.scan)
app.command()(text.text)
app.command()(subtitles.subtitles)
app.command()(series.series)
app.command()(lists.search)
app.command()(lists.find)
app.command()(watch.watch)
app.command("eval")(evaluate.run)
app.command()(evaluate.score)
app.command()(evaluate.compare)
app.command()(evaluate.ablate)
app.command()(calibrate.calibrate)
app.command()(serve.serve)
app.command()(mcp.mcp)
app.command()(check.check)
app.command()(train.train)
app.command()(cache.cache)
app.add_typer(dataset.app, name="dataset")


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        say(f"readreel {version('readreel')}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[bool, typer.Option("--version", callback=_print_version, help="Print the version.")] = False,
) -> None:
    pass


def main() -> None:
    with explained(), watching():
        app(prog_name="readreel")
