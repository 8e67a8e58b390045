"""Lists of hits for spreadsheets and maps."""

import json
from collections.abc import Iterator, Sequence
from typing import Any

from readreel.geometry import Box
from readreel.index.exports import csv_line
from readreel.index.search import Hit

HIT_COLUMNS = ("video", "text", "start", "end", "time", *Box._fields, "score")
SIGN_COLUMNS = (*HIT_COLUMNS, "sightings", "rivals", "stamp", "date", "clock", "latitude", "longitude", "notes")


def flat(hit: Hit) -> dict[str, Any]:
    """With no nested values, which neither a spreadsheet nor a map's attribute table can show."""
    row = hit.to_json()
    row |= dict(zip(Box._fields, row["box"], strict=True))
    if stamp := row.get("stamp"):
        row |= stamp | {"text": hit.text, "stamp": stamp["text"]}
    return {name: " | ".join(v) if isinstance(v := row.get(name), list | tuple) else v for name in SIGN_COLUMNS}


def csv_lines(hits: Sequence[Hit], columns: Sequence[str]) -> Iterator[str]:
    yield csv_line(columns)
    yield from (csv_line(row[name] for name in columns) for row in map(flat, hits))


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
