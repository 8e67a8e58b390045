"""`readreel search` and `readreel find`, which list places in a collection."""

import json
from collections.abc import Iterable, Sequence
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from readreel.cli.failures import Failures
from readreel.cli.options import Json, Paths, Ray, with_settings
from readreel.cli.terminal import table, warn
from readreel.cli.writing import FORMAT_HELP, check_output, chosen_format, destination, write
from readreel.errors import UsageError
from readreel.timecodes import format_time

if TYPE_CHECKING:
    from readreel.index.search import Hit
    from readreel.reader import Found


class Format(StrEnum):
    table = "table"
    json = "json"
    csv = "csv"
    html = "html"
    geojson = "geojson"


Form = Annotated[Format | None, typer.Option("--format", help=FORMAT_HELP)]
Csv = Annotated[bool, typer.Option("--csv", help="Print CSV.")]
Output = Annotated[str | None, typer.Option("--output", "-o", metavar="PATH", help="Write to this file.")]


@with_settings("Scan")
def search(
    query: Annotated[str, typer.Argument(help="A word or phrase. Numbers must match exactly.")],
    paths: Paths,
    regex: Annotated[bool, typer.Option("--regex", help="The query is a regular expression.")] = False,
    overlays: Annotated[bool, typer.Option("--overlays", help="Also search watermarks and stamps.")] = False,
    as_json: Json = False,
    as_csv: Csv = False,
    form: Form = None,
    to: Output = None,
    **settings: Any,
) -> None:
    """Find a word or phrase in videos, scanning those that are not yet indexed."""
    from readreel.listing.exports import HIT_COLUMNS
    from readreel.reader import Reader

    form = _chosen(form, as_json, as_csv, output := destination(to), paths)
    if form == Format.geojson:
        raise UsageError("search gives no positions: use `readreel find` for GeoJSON")
    found = Reader(**settings).search(query, *paths, regex=regex, overlays=overlays)
    if not (found.hits or found.errors):
        warn(["nothing was found" + "; --overlays also searches watermarks and stamps" * (not overlays)])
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
    from readreel.listing.exports import SIGN_COLUMNS, flat
    from readreel.reader import Reader

    form = _chosen(form, as_json, as_csv, output := destination(to), paths)
    found = Reader(**settings).find(kind, *paths, min_score=min_score, ray=ray)
    if not (found.hits or found.errors):
        warn(["nothing was found: signs are found by their text, and a lower --min-score lists doubtful ones"])
    if form == Format.geojson and (unplaced := sum(flat(hit)["latitude"] is None for hit in found.hits)):
        warn([f"{unplaced} of {len(found.hits)} rows have no position, so a map will not show them"])
    _finish(found, kind, form, output, SIGN_COLUMNS)


def _chosen(form: Format | None, as_json: bool, as_csv: bool, output: Path | None, paths: Sequence[Path]) -> Format:
    check_output(output, paths)
    return chosen_format(Format, output, form, json=as_json, csv=as_csv)


def _finish(found: "Found", title: str, form: Format, output: Path | None, columns: Sequence[str]) -> None:
    failures = Failures()
    warn(found.warnings)
    for error in found.errors:
        failures.note(error)
    if found.hits or not (found.errors and output):  # a failed run leaves an earlier result alone
        write(_text(found, title, form, output, columns), output)
    failures.exit()


def _text(found: "Found", title: str, form: Format, output: Path | None, columns: Sequence[str]) -> Iterable[str]:
    from readreel.listing import exports

    match form:
        case Format.json:
            return (json.dumps(hit.to_json()) + "\n" for hit in found.hits)
        case Format.csv:
            return exports.csv_lines(found.hits, columns)
        case Format.geojson:
            return [exports.geojson(found.hits)]
        case Format.html:
            from readreel.sheet import sheet

            problems = [*found.warnings, *map(str, found.errors)]
            return sheet(title, found.hits, problems, output.parent if output else Path())
    return [_table(found.hits)] if found.hits else []


def _table(hits: Sequence["Hit"]) -> str:
    from readreel.listing.exports import flat

    rows = [
        {
            "score": f"{hit.score:.2f}",
            "video": hit.video,
            "start": format_time(hit.start),
            "end": format_time(hit.end),
            "seen": row["sightings"],
            "text": hit.text,
            "when": f"{row['date'] or ''} {row['clock'] or ''}".strip(),
            "where": "" if row["latitude"] is None else f"{row['latitude']}, {row['longitude']}",
            "also read as": row["rivals"],
            "note": row["notes"],
        }
        for hit, row in zip(hits, map(flat, hits), strict=True)
    ]
    used = [name for name in rows[0] if any(row[name] for row in rows)]
    return table([used, *([row[name] or "" for name in used] for row in rows)]) + "\n"
