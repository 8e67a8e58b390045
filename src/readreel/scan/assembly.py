"""A scan's fragments to the tracks and signs of a timeline."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from readreel.geometry import Box
from readreel.scan.fragments import mend
from readreel.scan.overlays import mark_overlays
from readreel.scan.signs import group_signs
from readreel.timeline import Timeline, Track
from readreel.words import has_ideographs, squeezed

GLIMPSE = 0.45
STROKE = "一"  # the Chinese 1, as which any bar is read, however surely
LIKELY_STROKE = 0.8  # a real one shares its confidence with the dashes: less takes a dash for it
OTHER_SCRIPT = "some text is in a script that the recogniser cannot spell: name it, as with --recogniser cyrillic"


def assembled(empty: Timeline, fragments: Iterable[Track], length: float) -> Timeline:
    """`empty` describes the video, and `length` is how many seconds of it were scanned."""
    return sorted_out(empty, mend(fragments), length)


def sorted_out(empty: Timeline, lines: Iterable[Track], length: float) -> Timeline:
    """The lines as they are, parted into the sure and the unclear, with their overlays and signs."""
    mended = sorted(lines, key=lambda t: (t.start, t.box.y1, t.box.x1))
    sure = [track for track in mended if _is_read(track, not length)]
    read_ids = {id(track) for track in (*sure, *_strokes_in_captions(mended, sure))}
    read = [track for track in mended if id(track) in read_ids]
    tracks = mark_overlays(
        [replace(track, id=number) for number, track in enumerate(read, 1)],
        Box(0, 0, empty.width, empty.height),
        length,
    )
    signs = tuple(group_signs(tracks))
    in_overlay = {number for sign in signs if sign.overlay for number in sign.tracks}
    tracks = [replace(track, overlay=track.id in in_overlay) for track in tracks]
    unclear = tuple(
        replace(track, overlay=False) for track in mended if id(track) not in read_ids and _may_be_text(track)
    )
    warnings = (*empty.warnings, *[OTHER_SCRIPT] * any(map(_is_surely_foreign, unclear)))
    return replace(
        empty, tracks=tuple(tracks), signs=signs, unclear=tuple(t for t in unclear if t.text), warnings=warnings
    )


def _is_read(track: Track, one_frame: bool) -> bool:
    """The less there is to go on (few frames, few letters, few pixels), the surer the reading must be."""
    letters, height = len(squeezed(track.text)), min(track.box.width, track.box.height)
    lasted = track.sightings > 1 or track.end - track.start > GLIMPSE or one_frame
    if track.foreign or track.text == STROKE:
        return False
    if letters <= 1:
        return letters == 1 and track.confidence >= 0.98 and (track.sightings > 1 or (lasted and height >= 32))
    if letters <= 2 and not lasted and not track.text.isdigit() and track.text.isascii():
        return False
    return track.confidence >= 0.85 + 0.04 * (
        (letters <= 3) + (track.sightings < 2) + (height < 32) * (track.sightings < 5)
    ) + 0.02 * (height < 14)


def _strokes_in_captions(tracks: Sequence[Track], sure: Sequence[Track]) -> Iterator[Track]:
    """A lone stroke is a character only if it stays where surely read Chinese or Japanese does at another time."""
    places = [track.box for track in sure if track.stays_put and has_ideographs(track.text)]
    for track in tracks:
        stays = track.text == STROKE and track.stays_put and track.end - track.start > GLIMPSE
        if stays and track.confidence > LIKELY_STROKE and any(map(track.box.overlaps, places)):
            yield track


def _may_be_text(track: Track) -> bool:
    if len(squeezed(track.text)) == 1:
        may_stand_alone = track.text.isdigit() or track.text == STROKE
        return track.confidence >= 0.9 and may_stand_alone and track.end - track.start > GLIMPSE
    return track.foreign or (track.confidence >= 0.5 and bool(squeezed(track.text)))


def _is_surely_foreign(track: Track) -> bool:
    """A glimpse may be a pattern on a wall."""
    return track.foreign and (track.sightings > 1 or track.end - track.start > GLIMPSE or len(track.text) > 8)
