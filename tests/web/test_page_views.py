"""Each view of the page, in Chromium, from the keyboard where it can be."""

import csv
import json
import re
import shutil
import socket
from dataclasses import replace
from urllib.parse import urlsplit

import pytest
from media import Caption, caption_video
from pages import ask, exported, open_video, position, press, reach, search
from playwright.sync_api import expect
from proxy import proxied
from scans import line, scan_of
from serving import Roll, eventually, listening

from readreel.queries.hits import Found, Listed
from readreel.reader import Reader
from readreel.scan.stamps import parse_stamp

pytestmark = pytest.mark.slow


def control(page, name):
    return page.get_by_role("button", name=name).first


def test_the_library_is_asked_and_the_link_outlasts_a_restart(page, tmp_path, clip):
    videos = clip, shutil.copy(clip, tmp_path / "yield.mp4")
    page.set_viewport_size({"width": 390, "height": 740})
    with listening(tmp_path, *videos, method=Roll()) as address:
        page.goto(address)
        reach(page, page.get_by_role("link", name="Ask", exact=True))
        expect(page.get_by_label("Question")).to_be_focused()
        page.keyboard.type("How many signs?\n")
        reach(page, control(page, "Copy link"))
        expect(page.locator("#toast")).to_contain_text("Copied")
        link = page.evaluate("navigator.clipboard.readText()").removeprefix(address)
    with listening(tmp_path, *videos) as address:
        page.goto(address + link)
        expect(page.locator(".answer")).to_have_text("2")
        expect(page.locator(".evidence")).to_contain_text(["stop.mp4", "yield.mp4"])
        reach(page, page.get_by_role("link", name="YIELD"))
        expect(page.get_by_role("heading", name="yield.mp4")).to_be_visible()
        expect(page.get_by_role("img", name="Marked: YIELD")).to_be_visible()
        assert position(page) == pytest.approx(0.5, abs=0.01)
        page.go_back()
        reach(page, control(page, "Remove"))
        expect(page.locator(".turn")).to_have_count(0)
        expect(page.get_by_label("Question")).to_be_focused()


def test_results_export_and_those_with_places_as_a_map(page, tmp_path, clip, monkeypatch):
    stamp = parse_stamp("03/04/2022 11:30:24 N31.31179 W101.36604")
    row = Listed.of(scan_of(line("=STOP")).signs[0], "", 0.9, stamp)
    monkeypatch.setattr(Reader, "find", lambda _, kind, path: Found([replace(row, video=str(path))], [], []))
    with listening(tmp_path, clip) as address:
        page.goto(address)
        expect(page.get_by_text("1 line of text")).to_be_visible()
        page.get_by_role("link", name="Search").click()
        search(page, "stop")
        name, text = exported(page, "JSON")
        assert (name, [(hit["video"], hit["text"]) for hit in json.loads(text)]) == (
            "stop.json",
            [("stop.mp4", "STOP")],
        )
        assert page.locator(".menu a").all_text_contents() == ["Spreadsheet (CSV)", "JSON"]

        press(page, "Signs of a kind")
        search(page, "signs")
        expect(page.locator(".tile")).to_contain_text("31.31179, -101.36604")
        [cells] = csv.DictReader(exported(page, "Spreadsheet (CSV)")[1].splitlines())
        assert (cells["video"], cells["text"], cells["latitude"]) == ("stop.mp4", "'=STOP", "31.31179")
        [feature] = json.loads(exported(page, "Map (GeoJSON)")[1])["features"]
        assert feature["geometry"]["coordinates"] == [-101.36604, 31.31179]


def test_screens_subtitles_and_values_with_the_real_spotter(page, tmp_path):
    rows = [("Fruit", "Price", "Stock"), ("Apple", "120", "45"), ("Mango", "340", "18"), ("Lemon", "275", "60")]
    cells = [
        Caption(t, x=40 + 150 * c, y=40 + 50 * r, size=24) for r, row in enumerate(rows) for c, t in enumerate(row)
    ]
    speeds = [Caption(f"Speed {speed} km/h", n, n + 1, 30, 20, 26) for n, speed in enumerate((40, 75, 60))]
    cues = [Caption("We leave at dawn", 0, 1.4, 127, 225, 24), Caption("Mind the bridge", 1.6, 3, 134, 225, 24)]
    videos = caption_video(tmp_path / "slide.mp4", cells, 2), caption_video(tmp_path / "trip.mp4", speeds + cues, 3)
    page.set_viewport_size({"width": 390, "height": 740})
    with listening(tmp_path, *videos, spotter="ppocr") as address:
        open_video(page, address, "slide.mp4")
        reach(page, control(page, "Screens"))
        expect(page.locator("th, td")).to_have_text([text for row in rows for text in row])
        assert "| Mango | 340 | 18 |" in exported(page, "Markdown")[1]

        open_video(page, address, "trip.mp4")
        reach(page, control(page, "Subtitles"))
        expect(page.locator(".cue bdi")).to_have_text([cue.text for cue in cues])
        reach(page, control(page, "Mind the bridge"))
        assert 1.6 < position(page) < 3
        name, text = exported(page, "SRT")
        assert (name, text.count("-->")) == ("trip.srt", 2)

        reach(page, control(page, "Values"))
        reach(page, page.locator(".chip", has_text="Speed"))
        expect(page.get_by_role("img", name=re.compile("Plot of Speed, between 40 and 75"))).to_be_visible()
        reach(page, control(page, "Highest"))
        assert 1 <= position(page) < 2
        page.reload()
        values = csv.DictReader(exported(page, "Spreadsheet (CSV)")[1].splitlines())
        assert [float(row["value"]) for row in values] == [40, 75, 60]

        page.get_by_label("Name of the value").fill("")
        page.get_by_label("Region").fill("")
        press(page, "Draw it")
        stage = page.locator(".stage").bounding_box()
        page.locator(".drawing").hover(position={"x": 0.02 * stage["width"], "y": 0.04 * stage["height"]})
        page.mouse.down()
        page.locator(".drawing").hover(position={"x": 0.7 * stage["width"], "y": 0.25 * stage["height"]})
        page.mouse.up()
        drawn = [int(edge) for edge in page.get_by_label("Region").input_value().split(",")]
        assert drawn == pytest.approx([10, 11, 336, 68], abs=3)
        expect(page.locator(".extremes strong")).to_have_text(["40 km/h", "40 km/h", "75 km/h", "60 km/h"])


