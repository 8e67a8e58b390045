"""A photo that is not whole gives a warning or an error, and one that is whole gives neither."""

import io

import numpy as np
import pytest
from fakes import FixedSpotter
from PIL import Image

from readreel.errors import VideoError
from readreel.reader import Reader
from readreel.video import Video

PICTURES = [Image.fromarray(noise) for noise in np.random.default_rng(0).integers(0, 255, (3, 96, 128, 3), np.uint8)]
ANIMATED = {"save_all": True, "append_images": PICTURES[1:], "duration": 100}


def encoded(kind, **options):
    PICTURES[0].save(file := io.BytesIO(), kind, **options)
    return file.getvalue()


THUMBNAIL = {"exif": b"Exif\0\0II*\0\x08\0\0\0\0\0\0\0\0\0" + encoded("jpeg", quality=5)}
READ_IN_PART = [
    ("jpeg", {}),
    ("jpeg", {"progressive": True}),
    ("jpeg", {"restart_marker_rows": 1}),
    ("jpeg", THUMBNAIL),
    ("gif", {}),
    ("gif", ANIMATED),
    ("png", ANIMATED),
]


def warnings_of(path, data):
    path.write_bytes(data)
    video = Video(path)
    assert list(video.frames())
    return video.warnings


@pytest.mark.parametrize(("kind", "options"), READ_IN_PART)
def test_half_a_picture_is_read_with_a_warning(tmp_path, kind, options):
    whole = encoded(kind, **options)
    [warning] = warnings_of(tmp_path / f"half.{kind}", whole[: len(whole) // 2])
    assert "damaged" in warning


@pytest.mark.parametrize(("kind", "options"), READ_IN_PART)
@pytest.mark.parametrize("after", [b"", b"\0\0\0\x18ftypmp42" + bytes(range(256)) * 9], ids=["nothing", "video"])
def test_a_whole_picture_gives_no_warning_whatever_follows_it(tmp_path, kind, options, after):
    assert warnings_of(tmp_path / f"whole.{kind}", encoded(kind, **options) + after) == []


def test_a_jpeg_that_lacks_its_middle_or_its_last_pass_is_read_with_a_warning(tmp_path):
    plain, passes = encoded("jpeg"), encoded("jpeg", progressive=True)
    assert warnings_of(tmp_path / "hole.jpg", plain[:2000] + plain[-2000:])
    assert warnings_of(tmp_path / "blurred.jpg", passes[: passes.rindex(b"\xff\xc4")])


@pytest.mark.parametrize("kind", ["png", "webp", "bmp", "tiff", "ppm", "avif"])
def test_half_a_photo_that_cannot_be_read_is_an_error(tmp_path, kind):
    whole = encoded(kind)
    with pytest.raises(VideoError, match="damaged"):
        warnings_of(tmp_path / f"half.{kind}", whole[: len(whole) // 2])


def test_the_warning_reaches_the_scan(tmp_path):
    (photo := tmp_path / "half.jpg").write_bytes(encoded("jpeg")[:4000])
    [warning] = Reader(spotter=FixedSpotter((4, 4, 90, 30))).scan(photo).warnings
    assert "cut off" in warning
