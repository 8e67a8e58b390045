"""A moment of a video as a picture."""

from PIL import Image, ImageOps

from readreel.errors import UsageError
from readreel.geometry import Box
from readreel.video import Video

SMALLEST_SIDE = 448  # pixels: a model reads an enlarged crop better, and pays for its size


def look(video: Video, time: float, box: Box | None = None) -> Image.Image:
    """The frame on screen at `time`, or the part of it in `box`, enlarged if that is small."""
    if box and not (box := box.clipped(video.bounds)).area:
        raise UsageError(f"the box holds none of the picture, which is {video.width}×{video.height}: move it")
    picture = video.frame_at(video.span(time, None)[0]).picture(box)
    return ImageOps.contain(picture, (SMALLEST_SIDE,) * 2) if max(picture.size) < SMALLEST_SIDE else picture
