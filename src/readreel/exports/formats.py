"""The one table of formats, for the command, the library and the server."""

import json
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from readreel.errors import UsageError
from readreel.exports import annotations, spreadsheets, tables, timed_text
from readreel.queries.hits import Found, Listed
from readreel.timeline import Timeline


@dataclass(frozen=True)
class Options:
    names: Mapping[str, str] = field(default_factory=dict)  # of videos, where their stems will not do
    overlays: bool = False
    folder: Path = Path()  # where a page will be, for its links
    title: str = "All text"
    columns: Sequence[str] = spreadsheets.HIT_COLUMNS


@dataclass(frozen=True)
class Format:
    """The first ending is for new files. There is a writer for each sort of result that it can hold."""

    endings: tuple[str, ...]
    timelines: Callable[[Iterable[Timeline], Options], Iterable[str]] | None = None
    hits: Callable[[Found, Options], Iterable[str]] | None = None
    one_video: bool = False


def _json_lines(records: Iterable[Any]) -> Iterator[str]:
    return (json.dumps(record.to_json()) + "\n" for record in records)


def _sheet(found: Found, options: Options) -> Iterator[str]:
    from readreel.exports.sheet import sheet

    return sheet(options.title, found.hits, [*found.warnings, *map(str, found.errors)], options.folder)


def _signs(timelines: Iterable[Timeline]) -> Found:
    found = Found([], [], [])
    for timeline in timelines:
        found.hits.extend(Listed.of(sign, timeline.video, sign.confidence) for sign in timeline.signs)
        found.warnings.extend(f"{timeline.video}: {warning}" for warning in timeline.warnings)
    return found


FORMATS = {
    "table": Format(
        ("txt", ""),
        lambda each, options: (tables.track_table(timeline, len(options.names) > 1) for timeline in each),
        lambda found, _: [tables.hit_table(found.hits)] if found else [],
    ),
    "json": Format(("json", "jsonl", "ndjson"), lambda each, _: _json_lines(each), lambda f, _: _json_lines(f.hits)),
    "csv": Format(
        ("csv",),
        lambda each, _: spreadsheets.csv_lines(spreadsheets.track_rows(each), spreadsheets.TRACK_COLUMNS),
        lambda found, options: spreadsheets.csv_lines(map(spreadsheets.flat, found.hits), options.columns),
    ),
    "html": Format(("html", "htm"), lambda each, options: _sheet(_signs(each), options), _sheet),
    "geojson": Format(("geojson",), hits=lambda found, _: [spreadsheets.geojson(found.hits)]),
    "srt": Format(("srt",), lambda each, o: timed_text.srt(next(iter(each)), o.overlays), one_video=True),
    "vtt": Format(("vtt",), lambda each, o: timed_text.vtt(next(iter(each)), o.overlays), one_video=True),
    "icdar": Format(("xml",), lambda each, _: annotations.icdar_xml(next(iter(each))), one_video=True),
    "roadtext": Format(("json",), lambda each, options: annotations.roadtext(each, options.names)),
}
Sort = Literal["timelines", "hits"]


def formats_for(sort: Sort) -> list[str]:
    return [name for name, form in FORMATS.items() if getattr(form, sort)]


def writer(sort: Sort, name: str) -> Callable[[Any, Options], Iterable[str]]:
    if name not in formats_for(sort):
        raise UsageError(f"there is no format {name!r} for {sort}: choose one of {', '.join(formats_for(sort))}")
    return getattr(FORMATS[name], sort)  # type: ignore[no-any-return]


def export(result: Timeline | Found, format: str) -> str:
    """A result of `Reader` as the command would write it."""
    if isinstance(result, Timeline):
        return "".join(writer("timelines", format)([result], Options()))
    listed = any(isinstance(hit, Listed) for hit in result.hits)
    return "".join(writer("hits", format)(result, Options(columns=spreadsheets.SIGN_COLUMNS) if listed else Options()))
