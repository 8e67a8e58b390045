"""Tracks and hits as flat rows, for spreadsheets and maps."""

import csv
import io
import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from readreel.geometry import Box
from readreel.queries.hits import Hit
from readreel.timeline import Timeline
from readreel.words import printable

TRACK_COLUMNS = ("video", "id", "text", "confidence", "start", "end", "time", *Box._fields, "overlay", "sightings")
_PLACE = ("video", "text", "start", "end", "time", *Box._fields, "score")
HIT_COLUMNS = (*_PLACE, "doubt")
_STAMP = ("stamp", "date", "clock", "latitude", "longitude", "notes")
SIGN_COLUMNS = (*_PLACE, "sightings", "rivals", *_STAMP, "position_source", "speed_kmh")


def flat(hit: Hit) -> dict[str, Any]:
    """With no nested values, which neither a spreadsheet nor a map's attribute table can show."""
    row = hit.to_json()
    row |= dict(zip(Box._fields, row["box"], strict=True))
    if stamp := row.get("stamp"):
        row |= stamp | {"text": hit.text, "stamp": stamp["text"]}
    if position := row.get("position"):
        row |= position | {"position_source": position["source"]}
    return {
        name: " | ".join(v) if isinstance(v := row.get(name), list | tuple) else v for name in (*SIGN_COLUMNS, "doubt")
    }


def track_rows(timelines: Iterable[Timeline]) -> Iterator[dict[str, Any]]:
    for timeline in timelines:
        for track in timeline.tracks:
            row = {
                "video": timeline.video,
                **track.to_json(),
                **dict(zip(Box._fields, track.box.pixels(), strict=True)),
            }
            for text, start, end in track.readings:
                time = track.time if start <= track.time < end or not track.changes else start
                yield row | {"text": text, "start": round(start, 3), "end": round(end, 3), "time": round(time, 3)}


def csv_lines(rows: Iterable[Mapping[str, Any]], columns: Sequence[str]) -> Iterator[str]:
    yield _csv_line(columns)
    yield from (_csv_line(row[name] for name in columns) for row in rows)


def _csv_line(cells: Iterable[object]) -> str:
    """A spreadsheet would run a cell that starts with one of these as a formula."""
    texts = (re.sub(r"^(?=\s*[=+\-@])", "'", printable(cell)) if isinstance(cell, str) else cell for cell in cells)
    line = io.StringIO()
    csv.writer(line, lineterminator="\n").writerow(texts)
    return line.getvalue()


def geojson(hits: Sequence[Hit]) -> str:
    """Points are where the camera was. A row with no position is kept, with a null geometry as RFC 7946 allows."""
    features = [
        {
            "type": "Feature",
            "geometry": None
            if row["latitude"] is None
            else {"type": "Point", "coordinates": [row["longitude"], row["latitude"]]},
            "properties": row,
        }
        for row in map(flat, hits)
    ]
    return json.dumps({"type": "FeatureCollection", "features": features}) + "\n"
