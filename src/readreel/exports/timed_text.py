"""Cues as SRT and WebVTT."""

import html
import re
from collections.abc import Iterator

from readreel.timeline import Sign, Timeline
from readreel.words import printable

SHORTEST_CUE = 0.001


def srt(timeline: Timeline, overlays: bool = False) -> Iterator[str]:
    for number, sign in enumerate(_cues(timeline, overlays), 1):
        # SRT has no escapes, so an invisible word joiner breaks up whatever a player would take for markup.
        lines = (re.sub(r"([<{\\]|--(?=>))", "\\1\u2060", printable(line)) for line in sign.text.split("\n"))
        yield "\n".join([str(number), _timing(sign).replace(".", ","), *lines, "\n"])


def vtt(timeline: Timeline, overlays: bool = False) -> Iterator[str]:
    yield "WEBVTT\n\n"
    for sign in _cues(timeline, overlays):
        yield "\n".join([_timing(sign), *(html.escape(printable(line), False) for line in sign.text.split("\n")), "\n"])


def _cues(timeline: Timeline, overlays: bool) -> list[Sign]:
    return sorted((sign for sign in timeline.signs if overlays or not sign.overlay), key=lambda sign: sign.start)


def _timing(sign: Sign) -> str:
    def stamp(seconds: float) -> str:
        minutes, milliseconds = divmod(round(seconds * 1000), 60_000)
        return f"{minutes // 60:02}:{minutes % 60:02}:{milliseconds / 1000:06.3f}"

    return f"{stamp(sign.start)} --> {stamp(max(sign.end, sign.start + SHORTEST_CUE))}"
