"""What a file says of itself: where a photo was taken, and when a recording began."""

import re
import struct
import warnings
from collections.abc import Mapping
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any, NamedTuple

from PIL import Image, UnidentifiedImageError
from PIL.ExifTags import GPS, IFD, Base

from readreel.queries.positions.position import Position
from readreel.video import Video
from readreel.video.container import open_video

_DAMAGE = (OSError, SyntaxError, LookupError, TypeError, ValueError, ZeroDivisionError, struct.error)


class Metadata(NamedTuple):
    """`began` has a time zone only if the file can be trusted about it."""

    position: Position | None = None
    began: datetime | None = None


def metadata_of(video: Video) -> Metadata:
    if not video.is_photo:
        return Metadata(began=_recording_began(video))
    with suppress(*_DAMAGE), warnings.catch_warnings(action="ignore"):  # Pillow warns of every odd tag
        gps, details = _exif(video.path)
        return Metadata(_position(gps), _taken(details))
    return Metadata()


def _exif(path: Path) -> list[dict[int, Any]]:
    def parts(exif: Image.Exif) -> list[dict[int, Any]]:
        return [exif.get_ifd(part) for part in (IFD.GPSInfo, IFD.Exif)]

    with suppress(UnidentifiedImageError), Image.open(path) as image:
        return parts(image.getexif())
    # Pillow does not open HEIC, which holds the same block as a JPEG.
    exif, data = Image.Exif(), path.read_bytes()
    if block := re.search(rb"Exif\0\0(?:II\*\0|MM\0\*)", data):
        exif.load(data[block.start() :])
    return parts(exif)


def _position(gps: Mapping[int, Any]) -> Position | None:
    """Without its hemispheres, a position could be any of four."""

    def angle(value: GPS, side: GPS, signs: Mapping[str, int]) -> float:
        parts = gps[value] if isinstance(gps[value], tuple) else (gps[value],)
        return signs[gps[side].strip("\0 ").upper()] * sum(abs(float(part)) / 60**n for n, part in enumerate(parts))

    with suppress(*_DAMAGE):
        latitude = angle(GPS.GPSLatitude, GPS.GPSLatitudeRef, {"N": 1, "S": -1})
        longitude = angle(GPS.GPSLongitude, GPS.GPSLongitudeRef, {"E": 1, "W": -1})
        if gps.get(GPS.GPSStatus) != "V":  # void: the last fix, from somewhere else
            return Position.checked(latitude, longitude, "exif")
    return None


def _taken(details: Mapping[int, Any]) -> datetime | None:
    clock, zone = (str(details.get(tag, "")).strip("\0 :") for tag in (Base.DateTimeOriginal, Base.OffsetTimeOriginal))
    return _moment(clock.replace(":", "-", 2) + zone)


def _recording_began(video: Video) -> datetime | None:
    container, _ = open_video(video.path)
    with container:
        tags = dict(container.metadata)
    if apple := _moment(tags.get("com.apple.quicktime.creationdate", "")):
        return apple
    if not (created := _moment(tags.get("creation_time", ""))):
        return None
    if "com.android.version" in tags:  # which writes it in UTC, when the recording ends
        return created.replace(tzinfo=UTC) - timedelta(seconds=video.duration)
    return created.replace(tzinfo=None)  # it is marked as UTC, but dashcams and action cameras write their local time


def _moment(text: str) -> datetime | None:
    with suppress(ValueError):
        if (moment := datetime.fromisoformat(text)).year > 1970:  # a clock that was never set
            return moment
    return None
