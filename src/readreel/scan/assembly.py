"""A scan's fragments to the tracks and signs of a timeline."""

from collections.abc import Iterable
from dataclasses import replace

from readreel.geometry import Box
from readreel.scan.fragments import mend
from readreel.scan.overlays import mark_overlays
from readreel.scan.signs import group_signs
from readreel.timeline import Timeline, Track
from readreel.words import squeezed

GLIMPSE = 0.45
OTHER_SCRIPT = "some text is in a script that the recogniser cannot spell: name it, as with --recogniser cyrillic"


def assembled(empty: Timeline, fragments: Iterable[Track], length: float) -> Timeline:
    """`empty` describes the video, and `length` is how many seconds of it were scanned."""
    mended = sorted(mend(fragments), key=lambda t: (t.start, t.box.y1, t.box.x1))
    read = [track for track in mended if _is_read(track, not length)]
    tracks = mark_overlays(
        [replace(track, id=number) for number, track in enumerate(read, 1)],
        Box(0, 0, empty.width, empty.height),
        length,
    )
    signs = tuple(group_signs(tracks))
    in_overlay = {number for sign in signs if sign.overlay for number in sign.tracks}
    tracks = [replace(track, overlay=track.id in in_overlay) for track in tracks]
    unclear = tuple(
        replace(track, overlay=False) for track in mended if not _is_read(track, not length) and _may_be_text(track)
    )
    warnings = (*empty.warnings, *[OTHER_SCRIPT] * any(map(_is_surely_foreign, unclear)))
    return replace(
        empty, tracks=tuple(tracks), signs=signs, unclear=tuple(t for t in unclear if t.text), warnings=warnings
    )


def _is_read(track: Track, one_frame: bool) -> bool:
    """The less there is to go on (few frames, few letters, few pixels), the surer the reading must be."""
    letters, height = len(squeezed(track.text)), min(track.box.width, track.box.height)
    lasted = track.sightings > 1 or track.end - track.start > GLIMPSE or one_frame
    if track.foreign:
        return False
    if letters <= 1:
        return letters == 1 and track.confidence >= 0.98 and (track.sightings > 1 or (lasted and height >= 32))
    if letters <= 2 and not lasted and not track.text.isdigit() and track.text.isascii():
        return False
    return track.confidence >= 0.85 + 0.04 * (
        (letters <= 3) + (track.sightings < 2) + (height < 32) * (track.sightings < 5)
    ) + 0.02 * (height < 14)


def _may_be_text(track: Track) -> bool:
    if len(squeezed(track.text)) == 1:
        return track.confidence >= 0.9 and track.text.isdigit() and track.end - track.start > GLIMPSE
    return track.foreign or (track.confidence >= 0.5 and bool(squeezed(track.text)))


def _is_surely_foreign(track: Track) -> bool:
    """A glimpse may be a pattern on a wall."""
    return track.foreign and (track.sightings > 1 or track.end - track.start > GLIMPSE or len(track.text) > 8)
