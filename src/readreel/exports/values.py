"""A series as a table, as CSV or as a plot."""

import math
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING

from readreel.exports.spreadsheets import csv_lines
from readreel.exports.tables import table
from readreel.geometry import Box
from readreel.safe_files import replacing
from readreel.timecodes import format_time
from readreel.words import printable

if TYPE_CHECKING:
    from readreel.queries.series import Series

COLUMNS = ("start", "end", "text", "value", "unit", *Box._fields)
PLOT_ENDINGS = (".png", ".svg", ".pdf")


def value_table(series: "Series") -> Iterator[str]:
    rows = [(format_time(each.start), format_time(each.end), each.text, each.unit or "") for each in series.values]
    if rows:
        yield table([("start", "end", series.name, ""), *rows]) + "\n"


def value_csv(series: "Series") -> Iterator[str]:
    rows = (each.to_json() | dict(zip(Box._fields, each.box.pixels(), strict=True)) for each in series.values)
    return csv_lines(rows, COLUMNS)


def plot(series: "Series", path: Path) -> None:
    """Steps, with a break wherever the value was not shown. Each unit has its own line."""
    from matplotlib.figure import Figure

    figure = Figure(figsize=(9, 4), layout="constrained")
    axes = figure.subplots()
    units = list(dict.fromkeys(each.unit for each in series.values))
    for unit in units:
        shown = [each for each in series.values if each.unit == unit and each.value is not None]
        points: list[tuple[float, float | None]] = []
        for each, following in pairwise([*shown, None]):
            assert each
            points += [(each.start, each.value), (each.end, each.value)]
            if not following or following.start > each.end:
                points.append((each.end, math.nan))
        if points:
            axes.plot(*zip(*points, strict=True), label=(unit or "no unit").replace("$", r"\$"))
    if len(axes.lines) > 1:
        axes.legend()
    elif units:
        axes.set_ylabel(units[0] or "seconds" * (":" in series.values[0].text), parse_math=False)
    axes.set_title(printable(series.name), parse_math=False)
    axes.set_xlabel("seconds into the video")
    axes.grid(alpha=0.3)
    with replacing(path) as draft:
        figure.savefig(draft)
