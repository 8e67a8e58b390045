"""A video's slides and screens as text."""

from dataclasses import replace
from typing import NamedTuple

from readreel.index.clip import Clip
from readreel.screen import Screen


class Transcript(NamedTuple):
    sections: list[Screen]
    warnings: list[str]


def transcribe(clip: Clip, at: float | None = None) -> Transcript:
    """The timeline's screens, or a close reading of the one frame that shows `at` a time."""
    if at is None:
        # Another system's OCR has no screens.
        timeline = (Clip(clip.video, replace(clip.index, supplied=None)) if clip.index.supplied else clip).scan()
        return Transcript(list(timeline.screens), list(timeline.warnings))
    from readreel.scan.assembly import OTHER_SCRIPT
    from readreel.scan.screens.layout import screen_of
    from readreel.scan.screens.pieces import detected, read_pieces

    frame = clip.video.frame_at(clip.video.span(at, None)[0])
    lines = detected(clip.spotter, frame)
    readings = clip.spotter.read(frame.pixels, [line.quad for line in lines])
    pieces = read_pieces(clip.spotter, frame, lines, read=list(zip(lines, readings, strict=True)))
    warnings = [*clip.video.warnings, *[OTHER_SCRIPT] * any(reading.foreign for reading in readings)]
    return Transcript([screen_of(pieces, frame.time, frame.end, frame.time)] if pieces else [], warnings)
