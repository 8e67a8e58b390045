"""The commands, and how failures end."""

import os
import sys

import typer

from readreel.cli import ask, dataset, evaluate, lists, scan, serve, text, train
from readreel.cli.terminal import complain, watching
from readreel.errors import ReadreelError, UsageError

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
app.command()(lists.search)
app.command()(lists.find)
app.command("eval")(evaluate.run)
app.command()(evaluate.score)
app.command()(evaluate.compare)
app.command()(evaluate.ablate)
app.command()(serve.serve)
app.command()(train.train)
app.command()(scan.cache)
app.add_typer(dataset.app, name="dataset")


def main() -> None:
    try:
        with watching():
            app(prog_name="readreel")
    except ReadreelError as error:
        complain("error", str(error))
        sys.exit(2 if isinstance(error, UsageError) else 1)
    except MemoryError:
        complain("error", "out of memory: close other programs, or choose a smaller model")
        sys.exit(1)
    except OSError as error:
        place = f"{os.fsdecode(error.filename)}: " if error.filename else ""
        complain("error", f"{place}{error.strerror or error}: check the path, its permissions and free disk space")
        sys.exit(1)
