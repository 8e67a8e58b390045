"""Scores, as text."""

from typing import Any

from readreel.cli.terminal import say, say_json, warn
from readreel.exports.tables import table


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
        say(table([["", "questions", *map(heading, metrics)], *rows]))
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


def heading(metric: str) -> str:
    return "given and right" if metric == "given_and_right" else metric


def summary(reports: dict[str, dict[str, Any]], title: str = "") -> str:
    """A row of the main figures for each report, and how often it fell back if any did."""
    from readreel.evaluation.scores import MAIN_FIGURES

    rows = [[title, *map(heading, MAIN_FIGURES)]]
    rows += [[name, *(figure(row[m], row["intervals"][m]) for m in MAIN_FIGURES)] for name, row in reports.items()]
    if any(report.get("fell_back") for report in reports.values()):
        shares = ["fell back to plain", *(f"{report['fell_back'] or 0:g}%" for report in reports.values())]
        rows = [[*row, share] for row, share in zip(rows, shares, strict=True)]
    return table(rows)
