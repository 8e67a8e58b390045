"""A video's slides and screens as text."""

from typing import NamedTuple

from readreel import progress
from readreel.frame import reported
from readreel.index.clip import Clip
from readreel.scan.screens.drafts import screens_of
from readreel.scan.screens.fades import without_fades
from readreel.scan.screens.layout import laid_out
from readreel.scan.screens.pieces import detected, read_pieces
from readreel.scan.screens.snapshots import snapshots
from readreel.screen import Screen


class Transcript(NamedTuple):
    sections: list[Screen]
    warnings: list[str]


def transcribe(clip: Clip, at: float | None = None) -> Transcript:
    """Of the whole video, or of the one frame on screen `at` a time."""
    video, spotter = clip.video, clip.spotter
    if at is None and not video.is_photo:
        with progress.task(f"Reading {video.path.name}", video.duration) as report:
            sections = screens_of(without_fades(snapshots(reported(video.frames(), report), video.bounds, spotter)))
    else:
        frame = video.frame_at(video.span(at, None)[0])
        text = laid_out(read_pieces(spotter, frame, detected(spotter, frame)))
        sections = [Screen(text, frame.time, frame.end, frame.time)] if text else []
    return Transcript(sections, video.warnings)
