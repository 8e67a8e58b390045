"""Burned-in subtitles."""

from typing import NamedTuple

from readreel.timeline import Reading, Timeline


class Subtitles(NamedTuple):
    cues: list[Reading]
    warnings: list[str]


def subtitles_of(timeline: Timeline) -> Subtitles:
    raise NotImplementedError
