"""A timeline in the form that is quickest to search."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from readreel.timeline import Sign, Timeline, Track
from readreel.words import printable, squeezed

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
        items = [*timeline.tracks, *(sign for sign in timeline.signs if len(sign.tracks) > 1)]
        entries = [entry for item in items for entry in _entries(item)]
        skeletons, texts = (skeleton(text) for text, _ in entries), (printable(text) for text, _ in entries)
        sections = skeletons, texts, (json.dumps(place) for _, place in entries)
        return cls(SECTION.join([json.dumps(timeline.warnings), *map("\n".join, sections)]))

    @property
    def warnings(self) -> list[str]:
        return list(json.loads(self.text[: self.text.index(SECTION)]))


def _entries(item: Track) -> Iterator[tuple[str, list[Any]]]:
    ids = list(item.tracks) if isinstance(item, Sign) else [item.id]
    states = [(item.text, item.start, item.end, item.time, item.box)]
    if item.changes:
        spans = pairwise([*(change.time for change in item.changes), item.end])
        states = [(c.text, *span, c.time, item.box_at(c.time)) for c, span in zip(item.changes, spans, strict=True)]
    for text, *times, box in states:
        yield text, [[round(time, 3) for time in times], box.pixels(), round(item.confidence, 3), item.overlay, ids]