def test_a_live_source_shows_its_picture_and_events(page, tmp_path):
    source = caption_video(tmp_path / "gate.mp4", [Caption("STOP")], 2)
    page.set_viewport_size({"width": 390, "height": 740})
    with listening(tmp_path, watched=[str(source)]) as address:
        page.goto(address)
        reach(page, page.get_by_role("link", name="Live"))
        expect(page.get_by_role("heading", level=1)).to_have_text("gate.mp4")
        expect(page.get_by_alt_text("The newest picture")).to_have_js_property("naturalWidth", 480)
        expect(page.locator(".events bdi")).to_have_text(["STOP"])
        page.get_by_label("Words").fill("?!")
        page.keyboard.press("Enter")
        expect(page.get_by_role("alert")).to_contain_text("need a letter or a digit")
        page.get_by_label("Words").fill("exit; stop")
        page.keyboard.press("Enter")
        reach(page, page.locator(".events button", has=page.get_by_text("stop", exact=True)))
        expect(page.locator("dialog img")).to_have_js_property("naturalWidth", 480)
        page.keyboard.press("Escape")
        events = csv.DictReader(exported(page, "The latest 1,000 (CSV)")[1].splitlines())
        assert [(row["event"], row["text"]) for row in events] == [("text", "STOP"), ("match", "STOP")]
        reach(page, page.get_by_role("button", name="Stop", exact=True))
        expect(page.locator(".badge")).to_have_text("Stopped")
    assert not list(tmp_path.glob("uploads/.live/*"))


def test_all_works_behind_a_proxy_with_a_path_prefix(page, tmp_path, clip):
    token = "a-token-for-these-tests"
    with listening(tmp_path, token=token) as direct, proxied(direct) as (address, strays):
        page.goto(f"{address}#token={token}")
        expect(control(page, "Choose files")).to_be_visible()
        page.locator("input[type=file]").set_input_files(clip)
        expect(page.locator("video")).to_have_js_property("videoWidth", 480)
        ask(page, "Is it north?")
        expect(page.locator(".evidence img")).not_to_have_js_property("naturalWidth", 0)
        assert "STOP" in exported(page, "Spreadsheet (CSV)")[1]
        press(page, "Copy link")
        expect(page.locator("#toast")).to_contain_text("Copied")
        link = page.evaluate("navigator.clipboard.readText()")
        page.get_by_role("link", name="Search").click()
        search(page, "stop")
        expect(page.locator(".tile")).to_contain_text("stop.mp4")
        page.goto(link)
        expect(page.locator(".ask .answer")).to_have_text("north")
        assert (link.startswith(address), strays) == (True, [])


def test_an_upload_that_is_cut_off_halfway_leaves_nothing(page, tmp_path, clip):
    film = clip.read_bytes()
    with listening(tmp_path) as address:
        with socket.create_connection(("127.0.0.1", urlsplit(address).port)) as line:
            head = f"POST /api/videos?name=stop.mp4 HTTP/1.1\r\nHost: localhost\r\nContent-Length: {len(film)}\r\n\r\n"
            line.sendall(head.encode() + film[: len(film) // 2])
            eventually(lambda: list(tmp_path.glob("uploads/.uploading-*/stop.mp4")))
            assert page.request.get(f"{address}api/videos").json()["total"] == 0
        eventually(lambda: [path.name for path in tmp_path.glob("uploads/*")] == [".readreel-uploads"])

        page.goto(address)
        page.route("**/api/videos?name=stop.mp4", lambda route: route.abort("connectionreset"), times=1)
        page.locator("input[type=file]").set_input_files(clip)
        expect(page.get_by_role("alert")).to_contain_text("stop.mp4 could not be sent")
        page.locator("input[type=file]").set_input_files(clip)
        expect(page.get_by_role("heading", name="stop.mp4", exact=True)).to_be_visible()
    assert (tmp_path / "uploads/stop.mp4").read_bytes() == film
