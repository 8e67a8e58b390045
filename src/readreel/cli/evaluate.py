"""`readreel eval` and `readreel score`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from readreel.cli.options import Json, Questions, with_settings
from readreel.cli.terminal import say, say_json, table, warn

Videos = Annotated[Path, typer.Option(metavar="DIR", help="The folder that holds the videos.")]
Out = Annotated[Path, typer.Option(metavar="DIR", help="The folder for the results. Give it again to resume.")]
Limit = Annotated[int | None, typer.Option(min=1, metavar="N", help="Only the first N questions.")]


@with_settings()
def run(
    questions: Questions, videos: Videos, out: Out, limit: Limit = None, as_json: Json = False, **settings: Any
) -> None:
    """Answer a question set, and score the answers."""
    from readreel.evaluation.run import evaluate
    from readreel.reader import Reader

    report = evaluate(questions, videos, out, Reader(**settings), limit)
    show_report(report, as_json)
    if report["failed"]:
        raise typer.Exit(1)


def score(
    questions: Questions,
    predictions: Annotated[Path, typer.Argument(help="A predictions.json, or a run's folder.")],
    as_json: Json = False,
) -> None:
    """Score predictions against a question set."""
    from readreel.evaluation import scoring
    from readreel.evaluation.predictions import read_predictions
    from readreel.evaluation.questions import read_questions

    show_report(scoring.score(read_questions(questions), read_predictions(predictions)), as_json)


def show_report(report: dict[str, Any], as_json: bool) -> None:
    for kind, note in (
        ("missing", "have no prediction, and count as wrong"),
        ("unknown", "are not in the question set"),
    ):
        if ids := report[kind]:
            warn([f"{len(ids)} ids {note}: {', '.join(ids[:5])}{', ...' * (len(ids) > 5)}"])
    warn(f"question {key} failed: {cause or 'it has no answer'}" for key, cause in list(report["failed"].items())[:10])
    if as_json:
        say_json(report)
        return
    if report["questions"]:
        metrics = list(report["intervals"])
        groups = [("all", report)]
        groups += [(f"{tag}: {value}", row) for tag, rows in report["by_tag"].items() for value, row in rows.items()]
        rows = [
            [name, row["questions"], *(figure(row[m], row["intervals"][m]) for m in metrics)] for name, row in groups
        ]
        say(table([["", "questions", *metrics], *rows]))
    if report["unlabelled"]:
        say(f"{report['unlabelled']} questions have no answers to score against")
    for label, share in (
        ("declined, of the unanswerable", report["declined"]["unanswerable"]),
        ("declined, of the answerable", report["declined"]["answerable"]),
        ("evidence within 1 s of the label", report["evidence"]["time"]),
        ("evidence also on the labelled box", report["evidence"]["box"]),
    ):
        if share["questions"]:
            say(f"{label}: {share['percent']:.1f}% of {share['questions']}")
    if report["fell_back"]:
        say(f"fell back to whole frames: {report['fell_back']:.1f}%")


def figure(value: float, interval: list[float] | None) -> str:
    return f"{value:.1f} [{interval[0]:.1f}, {interval[1]:.1f}]" if interval else f"{value:.1f}"
