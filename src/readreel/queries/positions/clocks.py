"""A camera's clock, set against a track's."""

import math
import re
from datetime import UTC, datetime, timedelta

from readreel.errors import UsageError
from readreel.queries.positions.gpx import Route
from readreel.timecodes import parse_time

HOUR = 3600
_ZONES = (*range(-12, 15), -9.5, -3.5, -2.5, 3.5, 4.5, 5.5, 5.75, 6.5, 9.5, 10.5, 12.75, 13.75)  # hours
BEHIND_SUN, AHEAD_OF_SUN = 1.5, 3.5  # hours by which a place's clocks may differ from its solar time
_OFFSET = re.compile(r"(?:UTC|GMT)?([-+]?)(\d{1,5})(?::([0-5]\d)(?::([0-5]\d(?:\.\d+)?))?)?", re.IGNORECASE)


def parse_offset(offset: str | timedelta) -> float:
    """Seconds, from `+2`, `-05:00` or `+1:59:48`."""
    if isinstance(offset, timedelta):
        return offset.total_seconds()
    match = _OFFSET.fullmatch(str(offset).strip())
    if not match or (not match[3] and int(match[2]) > 14):  # that would be seconds, or +0200
        raise UsageError(f"{offset!r} is not a clock offset: give hours (+2), h:mm (-5:30) or h:mm:ss (+0:00:20)")
    seconds = sum(float(part or 0) * 60**power for power, part in zip((2, 1, 0), match.groups()[1:], strict=True))
    return float(-seconds if match[1] == "-" else seconds)


def parse_start(start: str | float | datetime) -> float | datetime:
    """Seconds into a track (below 0 if the video began first), or a moment with its time zone."""
    try:
        moment = start if isinstance(start, datetime) else datetime.fromisoformat(str(start))
    except ValueError:
        if isinstance(start, int | float):
            return math.copysign(parse_time(abs(start)), start)
        text = str(start).strip()
        return -parse_time(text[1:]) if text.startswith("-") else parse_time(text.removeprefix("+"))
    if moment.tzinfo is None:
        raise UsageError(f"{start} has no time zone: end it with Z for UTC, or with an offset such as +02:00")
    return moment


def clock_error(offset: float, moment: datetime) -> float:
    """What is left of an offset without its time zone, which a moment that has one has allowed for."""
    own = (moment.utcoffset() or timedelta()).total_seconds()
    if abs(offset - own) < HOUR:
        return offset - own
    return min((offset - zone * HOUR for zone in _ZONES), key=abs)


def face_value(clock: datetime) -> float:
    """POSIX seconds, as if the clock showed UTC."""
    return clock.replace(tzinfo=UTC).timestamp()


def fitting_zones(route: Route, start: float, end: float) -> list[float]:
    """Each offset, UTC's or one near the track, that puts some of a recording on it. Times are `face_value`s."""
    sun = route.points[0].longitude / 15
    zones = (zone for zone in _ZONES if not zone or -BEHIND_SUN <= math.remainder(zone - sun, 24) <= AHEAD_OF_SUN)
    return sorted(zone * HOUR for zone in zones if start - route.times[-1] <= zone * HOUR <= end - route.times[0])


def format_offset(seconds: float) -> str:
    hours, minutes = divmod(round(abs(seconds) / 60), 60)
    return f"{'-' if seconds < 0 else '+'}{hours}:{minutes:02}"


def format_moment(seconds: float) -> str:
    return f"{datetime(1970, 1, 1) + timedelta(seconds=round(seconds))}"
