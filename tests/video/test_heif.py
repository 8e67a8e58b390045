"""The photos in heic/ were written by libheif: four coloured quarters, 150×100, with the EXIF orientation named."""

import struct
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageOps

from readreel.errors import VideoError
from readreel.video.video import Video

PHOTOS = Path(__file__).with_name("heic")


@pytest.mark.parametrize("name", ["tiles_1", "tiles_2", "tiles_5", "tiles_6", "whole_6"])
def test_a_heic_photo_is_whole_and_upright(name):
    quarters = np.array([[(255, 0, 0), (0, 255, 0)], [(0, 0, 255), (255, 255, 255)]], np.uint8)
    stored = Image.fromarray(quarters).resize((150, 100), Image.Resampling.NEAREST)
    stored.getexif()[274] = int(name[-1])
    shown = np.asarray(ImageOps.exif_transpose(stored))
    photo = Video(PHOTOS / f"{name}.heic")
    [frame] = photo.frames()
    assert (photo.is_photo, photo.warnings, frame.pixels.shape) == (True, [], shown.shape)
    assert np.abs(frame.pixels.astype(int) - shown).mean() < 6


@pytest.mark.parametrize(
    ("size", "kept", "complaint"),
    [((150, 100), -200, "damaged"), ((900, 100), None, "damaged"), ((30_000, 30_000), None, "megapixels")],
)
def test_tiles_that_do_not_make_a_photo_are_refused(tmp_path, size, kept, complaint):
    whole = (PHOTOS / "tiles_6.heic").read_bytes()
    (tmp_path / "bad.heic").write_bytes(whole.replace(struct.pack(">II", 150, 100), struct.pack(">II", *size))[:kept])
    with pytest.raises(VideoError, match=complaint):
        Video(tmp_path / "bad.heic")
