"""`readreel search` and `readreel find`, which list places in a collection."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any

import typer

import readreel
from readreel.cli.failures import Failures
from readreel.cli.options import Json, Paths, Ray, with_settings
from readreel.cli.output import check_output, chosen_format, destination, format_option, write
from readreel.cli.terminal import warn
from readreel.errors import UsageError
from readreel.exports.formats import Options, writer
from readreel.exports.spreadsheets import HIT_COLUMNS, SIGN_COLUMNS, flat
from readreel.queries.hits import Found

Form = Annotated[str | None, format_option("hits")]
Csv = Annotated[bool, typer.Option("--csv", help="Print CSV.")]
Output = Annotated[str | None, typer.Option("--output", "-o", metavar="PATH", help="Write to this file.")]


@with_settings("Scan")
def search(
    query: Annotated[str, typer.Argument(help="A word or phrase. Numbers must match exactly.")],
    paths: Paths,
    regex: Annotated[bool, typer.Option("--regex", help="The query is a regular expression.")] = False,
    overlays: Annotated[bool, typer.Option("--overlays", help="Rank watermarks and stamps like other text.")] = False,
    meaning: Annotated[
        bool, typer.Option("--meaning", help='Also find other words for it, as "pharmacy" for "chemist".')
    ] = False,
    as_json: Json = False,
    as_csv: Csv = False,
    form: Form = None,
    to: Output = None,
    **settings: Any,
) -> None:
    """Find a word or phrase in videos, scanning those that are not yet indexed."""
    form = _chosen(form, as_json, as_csv, output := destination(to), paths)
    if form == "geojson":
        raise UsageError("search gives no positions: use `readreel find` for GeoJSON")
    found = readreel.Reader(**settings).search(query, *paths, regex=regex, overlays=overlays, meaning=meaning)
    if not (found.hits or found.errors):
        warn(["nothing was found" + "; --meaning also finds other words for it" * (not meaning and not regex)])
    _finish(found, query, form, output, HIT_COLUMNS)


@with_settings("Model", "Server", "Scan")
def find(
    kind: Annotated[str, typer.Argument(help='In plain words, such as "speed limit signs" or "prices".')],
    paths: Paths,
    min_score: Annotated[float, typer.Option(help="Lower it to miss fewer. At 0.3 or less, no sign is skipped.")] = 0.5,
    as_json: Json = False,
    as_csv: Csv = False,
    form: Form = None,
    to: Output = None,
    ray: Ray = False,
    **settings: Any,
) -> None:
    """List every sign of a kind, with when and where it was passed. A run that is stopped resumes."""
    form = _chosen(form, as_json, as_csv, output := destination(to), paths)
    found = readreel.Reader(**settings).find(kind, *paths, min_score=min_score, ray=ray)
    if not (found.hits or found.errors):
        warn(["nothing was found: signs are found by their text, and a lower --min-score lists doubtful ones"])
    if form == "geojson" and (unplaced := sum(flat(hit)["latitude"] is None for hit in found.hits)):
        warn([f"{unplaced} of {len(found.hits)} rows have no position, so a map will not show them"])
    _finish(found, kind, form, output, SIGN_COLUMNS)


def _chosen(form: str | None, as_json: bool, as_csv: bool, output: Path | None, paths: Sequence[Path]) -> str:
    check_output(output, paths)
    return chosen_format("hits", output, form, json=as_json, csv=as_csv)


def _finish(found: Found, title: str, form: str, output: Path | None, columns: Sequence[str]) -> None:
    failures = Failures()
    warn(found.warnings)
    for error in found.errors:
        failures.note(error)
    if found.hits or not (found.errors and output):  # a failed run leaves an earlier result alone
        options = Options(folder=output.parent if output else Path(), title=title, columns=columns)
        write(writer("hits", form)(found, options), output)
    failures.exit()
