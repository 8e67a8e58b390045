"""`readreel dataset`."""

from pathlib import Path
from typing import Annotated

import typer

from readreel.cli.terminal import say

app = typer.Typer(help="Make and describe question sets.", no_args_is_help=True, rich_markup_mode=None)


@app.command()
def synth(
    folder: Annotated[Path, typer.Argument(help="Where to write videos/, tracks/ and questions.json.")],
    clips: Annotated[int, typer.Option(min=1, max=100_000, help="How many clips.")] = 10,
    seed: Annotated[int, typer.Option(min=0, help="The same seed draws the same clips.")] = 0,
    seconds: Annotated[float, typer.Option(min=2, max=7200, help="Each clip's length.")] = 8,
    height: Annotated[int, typer.Option(min=240, max=2160, help="The picture's height; it is 16:9.")] = 540,
) -> None:
    """Draw driving clips, with questions and true tracks."""
    from readreel.synthetic.dataset import write_dataset

    say(str(write_dataset(folder, clips, seed, seconds, height)))
