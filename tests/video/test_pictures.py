import io
import tempfile

import numpy as np
import pytest
from fakes import FakeModel, LastWord
from media import Caption, draw
from PIL import Image

from readreel.errors import ReadreelError, UsageError
from readreel.reader import Reader
from readreel.video import Video
from readreel.video.pictures import Files

SIGN = draw([Caption("BAKERY")])
RGB, GREY = np.asarray(SIGN), np.asarray(SIGN.convert("L"))


@pytest.fixture
def scratch(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    return tmp_path


def sideways():
    (exif := Image.Exif())[0x0112] = 6
    SIGN.transpose(Image.Transpose.ROTATE_90).save(file := io.BytesIO(), "PNG", exif=exif)
    return Image.open(file)


def cut_off():
    SIGN.save(file := io.BytesIO(), "PNG")
    return Image.open(io.BytesIO(file.getvalue()[:500]))


@pytest.mark.parametrize(
    ("picture", "shown"),
    [
        (sideways(), RGB),
        (SIGN.convert("RGBA"), RGB),
        (SIGN.convert("CMYK"), RGB),
        (SIGN.convert("LA"), GREY[..., None]),
        (Image.fromarray(GREY.astype(np.uint16) * 257), GREY[..., None]),
        (RGB[..., ::-1], RGB[..., ::-1]),
        (RGB / 255, RGB),
        (RGB.astype(int), RGB),
        (GREY[..., None], GREY[..., None]),
        (GREY > 128, 255 * (GREY[..., None] > 128)),
        (np.dstack([RGB, 0 * GREY]), 128),
    ],
)
def test_a_picture_is_read_as_it_would_be_shown(picture, shown):
    with Files() as files:
        assert (Video(files.one(picture)).frame_at(0).pixels == shown).all()


@pytest.mark.parametrize(
    ("picture", "cause"),
    [
        (RGB.transpose(2, 0, 1), "shape"),
        (RGB[None], "shape"),
        (RGB[:0], "shape"),
        (RGB.astype(float), "values from 20 to 255"),
        (GREY * np.nan, "values from nan"),
        (np.array([["a"]]), "holds <U1"),
        (np.zeros((1, 40_000), np.uint8), "scale it down"),
        (cut_off(), "cannot be read"),
        (b"bytes", "is a bytes"),
        (None, "is a NoneType"),
    ],
)
def test_what_is_no_picture_is_refused(picture, cause):
    with pytest.raises(ReadreelError, match=cause):
        Reader(LastWord(), FakeModel()).ask(picture, "What?")


def test_every_call_takes_a_picture_and_leaves_no_copy(scratch):
    reader = Reader(LastWord(), FakeModel())
    scan, answer = reader.scan(SIGN), reader.ask(RGB, "Say yes")
    assert (scan.video, scan.tracks[0].text, answer.evidence[0].video) == ("picture-1", "BAKERY", "picture-1")
    assert "BAKERY" in reader.text(SIGN)
    assert [hit.video for hit in reader.search("bakery", [0 * RGB, SIGN]).hits] == ["picture-2"]
    assert [hit.text for hit in reader.find("all signs", RGB).hits] == ["BAKERY"]
    assert "<img" in answer._repr_html_()
    with pytest.raises(UsageError, match=r"^picture-1 ends at"):
        reader.ask(SIGN, "What?", start=5)
    with pytest.raises(RuntimeError):
        reader.ask(SIGN, "Now fail")
    assert not list(scratch.glob("readreel-*"))
