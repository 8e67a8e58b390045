"""`readreel search` and `readreel find`, which list places in a collection."""

from collections.abc import Iterator, Sequence
from itertools import chain, islice, tee
from pathlib import Path
from typing import Annotated, Any

import typer

import readreel
from readreel.cli.failures import Failures
from readreel.cli.options import Json, Paths, Ray, with_settings
from readreel.cli.output import check_output, chosen_format, destination, format_option, write
from readreel.cli.terminal import warn
from readreel.errors import UsageError
from readreel.exports.formats import Options, formats_for, writer
from readreel.exports.spreadsheets import HIT_COLUMNS, SIGN_COLUMNS, flat
from readreel.queries.hits import Found

Form = Annotated[str | None, format_option("hits")]
Csv = Annotated[bool, typer.Option("--csv", help="Print CSV.")]
Output = Annotated[str | None, typer.Option("--output", "-o", metavar="PATH", help="Write to this file.")]
Gpx = Annotated[
    Path | None,
    typer.Option(metavar="FILE", help="Take positions from this track. Default: one beside the video.", readable=False),
]
ClockOffset = Annotated[
    str | None, typer.Option(metavar="H:MM:SS", help="The camera's clock minus UTC, as +2 or -5:00:20.")
]
GpxStart = Annotated[
    str | None, typer.Option(metavar="T", help="Where the video begins: m:ss into the track, or an ISO time.")
]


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
    form: Annotated[str | None, format_option("hits", without="geojson")] = None,
    to: Output = None,
    **settings: Any,
) -> None:
    """Find a word or phrase in videos, scanning those that are not yet indexed.

    It ignores case and accents, and allows one slip in five letters. A phrase may span the lines of one sign. Overlays,
    other readings and unclear lines are found too, and rank lower.

    --regex takes Python's syntax and ignores case. A pattern is refused if it needs over a second for one text, or if
    its counts, multiplied, pass 100,000.

    --meaning is for English, and mixes related words with synonyms: "chemist" also finds "chemistry". Its hits come
    last.
    """
    form = _chosen(form, as_json, as_csv, output := destination(to), paths)
    if form == "geojson":
        raise UsageError("search gives no positions: use `readreel find` for GeoJSON")
    found = readreel.Reader(**settings).search(query, *paths, regex=regex, overlays=overlays, meaning=meaning)
    if not (found.hits or found.errors):
        warn(["nothing was found" + "; --meaning also finds other words for it" * (not meaning and not regex)])
    _write(_reported(found, failures := Failures()), query, form, output, HIT_COLUMNS)
    failures.exit()


@with_settings("Model", "Server", "Scan")
def find(
    kind: Annotated[str, typer.Argument(help='In plain words, such as "speed limit signs" or "prices".')],
    paths: Paths,
    min_score: Annotated[
        float | None,
        typer.Option(
            help="Lower it to miss fewer. At 0.3 or less, no sign is skipped. Default: 0.5, or 0.8 for shops."
        ),
    ] = None,
    as_json: Json = False,
    as_csv: Csv = False,
    form: Form = None,
    to: Output = None,
    stream: Annotated[bool, typer.Option("--stream", help="Print each row as soon as it is found.")] = False,
    gpx: Gpx = None,
    clock_offset: ClockOffset = None,
    gpx_start: GpxStart = None,
    ray: Ray = False,
    **settings: Any,
) -> None:
    """List every sign of a kind, with when and where it was passed. A run that is stopped resumes.

    Most signs are settled by their words. The model sees every sign if the kind names a colour, shape or size, and none
    for "all signs". Its verdicts are kept, so another format of the same list costs no model time.

    With --stream, a long video that has no scan yet gives rows after every two minutes of it, which may differ a little
    from those of the finished scan. -o still writes its file at the end.

    The track beside ride.mp4 is ride.gpx, ride.mp4.gpx or the folder's only one. If it is over 200 m from the stamp
    there is a warning, and only a track that --gpx names is believed. Positions are interpolated between points up to
    30 seconds apart, or 10 minutes if the logger stood still.

    The first of these that applies lays a video on the track: --gpx-start, --clock-offset, a recorded time with its
    zone, the video's own track being as long as it is, or a guess at the zone, with a warning. A track is the video's
    own if it has its name, or if --gpx comes with a single video.
    """
    form = _chosen(form, as_json, as_csv, output := destination(to), paths)
    if stream and not output and form not in formats_for("rows"):
        raise UsageError(f"{form} cannot be printed row by row: save it with -o, or stream --json or --csv")
    reader = readreel.Reader(**settings)
    options: dict[str, Any] = {"gpx": gpx, "clock_offset": clock_offset, "gpx_start": gpx_start}
    options |= {"min_score": min_score, "ray": ray}
    failures = Failures()
    if stream:
        found = _streamed(reader.find_each(kind, *paths, **options), form, failures)
    else:
        found = _reported(reader.find(kind, *paths, **options), failures)
    if not (found.hits or found.errors):
        warn(["nothing was found: signs are found by their text, and a lower --min-score lists doubtful ones"])
    if form == "geojson" and (unplaced := sum(flat(hit)["latitude"] is None for hit in found.hits)):
        warn([f"{unplaced} of {len(found.hits)} rows have no position, so a map will not show them: --gpx gives one"])
    if output or not stream:
        _write(found, kind, form, output, SIGN_COLUMNS)
    failures.exit()


def _chosen(form: str | None, as_json: bool, as_csv: bool, output: Path | None, paths: Sequence[Path]) -> str:
    check_output(output, paths)
    return chosen_format("hits", output, form, json=as_json, csv=as_csv)


def _reported(found: Found, failures: Failures) -> Found:
    warn(found.warnings)
    for error in found.errors:
        failures.note(error)
    return found


def _streamed(pieces: Iterator[Found], form: str, failures: Failures) -> Found:
    """Prints the rows, and gives them all at the end."""
    first = list(islice(pieces, 1))  # so that a wrong request prints no header
    printed, kept = tee(_reported(piece, failures) for piece in chain(first, pieces))
    rows = (row for piece in printed for row in piece.hits)
    write(writer("rows", form if form in formats_for("rows") else "table")(rows, Options(columns=SIGN_COLUMNS)), None)
    return Found.of(kept)


def _write(found: Found, title: str, form: str, output: Path | None, columns: Sequence[str]) -> None:
    if found.hits or not (found.errors and output):  # a failed run leaves an earlier result alone
        options = Options(folder=output.parent if output else Path(), title=title, columns=columns)
        write(writer("hits", form)(found, options), output)
