"""Damage to a JPEG, a GIF or an animated PNG, which FFmpeg decodes as far as it can without a word."""

import mmap
import re
import struct
from pathlib import Path

import av
from PIL import Image, ImageSequence

from readreel.video.container import open_video

_SEGMENT = re.compile(rb"\xff[\xc0-\xcf\xd9-\xfe]")  # any marker but those inside the coded picture
_JPEG_END = b"\xff\xd9"
_ENDINGS = {"gif": b"\x00;", "apng": b"IEND\xaeB`\x82"}


def is_broken(path: Path, codec: str, is_photo: bool) -> bool:
    """Data after the picture, such as a motion photo's video, is no damage."""
    is_jpeg = is_photo and codec == "mjpeg"
    if not is_jpeg and codec not in _ENDINGS:
        return False
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
        if is_jpeg:
            return not (_reaches_its_end(data) and _decodes_cleanly(path))
        return data[-len(_ENDINGS[codec]) :] != _ENDINGS[codec] and not _has_every_frame(path)


def _reaches_its_end(jpeg: mmap.mmap) -> bool:
    """Segments are stepped over, since a thumbnail inside one has an end marker of its own."""
    at = 0
    while (marker := _SEGMENT.search(jpeg, at)) and marker[0] != _JPEG_END:
        at = marker.end() + int.from_bytes(jpeg[marker.end() : marker.end() + 2])
    return marker is not None


def _decodes_cleanly(path: Path) -> bool:
    container, stream = open_video(path)
    with container:
        stream.codec_context.options = {"err_detect": "explode"}
        try:
            return next(container.decode(stream), None) is not None
        except av.FFmpegError:
            return False


def _has_every_frame(path: Path) -> bool:
    try:
        with Image.open(path) as image:
            for frame in ImageSequence.Iterator(image):
                frame.load()
    except (OSError, SyntaxError, IndexError, ValueError, struct.error):  # Pillow's parsers raise all of these
        return False
    return True
