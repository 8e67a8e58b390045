"""Supplied OCR gives the right video's text, or an error."""

import json
from pathlib import Path

import pytest
from PIL import Image

from readreel.errors import DataError, UsageError
from readreel.reader import Reader


@pytest.fixture(autouse=True)
def photos(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for day, colour in (("day1", "red"), ("day2", "blue")):
        Path(day).mkdir()
        Image.new("RGB", (200, 100), colour).save(f"{day}/clip.png")


def supply(name, document):
    (path := Path("ocr", name)).parent.mkdir(parents=True, exist_ok=True)
    path.write_text(document if isinstance(document, str) else json.dumps(document))


def texts(video="day1/clip.png", **part):
    return [track.text for track in Reader(ocr="ocr").scan(video, **part).tracks]


def vision(text, poly="boundingPoly", annotations="textAnnotations"):
    return {annotations: [{"description": text, poly: {"vertices": [{"x": 10}, {"x": 60, "y": 20}]}}] * 2}


def intelligence(text):
    frame = {"time_offset": {}, "rotated_bounding_box": {"vertices": [{"x": 0.1}, {"x": 0.5, "y": 0.2}]}}
    return {"annotation_results": [{"text_annotations": [{"text": text, "segments": [{"frames": [frame]}]}]}]}


def roadtext(text):
    return {"1": {"labels": [{"id": 1, "ocr": text, "box2d": {"x1": 0, "y1": 0, "x2": 50, "y2": 20}}]}}


@pytest.mark.parametrize(
    ("name", "document"),
    [
        ("clip_0.json", vision("EXIT", "bounding_poly", "text_annotations")),
        ("clip_0.json", {"responses": [vision("EXIT")]}),
        ("clip.json", intelligence("EXIT")),
        ("clip.json", {"done": True, "response": intelligence("EXIT")}),
    ],
)
def test_googles_files_are_read_in_each_spelling(name, document):
    supply(name, document)
    supply("clip_2.json", intelligence("ANOTHER VIDEO"))
    assert texts() == ["EXIT"]


@pytest.mark.parametrize("name", ["clip_0.json", "clip.json"])
@pytest.mark.parametrize(
    "document",
    [{"words": ["EXIT"]}, {"responses": [{"error": {"code": 7}}]}, {"responses": [{}, {}]}, "[" * 100_000],
    ids=["unknown", "error", "several", "nested"],
)
def test_a_file_of_unknown_shape_is_an_error(name, document):
    supply(name, document)
    with pytest.raises(DataError):
        texts()


@pytest.mark.parametrize("document", [{}, {"responses": [{}]}, {"labelAnnotations": [{}]}])
def test_a_frame_may_have_no_text(document):
    supply("clip_0.json", document)
    assert texts() == []


def test_a_region_applies():
    supply("clip_0.json", vision("EXIT"))
    assert (texts(region=[0, 0, 100, 50]), texts(region=[100, 0, 200, 100])) == (["EXIT"], [])
    with pytest.raises(UsageError, match="outside"):
        texts(region=[300, 0, 400, 100])


@pytest.mark.parametrize(
    "write",
    [
        lambda day: supply(f"{day}/clip_0.json", vision(day)),
        lambda day: supply(f"{day}/clip.json", intelligence(day)),
        lambda day: supply(f"{day}/all.json", {"clip": roadtext(day)}),
        lambda day: supply(f"{day}.json", {f"{day}__clip.png": roadtext(day)}),
    ],
)
def test_videos_of_one_name_each_get_their_own_text(write):
    write("day1"), write("day2")
    assert (texts(), texts("day2/clip.png")) == (["day1"], ["day2"])


def test_ocr_that_may_be_another_videos_is_refused():
    supply("a/clip_0.json", vision("ONE"))
    (reader := Reader(ocr="ocr")).scan("day1/clip.png")
    with pytest.raises(DataError, match="may be the OCR"):
        reader.scan("day2/clip.png")
    supply("b/clip_0.json", vision("TWO"))
    with pytest.raises(DataError, match="may be the OCR"):
        texts()


def test_one_video_without_ocr_does_not_stop_the_others():
    supply("clip.json", intelligence("STOP"))
    Image.new("RGB", (200, 100)).save("day1/another.png")
    found = Reader(ocr="ocr").search("stop", "day1")
    assert ([hit.text for hit in found.hits], len(found.errors)) == (["STOP"], 1)
