"""`readreel dataset`."""

from pathlib import Path
from typing import Annotated, Any

import typer

import readreel
from readreel import extras
from readreel.cli import labels
from readreel.cli.options import Json, Questions, with_settings
from readreel.cli.reports import summary
from readreel.cli.terminal import say, say_json, warn
from readreel.errors import UsageError
from readreel.exports.tables import table

app = typer.Typer(help="Make and describe question sets.", no_args_is_help=True, rich_markup_mode=None)
app.command()(labels.mine)
app.command()(labels.export)


@app.command()
def synth(
    folder: Annotated[Path, typer.Argument(help="Where to write videos/, tracks/ and questions.json.")],
    clips: Annotated[int, typer.Option(min=1, max=100_000, help="How many clips.")] = 10,
    seed: Annotated[int, typer.Option(min=0, help="The same seed draws the same clips.")] = 0,
    seconds: Annotated[float, typer.Option(min=2, max=7200, help="Each clip's length.")] = 8,
    height: Annotated[int, typer.Option(min=240, max=2160, help="The picture's height; it is 16:9.")] = 540,
) -> None:
    """Draw driving clips, with questions and true tracks.

    Signs and shop fronts approach and pass, with blur, compression, adverts and a dashcam's stamp. The questions are in
    RoadTextVQA's format (version 1), and one in each clip cannot be answered.
    """
    from readreel.synthetic.dataset import write_dataset

    say(str(write_dataset(folder, clips, seed, seconds, height)))


@app.command()
@with_settings("Scan", "OCR")
def stats(
    questions: Questions,
    videos: Annotated[Path | None, typer.Option(metavar="DIR", help="The videos, to count their tracks too.")] = None,
    figure: Annotated[Path | None, typer.Option(metavar="FILE", help="Draw the figures: .png, .svg or .pdf.")] = None,
    as_json: Json = False,
    **settings: Any,
) -> None:
    """Describe a question set as the RoadTextVQA paper does."""
    from readreel.evaluation import statistics
    from readreel.evaluation.media import video_lines
    from readreel.evaluation.questions import read_questions

    if figure and figure.suffix.lower() not in (".png", ".svg", ".pdf"):
        raise UsageError(f"cannot draw {figure}: end its name in .png, .svg or .pdf")
    if figure:
        extras.require("plots", "--figure")
    asked = read_questions(questions)
    found = statistics.describe(asked, video_lines(asked, videos, readreel.Reader(**settings)) if videos else None)
    if figure:
        statistics.draw(found, figure)
    if as_json:
        say_json(found)
        return
    rows = [(name, found[name]) for name in ("videos", "questions")]
    shares = {f"unique {kind}": found[f"unique_{kind}"] for kind in ("questions", "answers")} | found["tags"]
    rows += [(name, f"{share}%") for name, share in shares.items() if share is not None]
    rows += [(name, f"mean {spread['mean']}, max {spread['max']}") for name, spread in found["spreads"].items()]
    say(table(rows))
    for name, pairs in found["commonest"].items():
        say(f"\ncommonest {name}\n{table((count, text) for text, count in pairs[:10])}")


@app.command()
@with_settings("Scan", "OCR")
def baselines(
    questions: Questions,
    train: Annotated[Path, typer.Option(metavar="FILE", help="The split that gives the answers and the vocabulary.")],
    videos: Annotated[Path | None, typer.Option(metavar="DIR", help="The videos, for the rows that need OCR.")] = None,
    seed: Annotated[int, typer.Option(help="For the random baselines.")] = 0,
    as_json: Json = False,
    **settings: Any,
) -> None:
    """Score RoadTextVQA's heuristic baselines and upper bounds."""
    from readreel.evaluation.baselines import baselines
    from readreel.evaluation.media import video_lines
    from readreel.evaluation.questions import read_questions

    asked, known = read_questions(questions), read_questions(train)
    reports = baselines(asked, known, video_lines(asked, videos, readreel.Reader(**settings)) if videos else None, seed)
    if not videos:
        warn(["the rows that need OCR are left out: give --videos for them"])
    say_json(reports) if as_json else say(summary(reports))
