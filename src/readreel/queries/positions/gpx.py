"""A GPX file's timed points."""

import gzip
import re
import zlib
from bisect import bisect_left
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from xml.etree import ElementTree

from readreel.errors import DataError, first_line
from readreel.queries.positions.position import Position

LONGEST_GAP = 30.0  # seconds between points: over a longer one, a straight line may be far from the road
LONGEST_STOP = 600.0  # seconds for which a logger that paused is believed to have stood still
STANDING = 25.0  # metres
REACH = 1.5  # seconds beyond a point for which it still holds
YEARS = range(1970, 2200)
CLOCK_SET = datetime(1981, 1, 1, tzinfo=UTC).timestamp()  # until its first fix, a logger counts from 1970 or 1980


@dataclass(frozen=True)
class Route:
    """`times` are POSIX seconds, and rise."""

    path: Path
    times: tuple[float, ...]
    points: tuple[Position, ...]
    is_cut_off: bool = False

    def at(self, time: float) -> Position | None:
        """None outside the track, and in a gap."""
        later = bisect_left(self.times, time)
        if 0 < later < len(self.times):
            (start, end), (here, there) = self.times[later - 1 : later + 1], self.points[later - 1 : later + 1]
            if end - start <= (LONGEST_STOP if here.metres_to(there) <= STANDING else LONGEST_GAP):
                return here.towards(there, (time - start) / (end - start))
        near = (at for at in (later - 1, later) if 0 <= at < len(self.times) and abs(self.times[at] - time) <= REACH)
        return next((self.points[at] for at in near), None)


def read_gpx(path: Path) -> Route:
    """Any version, gzipped or not. A logger whose battery died leaves no closing tags, so what came before counts."""
    try:
        data = path.read_bytes()
        data = gzip.decompress(data) if data.startswith(b"\x1f\x8b") else data
    except (OSError, EOFError, zlib.error) as error:
        cause = getattr(error, "strerror", None) or first_line(error)
        raise DataError(f"cannot read {path} ({cause}): name a GPX file") from error
    fixes, fault = _fixes(data)
    if fault and len((mended := _fixes(_mended(data)))[0]) >= len(fixes):
        fixes, fault = mended
    if not fixes and fault:
        raise DataError(f"{path} is not a GPX file ({fault}): export the track as GPX")
    if not fixes:
        raise DataError(f"{path} has no track points with times: export the recorded track as GPX, not a planned route")
    # A track that is counted from 1970 throughout can still be placed with a start.
    times = sorted(time for time in fixes if time >= CLOCK_SET) or sorted(fixes)
    return Route(path, tuple(times), tuple(map(fixes.__getitem__, times)), bool(fault))


def _fixes(data: bytes) -> tuple[dict[float, Position], str]:
    """And the fault that ended the reading, if one did."""
    fixes = dict[float, Position]()
    try:
        for point in _track_points(data):
            with suppress(TypeError, ValueError, OverflowError):  # one bad point does not spoil a track
                fixes.update(_fix(point))
    except (ElementTree.ParseError, LookupError, ValueError) as error:  # the last two are for an unknown encoding
        return fixes, first_line(error)
    return fixes, ""


def _mended(data: bytes) -> bytes:
    """Apps that paste their XML together leave an `&` bare, or a prefix undeclared."""
    data = re.sub(rb"&(?!(?:amp|lt|gt|quot|apos|#\d+|#x[\da-fA-F]+);)", b"&amp;", data)
    data = re.sub(rb"(</?)[\w.-]+:", rb"\1", data)
    return re.sub(rb"(\s(?!xmlns:)[\w.-]+):(?=[\w.-]+\s*=)", rb"\1_", data)


def _track_points(data: bytes) -> Iterator[ElementTree.Element]:
    parser: ElementTree.XMLPullParser[ElementTree.Element] = ElementTree.XMLPullParser()
    parser.feed(data.lstrip())  # some apps put a blank line before the declaration
    for *_, element in parser.read_events():
        if isinstance(element, ElementTree.Element) and element.tag.rpartition("}")[2] == "trkpt":
            yield element
    parser.close()


def _fix(point: ElementTree.Element) -> dict[float, Position]:
    time = datetime.fromisoformat(point.findtext("{*}time", "").strip())
    latitude, longitude = (float(point.get(name, "").replace(",", ".")) for name in ("lat", "lon"))
    position = Position.checked(latitude, longitude, "gpx")
    if position is None or point.findtext("{*}fix") == "none" or time.year not in YEARS:
        return {}
    return {time.replace(tzinfo=time.tzinfo or UTC).timestamp(): position}
