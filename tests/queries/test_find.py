import csv
import io
import json
import os
import shutil
import sys
from dataclasses import replace

import pytest
from fakes import FakeModel
from find_quality import tally, true_signs
from media import Caption, caption_video, draw
from scans import line, scan_of

from readreel.errors import UsageError
from readreel.queries.hits import Found, Listed
from readreel.queries.hunches import is_unrelated
from readreel.queries.kinds import one_of
from readreel.queries.repeats import without_repeats
from readreel.reader import Reader
from readreel.synthetic.scene import random_scene
from readreel.views.scenery import Scenery, portrait_alone


def likes(*wanted):
    return FakeModel(relevance=lambda prompt: 0.999 if any(word in prompt.text for word in wanted) else 0.001)


@pytest.fixture
def named(monkeypatch):
    """Makes a fake the model that readers load by name."""

    def install(model):
        monkeypatch.setattr("readreel.models.registry._load", lambda *_: model)
        return model

    return install


@pytest.fixture
def street(tmp_path, empty_cache):
    names = "BAKERY", "GARAGE", "FLORIST"
    draw([Caption(name, x=30 + 120 * n, y=20 + 90 * n) for n, name in enumerate(names)]).save(tmp_path / "street.png")
    return tmp_path / "street.png"


def test_a_row_carries_the_dashcams_stamp_of_that_moment(drive):
    scene = random_scene(1_000_000, 8)
    rows = Reader(model=likes("LIMIT")).find("speed limit signs", drive).hits
    counts = tally(true_signs(drive), rows, "speed limit")
    assert counts["rows"] == counts["exact"] == counts["legible"] > 0
    for row in rows:
        stamp = row.stamp
        assert f"{stamp.date} {stamp.clock} N{stamp.latitude:.5f} W{-stamp.longitude:.5f}" == scene.stamp(row.time)
        assert row.sightings > 1


def test_a_sign_that_is_passed_before_the_gps_has_a_fix_has_no_position(tmp_path):
    places = ["N--.---- W--.----"] * 2 + ["N41.2039 W96.1051"] * 2
    stamps = [Caption(f"2025-06-21 10:00:0{n} {place}", n, n + 1, 10, 240, 18) for n, place in enumerate(places)]
    signs = Caption("Mill Lane", 0.3, 1.6), Caption("Quarry Road", 2.4, 3.7)
    rows = Reader(model=likes()).find("all signs", caption_video(tmp_path / "a.mp4", [*stamps, *signs])).hits
    assert [(row.text, str(row.stamp.date), row.stamp.latitude, row.stamp.longitude) for row in rows] == [
        ("Mill Lane", "2025-06-21", None, None),
        ("Quarry Road", "2025-06-21", 41.2039, -96.1051),
    ]


def test_every_format_holds_the_same_rows(command, named, drive, tmp_path):
    named(likes("LIMIT"))
    find = "find", "speed limit signs", drive, "--model", "formats"
    [row, *_] = rows = command(*find, "--json").lines
    assert row.keys() >= {"video", "text", "start", "end", "time", "box", "score", "sightings", "rivals", "stamp"}
    assert [each["text"] for each in csv.DictReader(io.StringIO(command(*find, "--csv").out))] == [
        each["text"] for each in rows
    ]
    assert row["stamp"]["clock"] in command(*find).out
    for name in ("signs.geojson", "signs.html"):
        assert command(*find, "-o", tmp_path / name).code == 0
    point = json.loads((tmp_path / "signs.geojson").read_text())["features"][0]["geometry"]
    assert point["coordinates"] == [row["stamp"]["longitude"], row["stamp"]["latitude"]]
    assert (tmp_path / "signs.html").read_text().count("data:image/jpeg") == len(rows)


