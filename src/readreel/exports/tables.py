"""Results as plain text in columns."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from rich.cells import cell_len

from readreel.exports.spreadsheets import flat
from readreel.numerals import CLOCK
from readreel.queries.hits import Hit
from readreel.timecodes import format_time
from readreel.timeline import Reading, Timeline, Track
from readreel.words import printable

MOST_ROWS = 20  # for one track


def table(rows: Iterable[Sequence[object]]) -> str:
    """Columns padded to line up. Cells may hold text from a video, so they are made harmless."""
    cells = [[printable(str(cell)) for cell in row] for row in rows]
    widths = [max(map(cell_len, column)) for column in zip(*cells, strict=True)]
    lines = (
        "  ".join(cell + " " * (width - cell_len(cell)) for cell, width in zip(row, widths, strict=True))
        for row in cells
    )
    return "\n".join(line.rstrip() for line in lines)


def _folded(track: Track) -> Sequence[Reading]:
    """A clock, or a counter with very many values, is one row that shows their range."""
    first, last = track.readings[0], track.readings[-1]
    if len(track.changes) > MOST_ROWS or (track.changes and CLOCK.search(track.text)):
        return [Reading(f"{first.text} … {last.text}", track.start, track.end)]
    return track.readings


def track_table(timeline: Timeline, headed: bool) -> str:
    lines = ((track, reading) for track in timeline.tracks for reading in _folded(track))
    rows = [
        (t.id, format_time(start), format_time(end), f"{t.confidence:.2f}", "overlay" * t.overlay, text)
        for t, (text, start, end) in sorted(lines, key=lambda line: line[1].start)
    ]
    text = table([("id", "start", "end", "sure", "", "text"), *rows]) + "\n" if rows else ""
    return f"{printable(timeline.video)}\n{text}\n" if headed else text


def hit_table(hits: Sequence[Hit]) -> str:
    rows = [
        {
            "score": f"{hit.score:.2f}",
            "video": hit.video,
            "start": format_time(hit.start),
            "end": format_time(hit.end),
            "seen": row["sightings"],
            "text": hit.text,
            "when": f"{row['date'] or ''} {row['clock'] or ''}".strip(),
            "where": _where(row),
            "": hit.doubt or "overlay" * hit.overlay,
            "also read as": row["rivals"],
            "note": row["notes"],
            "speed": _speed(row),
        }
        for hit, row in zip(hits, map(flat, hits), strict=True)
    ]
    used = [name for name in rows[0] if any(row[name] for row in rows)]
    return table([used, *([row[name] or "" for name in used] for row in rows)]) + "\n"


def hit_lines(hits: Iterable[Hit]) -> Iterator[str]:
    """A line for each as it comes, so what varies in width is last."""
    for hit in hits:
        row = flat(hit)
        cells = f"{hit.score:.2f}", hit.video, f"{format_time(hit.time):>9}", hit.text, _where(row), _speed(row)
        yield table([list(filter(None, cells))]) + "\n"


def _where(row: dict[str, Any]) -> str:
    return "" if row["latitude"] is None else f"{row['latitude']}, {row['longitude']}"


def _speed(row: dict[str, Any]) -> str:
    return "" if row["speed_kmh"] is None else f"{row['speed_kmh']:.0f} km/h"
