"""Cues as SRT and WebVTT."""

import html
import re
from collections.abc import Iterable, Iterator

from readreel.timeline import Reading, Timeline
from readreel.words import printable

SHORTEST_CUE = 0.001


def srt(cues: Iterable[Reading]) -> Iterator[str]:
    for number, cue in enumerate(cues, 1):
        # SRT has no escapes, so an invisible word joiner breaks up whatever a player would take for markup.
        lines = (re.sub(r"([<{\\]|--(?=>))", "\\1\u2060", printable(line)) for line in cue.text.split("\n"))
        yield "\n".join([str(number), _timing(cue).replace(".", ","), *lines, "\n"])


def vtt(cues: Iterable[Reading]) -> Iterator[str]:
    yield "WEBVTT\n\n"
    for cue in cues:
        yield "\n".join([_timing(cue), *(html.escape(printable(line), False) for line in cue.text.split("\n")), "\n"])


def cues_of(timeline: Timeline, overlays: bool) -> list[Reading]:
    """Overlays are left out only if there is other text."""
    signs = [sign for sign in timeline.signs if overlays or not sign.overlay] or timeline.signs
    return sorted((reading for sign in signs for reading in sign.readings), key=lambda cue: cue.start)


def _timing(cue: Reading) -> str:
    def stamp(seconds: float) -> str:
        minutes, milliseconds = divmod(round(seconds * 1000), 60_000)
        return f"{minutes // 60:02}:{minutes % 60:02}:{milliseconds / 1000:06.3f}"

    return f"{stamp(cue.start)} --> {stamp(max(cue.end, cue.start + SHORTEST_CUE))}"
