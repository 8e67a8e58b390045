"""A point on the Earth."""

import math
from typing import Literal, NamedTuple, Self

Origin = Literal["exif", "gpx", "stamp"]
EARTH_RADIUS = 6_371_000  # metres


class Position(NamedTuple):
    """Where the camera was, in WGS 84 degrees, and what says so."""

    latitude: float
    longitude: float
    source: Origin

    @classmethod
    def checked(cls, latitude: float, longitude: float, source: Origin) -> Self | None:
        """None if it is impossible, or is the zeros that a receiver gives before it has found its satellites."""
        is_fix = abs(latitude) <= 90 and abs(longitude) <= 180 and bool(latitude or longitude)
        return cls(round(latitude, 6), round(longitude, 6), source) if is_fix else None

    def metres_to(self, other: Self) -> float:
        north, other_north, east = map(math.radians, (self.latitude, other.latitude, other.longitude - self.longitude))
        haversine = math.sin((other_north - north) / 2) ** 2
        haversine += math.cos(north) * math.cos(other_north) * math.sin(east / 2) ** 2
        return 2 * EARTH_RADIUS * math.asin(min(1.0, math.sqrt(haversine)))

    def towards(self, other: Self, share: float) -> Self:
        """The short way round, which may cross the date line."""
        east = self.longitude + share * math.remainder(other.longitude - self.longitude, 360)
        north = self.latitude + share * (other.latitude - self.latitude)
        return self._replace(latitude=round(north, 6), longitude=round(math.remainder(east, 360), 6))
