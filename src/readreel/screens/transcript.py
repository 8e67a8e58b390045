"""A video's slides and screens as text."""

from collections.abc import Iterator
from typing import NamedTuple

from readreel import progress
from readreel.records import Frame
from readreel.screens.fades import without_fades
from readreel.screens.layout import laid_out
from readreel.screens.pieces import detected, read_pieces
from readreel.screens.sections import Section, sections_of
from readreel.screens.watching import screens
from readreel.spotting import TextSpotter
from readreel.video import Video


class Transcript(NamedTuple):
    sections: list[Section]
    warnings: list[str]

    def to_markdown(self) -> str:
        return "\n\n".join(section.to_markdown() for section in self.sections)


def transcribe(video: Video, spotter: TextSpotter, at: float | None = None) -> Transcript:
    """Of the whole video, or of the one frame on screen `at` a time."""
    if at is None and not video.is_photo:
        sections = sections_of(without_fades(screens(_reported(video), video.bounds, spotter)))
    else:
        frame = video.frame_at(video.span(at, None)[0])
        text = laid_out(read_pieces(spotter, frame, detected(spotter, frame)))
        sections = [Section(text, frame.time, frame.end, frame.time)] if text else []
    return Transcript(sections, video.warnings)


def _reported(video: Video) -> Iterator[Frame]:
    with progress.task(f"Reading {video.path.name}", video.duration) as report:
        for frame in video.frames():
            report(frame.time)
            yield frame
