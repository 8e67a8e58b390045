"""What is burned into one frame."""

from functools import partial

from readreel.index.clip import Clip
from readreel.queries.positions.dashcam import read_stamp, speed_in
from readreel.scan.stamp_text import LAPSE, overlay_text
from readreel.scan.stamps import Stamp
from readreel.timeline import Track

OVERLAY_VERSION = 2  # raise it whenever an overlay's reading would come out differently


def stamp_at(clip: Clip, time: float) -> Stamp | None:
    """The date and the position that are burned into that frame."""
    seen = (track.text for track in _overlays(clip) if track.start - LAPSE <= time <= track.end + LAPSE)
    return read_stamp(*read, seen) if (read := _read(clip, time)) else None


def speed_at(clip: Clip, time: float) -> float | None:
    """In km/h."""
    return speed_in(*read) if (read := _read(clip, time)) else None


def _overlays(clip: Clip) -> list[Track]:
    return clip.once("overlays", lambda: [track for track in clip.scan().tracks if track.overlay])


def _read(clip: Clip, time: float) -> tuple[str, str] | None:
    if not _overlays(clip):
        return None
    notes = clip.once("notes", lambda: clip.index.notes(clip.video.path))
    work = partial(overlay_text, clip.video, time, _overlays(clip), clip.spotter)
    read = clip.once(key := (OVERLAY_VERSION, time), partial(notes, key, work))
    return (read[0], read[1]) if read else None
