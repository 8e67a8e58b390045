"""Small videos drawn for tests."""

from typing import NamedTuple

import av
import numpy as np
from PIL import Image, ImageDraw

from readreel.synthetic.boards import font
from readreel.video.encoder import write_video

FPS = 10


class Caption(NamedTuple):
    text: str
    start: float = 0
    end: float = 1e9
    x: float = 60
    y: float = 60
    size: int = 30


def draw(captions, time=0.0, size=(480, 270), ground=(20, 70, 110)):
    image = Image.new("RGB", size, ground) if isinstance(ground, tuple) else Image.fromarray(ground)
    for caption in captions:
        if caption.start <= time < caption.end:
            face = font("DejaVuSans-Bold", caption.size)
            ImageDraw.Draw(image).text((caption.x, caption.y), caption.text, "white", face)
    return image


def caption_video(path, captions, seconds=4, size=(480, 270), panning=False):
    """With `panning`, the captions stay put over a moving landscape."""
    hills = np.random.default_rng(0).integers(0, 130, (size[1] // 30, 200, 3), np.uint8)
    landscape = np.asarray(Image.fromarray(hills).resize((6000, size[1]), Image.Resampling.BICUBIC))

    def frame(n):
        ground = landscape[:, 8 * n : 8 * n + size[0]] if panning else (20, 70, 110)
        return np.asarray(draw(captions, n / FPS, size, ground))

    write_video(path, map(frame, range(round(seconds * FPS))), FPS)
    return path


def counting_video(path, frames=40, codec="libx264", form=None, first_pts=0, size=(64, 48), **options):
    """Frame n is all of brightness 6n, so that a test can tell which frame it was given."""
    with av.open(f"file:{path}", "w", form, options.pop("container", {})) as container:
        defaults = {"g": "10", "bf": "2", "sc_threshold": "0"} if codec == "libx264" else {}
        stream = container.add_stream(codec, FPS, defaults | options)
        stream.width, stream.height, stream.pix_fmt = *size, "yuv420p"
        for number in range(frames):
            noise = np.random.default_rng(number).integers(-2, 3, (size[1], size[0], 1))
            frame = av.VideoFrame.from_ndarray((noise + np.full(3, 6 * number + 8)).astype(np.uint8), "rgb24")
            frame.pts = first_pts + number
            container.mux(stream.encode(frame))
        container.mux(stream.encode(None))
    return path


def frame_number(frame):
    return round((frame.pixels.mean() - 8) / 6)


class Drawn:
    def __init__(self, picture):
        self._rgb, self._grey = np.asarray(picture), np.asarray(picture.convert("L"))

    def rgb(self):
        return self._rgb

    def grey(self):
        return self._grey