@pytest.mark.parametrize("arguments", [("scan",), ("search", "script"), ("find", "<script> tags")])
def test_a_sheet_shows_text_as_text(command, named, tmp_path, arguments):
    named(likes("& co"))
    draw([Caption("<script> & co")]).save(photo := tmp_path / "a<b>.png")
    page = command(*arguments, photo, "--format", "html").out
    assert "&lt;script&gt;" in page
    assert ("<script" in page, "<b>" in page, page.count("data:image/jpeg")) == (False, False, 1)


def test_a_stopped_run_resumes_but_another_model_starts_afresh(named, street, monkeypatch):
    monkeypatch.setattr("readreel.queries.sifting.BATCH", 1)

    def stop_at_the_third(prompt):
        if "FLORIST" in prompt.text:
            raise KeyboardInterrupt
        return 0.001 if "N/A" in prompt.text else 0.999

    named(FakeModel(relevance=stop_at_the_third))
    with pytest.raises(KeyboardInterrupt):
        Reader(model="one").find("shop names", street)
    resumed = named(likes())
    assert len(Reader(model="one").find("shop names", street).hits) == 2
    assert len(Reader(model="one").find("shop names", street, min_score=0).hits) == 3
    assert [prompt.text.split()[3] for prompt, _ in resumed.chosen] == ["FLORIST", "N/A"]
    assert Reader(model="other").find("shop names", street).hits == []
    assert Reader(model="one").find("trades", street).hits == []


def test_a_model_that_says_yes_to_anything_lists_nothing(street):
    assert Reader(model=FakeModel(relevance=lambda prompt: 0.8)).find("shop names", street).hits == []


def test_unrelated_words_are_shown_to_the_model_only_on_request(street):
    reader = Reader(model=likes("FLORIST"))
    assert reader.find("speed limit signs", street).hits == []
    assert [hit.text for hit in reader.find("speed limit signs", street, min_score=0.3).hits] == ["FLORIST"]
    assert not any(is_unrelated("speed limit signs", reading, 0.0) for reading in ("40", "徐行"))


def test_no_sign_is_skipped_for_its_words_if_the_kind_is_about_looks_or_is_anything(street):
    assert [hit.text for hit in Reader(model=likes("FLORIST")).find("round speed limit signs", street).hits] == [
        "FLORIST"
    ]
    assert len(Reader(model=likes()).find("all signs", street).hits) == 3


@pytest.mark.parametrize(("liked", "rows", "judged"), [("nothing", 0, 3), ("Shop 1", 1, 5)])
def test_a_series_is_given_up_only_if_its_first_signs_are_rejected(tmp_path, liked, rows, judged):
    captions = [Caption(f"Shop {n}", x=10 + 190 * (n % 2), y=52 * n + 5, size=24) for n in range(5)]
    draw(captions).save(tmp_path / "row.png")
    assert len(Reader(model=(model := likes(liked))).find("retail units", tmp_path / "row.png").hits) == rows
    assert sum("Shop" in prompt.text for prompt, _ in model.chosen) == judged


def test_a_portrait_leaves_out_the_neighbouring_sign():
    scan = scan_of(line("Harbour Road", x=200, y=100), line("LIMIT 40", x=220, y=145))
    scenery, (street, limit) = Scenery(scan), scan.signs
    crop = portrait_alone(scenery, street).crop
    assert scenery.portrait(street).crop.overlaps(limit.box)
    assert (crop.contains(street.box), crop.overlaps(limit.box)) == (True, False)


@pytest.mark.parametrize(
    ("kind", "one"),
    [
        ("speed limit signs", "a speed limit sign"),
        ("all the exit numbers", "an exit number"),
        ("addresses", "an address"),
        ("pharmacies", "a pharmacy"),
        ("names of shops", "a name of shops"),
        ("bus", "a bus"),
        ("price", "a price"),
    ],
)
def test_the_model_is_asked_about_one_thing(kind, one):
    assert one_of(kind) == one


def test_a_bad_file_does_not_stop_the_rest(command, named, street):
    named(likes("GARAGE"))
    (street.parent / "broken.mp4").write_text("not a video")
    finished = command("find", "garages", street.parent, "--json")
    assert (finished.code, json.loads(finished.out)["text"], "broken.mp4" in finished.err) == (1, "GARAGE", True)


