"""`readreel eval`, `score`, `compare` and `ablate`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

import readreel
from readreel.cli.options import Json, Questions, Ray, Videos, reader_for, warn_of_idle_options, with_settings
from readreel.cli.reports import figure, heading, show_report, summary
from readreel.cli.terminal import say, say_json, warn
from readreel.errors import DataError, UsageError
from readreel.exports.tables import table
from readreel.settings import Settings

if TYPE_CHECKING:
    from readreel.evaluation.questions import Question

Out = Annotated[Path, typer.Option(metavar="DIR", help="The folder for the results. Give it again to resume.")]
Limit = Annotated[int | None, typer.Option(min=1, metavar="N", help="Only the first N questions.")]
Judge = Annotated[str | None, typer.Option(metavar="MODEL", help="A model that also marks each answer, for sentences.")]


@with_settings()
def run(
    questions: Questions,
    videos: Videos,
    out: Out,
    limit: Limit = None,
    frames: Annotated[
        Literal["all", "annotated", "vote"],
        typer.Option(help="The whole video, the frame at each question's timestamp, or a vote over ten frames."),
    ] = "all",
    judge: Judge = None,
    ray: Ray = False,
    as_json: Json = False,
    **settings: Any,
) -> None:
    """Answer a question set, and score the answers.

    A video is found by its path under --videos, or by its name anywhere under it. A failed question counts as wrong,
    and is tried again on resuming. The reports cover the questions of the latest command, and a higher --limit brings
    back the others without asking again.
    """
    from readreel.evaluation.run import evaluate

    warn_of_idle_options(reader := reader_for(settings), settings)
    report = evaluate(questions, videos, out, reader, limit, frames, judge or None, ray)
    show_report(report, as_json)
    if report["failed"]:
        raise typer.Exit(1)


@with_settings("Server")
def score(
    questions: Questions,
    predictions: Annotated[Path, typer.Argument(help="A predictions.json, or a run's folder.")],
    judge: Judge = None,
    as_json: Json = False,
    **settings: Any,
) -> None:
    """Score predictions against a question set."""
    from readreel.evaluation import scores
    from readreel.evaluation.predictions import read_predictions

    asked, marks = _labelled(questions), None
    made = read_predictions(predictions, [question.id for question in asked])
    if judge:
        from readreel.evaluation.judge import judge as judge_with
        from readreel.models.registry import named_model

        marks = judge_with(named_model(judge, Settings.load(**settings)), asked, made)
    show_report(scores.score(asked, made, marks), as_json)


def compare(
    questions: Questions,
    runs: Annotated[list[Path], typer.Argument(help="Runs' folders or predictions; the first is the baseline.")],
    html: Annotated[Path | None, typer.Option(metavar="FILE", help="Also write a page.")] = None,
    videos: Annotated[Path | None, typer.Option(metavar="DIR", help="The videos, for pictures in the page.")] = None,
    as_json: Json = False,
) -> None:
    """Compare runs, with paired differences."""
    from readreel.evaluation import scores
    from readreel.evaluation.predictions import read_predictions

    if html and html.suffix.lower() not in (".html", ".htm"):
        raise UsageError(f"--html would write a page to {html}: give it a name that ends in .html")
    if videos and not html:
        raise UsageError("--videos is for the pictures in the page: give --html too")
    if len(set(runs)) < 2:
        raise UsageError("there is nothing to compare: name two or more runs")
    asked = _labelled(questions, answerable=True)
    made = {str(path): read_predictions(path, [question.id for question in asked]) for path in runs}
    reports = {name: scores.score(asked, predictions) for name, predictions in made.items()}
    first, *others = made
    gains = {name: scores.paired_difference(asked, made[first], made[name]) for name in others}
    warn(
        f"{name} lacks {len(r['missing'])} predictions, which count as wrong"
        for name, r in reports.items()
        if r["missing"]
    )
    if html:
        from readreel.evaluation.media import locate_videos
        from readreel.evaluation.page import write_page

        pairs = {name: (made[name], reports[name]) for name in made}
        write_page(html, asked, pairs, locate_videos(asked, videos) if videos else None)
    if as_json:
        say_json({"reports": reports, "differences": gains})
    else:
        rows = [
            [name, *(figure(g["difference"], g["interval"]) for g in gain.values())] for name, gain in gains.items()
        ]
        header = [f"above {first}", *map(heading, scores.MAIN_FIGURES)]
        say(f"{summary(reports)}\n\n{table([header, *rows])}")


@with_settings("fps", "max_frames", "SFA", "Model", "Server", "OCR", "recogniser")
def ablate(
    questions: Questions,
    videos: Videos,
    out: Out,
    limit: Limit = None,
    study: Annotated[list[str] | None, typer.Option(help="Only table5, table6, alpha or tau; may be repeated.")] = None,
    **settings: Any,
) -> None:
    """Run SFA's ablations. --text-scorer and --scorer name the models for the rows that need one.

    It writes a run for each row, ablations.json, alpha.png and tau.png.
    """
    from readreel.evaluation import ablation

    scorer = settings.pop("scorer")  # one reader cannot have both scorers
    results = ablation.ablate(
        _labelled(questions, True)[:limit], videos, out, readreel.Reader(**settings), scorer, study or ()
    )
    say("\n\n".join(summary(rows, name) for name, rows in results.items()))
    if failed := [row for rows in results.values() for row, report in rows.items() if report["failed"]]:
        raise DataError(f"questions failed in {', '.join(failed)}: see the reports in {out}, and run this again")


def _labelled(path: Path, answerable: bool = False) -> "list[Question]":
    from readreel.evaluation.questions import read_questions

    questions = read_questions(path)
    if not any(question.answers or (question.answers == () and not answerable) for question in questions):
        raise DataError(f"{path} has no answers to score against: add an answer column")
    return questions
