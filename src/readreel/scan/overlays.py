"""Telling watermarks and dashcam stamps from the text that a video is about."""

from collections.abc import Sequence
from dataclasses import replace

from readreel.geometry import Box
from readreel.numerals import CLOCK
from readreel.timeline import Track
from readreel.words import words

BORDER = 0.15  # of the picture, where stamps and watermarks sit
LONG_STAY = 30.0
CENTRED = 0.05  # of the picture's width
CAPTION_WORDS = 4  # a centred line this long is a caption, however long it lasts


def mark_overlays(tracks: Sequence[Track], bounds: Box, duration: float) -> list[Track]:
    """An overlay keeps its place for long while the scenery moves behind it, or ticks at the border.

    A slide's text has no moving scenery and a subtitle does not last, so neither is one. On the way in, `overlay`
    says whether the scenery moved.
    """
    middle = bounds.padded(-BORDER * bounds.width, -BORDER * bounds.height)

    def at_border(track: Track) -> bool:
        return track.box.share_inside(middle) < 0.5

    def is_watermark(track: Track) -> bool:
        centred = abs(track.box.centre[0] - bounds.centre[0]) < CENTRED * bounds.width
        is_caption = centred and len(words(track.text)) >= CAPTION_WORDS
        return track.overlay and not is_caption and track.end - track.start >= (long if at_border(track) else LONG_STAY)

    long = min(0.8 * duration, LONG_STAY)
    fixed = [track for track in tracks if track.stays_put or track.changes]
    marked = {track.id for track in fixed if is_watermark(track)}
    # A dashcam prints its speed and position in the row of its clock, and they change at their own pace.
    for clocks in _rows([track for track in fixed if at_border(track) and (track.changes or CLOCK.search(track.text))]):
        runs = len({reading.text for clock in clocks for reading in clock.readings}) > 2
        if runs and sum(clock.end - clock.start for clock in clocks) >= long and not all(map(_is_sentence, clocks)):
            start, end = clocks[0].start, max(clock.end for clock in clocks)
            marked |= {t.id for t in fixed if _level(t, clocks[0]) and t.start < end and start < t.end}
    return [replace(track, overlay=track.id in marked) for track in tracks]


def _is_sentence(track: Track) -> bool:
    """As a caption that names a time or a number is."""
    return sum(map(str.isalpha, track.text)) > 3 * sum(map(str.isdigit, track.text))


def _rows(tracks: Sequence[Track]) -> list[list[Track]]:
    rows: list[list[Track]] = []
    for track in tracks:
        if (row := next((row for row in rows if _level(track, row[0])), None)) is None:
            rows.append(row := [])
        row.append(track)
    return rows


def _level(one: Track, other: Track) -> bool:
    return abs(one.box.centre[1] - other.box.centre[1]) < 0.3 * other.box.height
