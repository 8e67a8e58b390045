"""Telling watermarks and dashcam stamps from the text that a video is about."""

from collections.abc import Sequence
from dataclasses import replace

from readreel.geometry import Box
from readreel.timeline import Track

BORDER = 0.15  # of the picture, where stamps and watermarks sit
LONG_STAY = 30.0


def mark_overlays(tracks: Sequence[Track], bounds: Box, duration: float) -> list[Track]:
    """An overlay keeps its place for long while the scenery moves behind it, or ticks at the border.

    A slide's text has no moving scenery and a subtitle does not last, so neither is one. On the way in, `overlay`
    says whether the scenery moved.
    """
    middle = bounds.padded(-BORDER * bounds.width, -BORDER * bounds.height)

    def at_border(track: Track) -> bool:
        return track.box.share_inside(middle) < 0.5

    def lasts(track: Track) -> bool:
        # A clock that is misread for a moment carries on as another track.
        pieces = [other for other in ticking if _level(track, other)] if track.changes and at_border(track) else [track]
        stay = sum(piece.end - piece.start for piece in pieces)
        return stay >= (min(0.8 * duration, LONG_STAY) if at_border(track) else LONG_STAY)

    fixed = [track for track in tracks if track.stays_put or track.changes]
    ticking = [track for track in fixed if track.changes and at_border(track)]
    stamps = [track for track in fixed if lasts(track) and (track.overlay or (track.changes and at_border(track)))]
    clocks = [track for track in stamps if track.changes and at_border(track)]
    # A dashcam prints its speed and position in the row of its clock, and they change at their own pace.
    fields = [track for track in fixed if any(_in_row_of(track, clock) for clock in clocks)]
    marked = {track.id for track in (*stamps, *fields)}
    return [replace(track, overlay=track.id in marked) for track in tracks]


def _in_row_of(track: Track, clock: Track) -> bool:
    return _level(track, clock) and track.start < clock.end and clock.start < track.end


def _level(one: Track, other: Track) -> bool:
    return abs(one.box.centre[1] - other.box.centre[1]) < 0.3 * other.box.height
