"""A timeline's text as a person would read it out: each sign whole, and each value of a line that changes."""

from collections.abc import Iterator
from typing import NamedTuple

from readreel.geometry import Box
from readreel.timeline import Reading, Timeline, Track


class Inscription(NamedTuple):
    """`time` and `box` are where to look for it."""

    text: str
    start: float
    end: float
    time: float
    box: Box
    source: Track
    unclear: bool


def inscriptions(timeline: Timeline) -> list[Inscription]:
    """In the order in which they appear."""
    changing = {track.id for track in timeline.tracks if track.changes}
    signs = [sign for sign in timeline.signs if changing.isdisjoint(sign.tracks)]
    grouped = {track for sign in signs for track in sign.tracks}
    sure = [*signs, *(track for track in timeline.tracks if track.id not in grouped)]
    return sorted([*_of(sure, False), *_of(list(timeline.unclear), True)], key=lambda inscription: inscription.start)


def _of(sources: list[Track], unclear: bool) -> Iterator[Inscription]:
    for source in sources:
        for reading in source.readings:
            yield Inscription(reading.text, reading.start, reading.end, *_clearest(source, reading), source, unclear)


def _clearest(source: Track, reading: Reading) -> tuple[float, Box]:
    if not source.changes:
        return source.time, source.box
    middle = (reading.start + reading.end) / 2
    return middle, source.box_at(middle)