@pytest.mark.parametrize(("kind", "options"), [(" ?", {}), ("sign " * 50, {}), ("shops", {"min_score": 50})])
def test_a_senseless_request_is_refused_before_any_work(kind, options):
    with pytest.raises(UsageError):
        Reader(model=likes()).find(kind, "missing.mp4", **options)


@pytest.mark.parametrize(
    ("second", "rows"),
    [
        (line("LIMIT 4", 1.5, 2.5), 1),
        (line("LIMIT 40", 1.5, 2.5, x=400), 2),  # its twin across the road
        (line("LIMIT 40", 6, 8), 2),  # the next one along it
        (line("LIMIT 45", 2, 4), 2),
    ],
)
def test_only_a_glimpse_of_the_same_sign_is_dropped(second, rows):
    signs = [replace(scan_of(each).signs[0], id=n) for n, each in enumerate([line("LIMIT 40"), second])]
    kept = without_repeats(signs)
    assert (len(kept), kept[0].text) == (rows, "LIMIT 40")


def distinct(*lines):
    return without_repeats([replace(scan_of(each).signs[0], id=n) for n, each in enumerate(lines)])


@pytest.mark.parametrize(
    ("first", "second", "until"),
    [
        ("SPEED LIMIT 50km/h", "SPEED LIMIT 30km/h", 21),
        ("Regular $3.49", "Regular $3.59", 21),
        ("Boarding gate B12", "Boarding gate B14", 21),
        ("LIMIT 55", "LIMIT 5", 40),
        ("LEFT LANE CLOSED AHEAD", "RIGHT LANE CLOSED AHEAD", 40),
    ],
)
def test_a_sign_that_changes_in_place_keeps_both_texts(first, second, until):
    assert [sign.text for sign in distinct(line(first, 0, 20), line(second, 20, until))] == [first, second]


def test_what_a_dropped_glimpse_read_is_a_rival():
    [sign] = distinct(line("HARBOUR ROAD", 0, 20), line("HARBOUR ROA", 20, 21.5), line("HARBOUR RO", 21.5, 22))
    assert (sign.text, sign.rivals) == ("HARBOUR ROAD", ("HARBOUR ROA", "HARBOUR RO"))


def test_the_ending_chooses_the_format_or_is_refused(command, monkeypatch, tmp_path):
    row = Listed.of(scan_of(line("STOP")).signs[0], "a.mp4", 0.9)
    monkeypatch.setattr(Reader, "find", lambda *_, **__: Found([row], [], []))
    assert command("find", "signs", "a.mp4", "-o", tmp_path / "x.jsonl").code == 0
    assert json.loads((tmp_path / "x.jsonl").read_text())["text"] == "STOP"
    refused = command("find", "signs", "a.mp4", "-o", tmp_path / "x.xlsx")
    assert (refused.code, "--format" in refused.err, (tmp_path / "x.xlsx").exists()) == (2, True, False)


@pytest.mark.slow
@pytest.mark.parametrize(("words", "kind"), [("speed limit signs", "speed limit"), ("shop names", "shop")])
def test_the_real_model_lists_a_drives_signs(real_model, drive, words, kind):
    counts = tally(true_signs(drive), Reader(model=real_model).find(words, drive).hits, kind)
    assert counts["rows"] == counts["right"] >= counts["found"] == counts["legible"] > 0


@pytest.mark.slow
def test_ray_gives_the_same_rows(street, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", os.pathsep.join(sys.path))
    shutil.copy(street, street.with_name("again.png"))
    (street.parent / "broken.mp4").write_text("not a video")
    reader = Reader(model=likes("GARAGE"))
    here, there = (reader.find("garages", street.parent, ray=ray) for ray in (False, True))
    assert there.hits == here.hits
    assert ([hit.text for hit in there.hits], len(there.errors)) == (["GARAGE"] * 2, 1)
