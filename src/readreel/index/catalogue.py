"""A timeline in the form that is quickest to search."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any, Literal

from readreel.scan.signs import group_signs
from readreel.timeline import Reading, Sign, Timeline, Track
from readreel.words import printable, squeezed

Doubt = Literal["rival", "unclear"]  # it lost the vote, or the line was not read surely
Entry = tuple[str, list[Any]]

MOST_LINES = 12  # more are a page, which is searched by its sure lines
SECTION = "\f"
LOOKALIKES = str.maketrans("015i", "olsl")


def skeleton(text: str) -> str:
    """The text with no spaces, and with characters that a spotter confuses made the same."""
    return squeezed(text).translate(LOOKALIKES)


@dataclass(frozen=True)
class Catalogue:
    """A scan as text: its warnings, then three sections with a line for each entry (skeleton, text, place).

    A search runs one pattern over the skeletons, and parses only the entries that it finds there.
    """

    text: str

    @classmethod
    def of(cls, timeline: Timeline) -> "Catalogue":
        items = [*timeline.tracks, *timeline.unclear, *(sign for sign in timeline.signs if len(sign.tracks) > 1)]
        entries = [entry for number, item in enumerate(items) for entry in _entries(item, item.id or -number - 1)]
        entries += _with_unclear_lines(timeline)
        skeletons, texts = (skeleton(text) for text, _ in entries), (printable(text) for text, _ in entries)
        sections = skeletons, texts, (json.dumps(place) for _, place in entries)
        return cls(SECTION.join([json.dumps(timeline.warnings), *map("\n".join, sections)]))

    @property
    def warnings(self) -> list[str]:
        return list(json.loads(self.text[: self.text.index(SECTION)]))


def _entries(item: Track, number: int) -> Iterator[Entry]:
    """Its readings, and then its rivals."""
    ids: list[Any] = list(item.tracks) if isinstance(item, Sign) else [number]

    def entry(reading: Reading, doubt: Doubt | None) -> Entry:
        time, box = (reading.start, item.box_at(reading.start)) if item.changes else (item.time, item.box)
        times = [round(time, 3) for time in (reading.start, reading.end, time)]
        return reading.text, [times, box.pixels(), round(item.confidence, 3), item.overlay, ids, doubt]

    yield from (entry(reading, "unclear" if min(ids) < 0 else None) for reading in item.readings)
    if not isinstance(item, Sign):
        yield from (entry(Reading(rival, item.start, item.end), "rival") for rival in item.rivals)


def _with_unclear_lines(timeline: Timeline) -> Iterator[Entry]:
    """A phrase may span lines of which only some were read surely."""
    first = len(timeline.tracks)
    unclear = [replace(track, id=-number - 1) for number, track in enumerate(timeline.unclear, first)]
    for sign in group_signs(sorted([*timeline.tracks, *unclear], key=lambda track: track.start)) if unclear else ():
        if 1 < len(sign.tracks) <= MOST_LINES and any(number and number < 0 for number in sign.tracks):
            yield from _entries(sign, sign.id)
