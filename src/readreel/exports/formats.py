"""The one table of formats, for the command, the library and the server."""

import json
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal, NamedTuple

from readreel.answer import Answer
from readreel.errors import UsageError
from readreel.exports import annotations, answers, spreadsheets, tables, timed_text, values
from readreel.exports.markdown import markdown
from readreel.exports.spreadsheets import csv_lines
from readreel.queries.hits import Found, Hit, Listed
from readreel.timeline import Reading, Timeline


@dataclass(frozen=True)
class Options:
    names: Mapping[str, str] = field(default_factory=dict)  # of videos, where their stems will not do
    overlays: bool = False
    folder: Path = Path()  # where a page will be, for its links
    title: str = "All text"
    columns: Sequence[str] = spreadsheets.HIT_COLUMNS


#: "rows" are hits that are written one by one, as they come.
Sort = Literal["timelines", "hits", "rows", "cues", "screens", "values", "answers"]
Writer = Callable[[Any, Options], Iterable[str]]


class Format(NamedTuple):
    """The first ending is for new files. There is a writer for each sort of result that it can hold."""

    endings: tuple[str, ...]
    writers: Mapping[Sort, Writer]
    one_video: bool = False


def _json_lines(records: Iterable[Any], options: Options) -> Iterator[str]:
    return (json.dumps(record.to_json()) + "\n" for record in records)


def _hit_csv(hits: Iterable[Hit], options: Options) -> Iterator[str]:
    return csv_lines(map(spreadsheets.flat, hits), options.columns)


def _timed(write: Callable[[Iterable[Reading]], Iterable[str]]) -> dict[Sort, Writer]:
    return {
        "timelines": lambda each, options: write(timed_text.cues_of(next(iter(each)), options.overlays)),
        "cues": lambda subtitles, _: write(subtitles.cues),
    }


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
        {
            "timelines": lambda each, options: (tables.track_table(one, len(options.names) > 1) for one in each),
            "hits": lambda found, _: [tables.hit_table(found.hits)] if found else [],
            "rows": lambda hits, _: tables.hit_lines(hits),
            "values": lambda series, _: values.value_table(series),
            "answers": lambda each, _: answers.answer_table(each),
        },
    ),
    "markdown": Format(("md", "txt", ""), {"screens": lambda transcript, _: [markdown(transcript.sections), "\n"]}),
    "json": Format(
        ("json", "jsonl", "ndjson"),
        {
            "timelines": _json_lines,
            "hits": lambda found, options: _json_lines(found.hits, options),
            "rows": _json_lines,
            "screens": lambda transcript, options: _json_lines(transcript.sections, options),
            "values": lambda series, options: _json_lines(series.values, options),
            "answers": _json_lines,
        },
    ),
    "csv": Format(
        ("csv",),
        {
            "timelines": lambda each, _: csv_lines(spreadsheets.track_rows(each), spreadsheets.TRACK_COLUMNS),
            "hits": lambda found, options: _hit_csv(found.hits, options),
            "rows": _hit_csv,
            "values": lambda series, _: values.value_csv(series),
            "answers": lambda each, _: answers.answer_csv(each),
        },
    ),
    "html": Format(("html", "htm"), {"timelines": lambda each, options: _sheet(_signs(each), options), "hits": _sheet}),
    "geojson": Format(("geojson",), {"hits": lambda found, _: [spreadsheets.geojson(found.hits)]}),
    "srt": Format(("srt",), _timed(timed_text.srt), one_video=True),
    "vtt": Format(("vtt",), _timed(timed_text.vtt), one_video=True),
    "icdar": Format(("xml",), {"timelines": lambda each, _: annotations.icdar_xml(next(iter(each)))}, one_video=True),
    "roadtext": Format(("json",), {"timelines": lambda each, options: annotations.roadtext(each, options.names)}),
}


def formats_for(sort: Sort) -> list[str]:
    return [name for name, form in FORMATS.items() if sort in form.writers]


def writer(sort: Sort, name: str) -> Writer:
    if name not in formats_for(sort):
        raise UsageError(f"there is no format {name!r} for {sort}: choose one of {', '.join(formats_for(sort))}")
    return FORMATS[name].writers[sort]


def export(result: Any, format: str) -> str:
    """A result of `Reader`, or a list of answers, as the command would write it."""
    if isinstance(result, Found):
        listed = any(isinstance(hit, Listed) for hit in result.hits)
        columns = spreadsheets.SIGN_COLUMNS if listed else spreadsheets.HIT_COLUMNS
        return "".join(writer("hits", format)(result, Options(columns=columns)))
    sorts: dict[str, Sort] = {"cues": "cues", "sections": "screens", "values": "values", "tracks": "timelines"}
    sort: Sort = next((sort for part, sort in sorts.items() if hasattr(result, part)), "answers")
    return "".join(writer(sort, format)([result] if isinstance(result, Timeline | Answer) else result, Options()))
