"""Where the camera was at each moment of one clip. What is in doubt is left out, with a warning."""

from datetime import UTC, datetime, timedelta
from functools import cached_property

from readreel.errors import ReadreelError
from readreel.index.clip import Clip
from readreel.queries.positions.clocks import clock_error, face_value, fitting_zones, format_moment, format_offset
from readreel.queries.positions.gpx import Route
from readreel.queries.positions.logbook import Logbook
from readreel.queries.positions.metadata import Metadata, metadata_of
from readreel.queries.positions.overlay import stamp_at
from readreel.queries.positions.position import Position

SAME_LENGTH = 2.0  # seconds by which a track that was recorded with the video may differ from it
DISAGREE = 200.0  # metres
DAY = 86_400


class _Unplaced(Exception):
    """The video cannot be laid on the track."""


class Navigator:
    def __init__(self, clip: Clip, logbook: Logbook) -> None:
        self._clip, self._logbook = clip, logbook
        self.warnings: list[str] = []

    def at(self, time: float) -> Position | None:
        """A track is more exact than a stamp, but only one that the user named is believed against it."""
        if self._clip.video.is_photo and self._metadata.position:
            return self._metadata.position
        stamp, stamped = stamp_at(self._clip, time), None
        if stamp and stamp.latitude is not None and stamp.longitude is not None:
            stamped = Position(stamp.latitude, stamp.longitude, "stamp")
        tracked = self._tracked(time)
        if tracked and stamped and tracked.metres_to(stamped) > DISAGREE:
            used = "track" if self._logbook.route else "stamp"
            self._warn(f"the GPX track and the stamp are over {DISAGREE:.0f} m apart, and the {used} is used")
            return tracked if self._logbook.route else stamped
        return tracked or stamped

    @cached_property
    def _metadata(self) -> Metadata:
        return metadata_of(self._clip.video)

    @cached_property
    def _route(self) -> tuple[Route | None, bool]:
        try:
            route, is_own = self._logbook.route_for(self._clip.video.path)
        except ReadreelError as error:  # nobody asked for this file, so it does not stop the list
            self._warn(str(error))
            return None, False
        if route and route.is_cut_off:
            self._warn(f"{route.path} is damaged or cut off, and was read up to {format_moment(route.times[-1])} UTC")
        if not route and (self._logbook.offset is not None or self._logbook.start is not None):
            self._warn("there is no GPX track beside it: name one with --gpx")
        return route, is_own

    def _tracked(self, time: float) -> Position | None:
        route, is_own = self._route
        if not route:
            return None
        try:
            moment = self._moment(route, is_own, time)
        except _Unplaced as reason:
            self._warn(f"{route.path.name} gives no positions, since {reason}")
            return None
        if not (position := route.at(moment)):
            self._warn(f"some rows fall in a gap in {route.path.name}, or outside it ({_span(route)})")
        return position

    def _moment(self, route: Route, is_own: bool, time: float) -> float:
        """On the track's clock, by the surest evidence that there is."""
        start, offset, began = self._logbook.start, self._logbook.offset, self._metadata.began
        duration = self._clip.video.duration
        if start is not None:
            return time + (start.timestamp() if isinstance(start, datetime) else route.times[0] + start)
        if offset is None:
            if began and began.tzinfo:
                return began.timestamp() + time
            if is_own and duration and abs(route.times[-1] - route.times[0] - duration) <= SAME_LENGTH:
                return route.times[0] + time
        stamped = self._stamped(route, time)
        if offset is not None and not stamped and began and began.tzinfo:
            return began.timestamp() + time - clock_error(offset, began)
        if not (clocks := stamped or ([face_value(began) + time] if began else [])):
            raise _Unplaced("the file does not say when it was filmed: give --gpx-start")
        if offset is not None:
            return min(
                (clock - offset for clock in clocks), key=lambda at: max(route.times[0] - at, at - route.times[-1])
            )
        fits = [(at, zone) for at in clocks for zone in fitting_zones(route, at - time, at - time + duration)]
        if not fits:
            raise _Unplaced(f"the camera's clock is outside it ({_span(route)}): give --clock-offset or --gpx-start")
        # Some zone would put a video from an hour after the ride on it too. But a file's own time should be UTC.
        should_be_utc = not stamped and not self._clip.video.is_photo
        if len(fits) > 1 or not (is_own or (should_be_utc and not fits[0][1])):
            zones = " or ".join(dict.fromkeys(format_offset(zone) for _, zone in fits))
            raise _Unplaced(f"the camera's time zone is unknown: give --clock-offset, which may be {zones}")
        [(clock, zone)] = fits
        self._warn(f"the camera's clock is taken as UTC{format_offset(zone)}: if it was off, give --clock-offset")
        return clock - zone

    def _stamped(self, route: Route, time: float) -> list[float]:
        """What the burned-in clock says: once, or for each of the track's days if the date is in doubt."""
        is_shown = False
        for near in (time, max(0.0, time - 1), time + 1):
            if not (stamp := stamp_at(self._clip, near)):
                continue
            is_dated = bool(stamp.date) or any(note.startswith("the date") for note in stamp.notes)
            is_shown |= is_dated and any(note.startswith("the time") for note in stamp.notes)
            if stamp.clock and is_dated:
                first = datetime.fromtimestamp(route.times[0] - DAY, UTC).date()
                count = int((route.times[-1] - route.times[0]) // DAY) + 4
                days = [stamp.date] if stamp.date else (first + timedelta(n) for n in range(count))
                # A clock shows each second for all of it, so its middle is the best guess.
                return [face_value(datetime.combine(day, stamp.clock)) + 0.5 + time - near for day in days]
        if is_shown:  # the file's own time may be in another zone than the offset is meant for
            raise _Unplaced("the stamp's clock cannot be read at some rows: give --gpx-start")
        return []

    def _warn(self, warning: str) -> None:
        if warning not in self.warnings:
            self.warnings.append(warning)


def _span(route: Route) -> str:
    return f"{format_moment(route.times[0])} to {format_moment(route.times[-1])} UTC"
