"""The page in headless Chromium, against `readreel serve`."""

import io
import json
import re
import shutil
import zipfile
from base64 import b64decode

import numpy as np
import pytest
from media import Caption, caption_video, counting_video, draw
from pages import ask, brightness, position, press, reach
from PIL import Image
from playwright.sync_api import expect
from web_harness import serving

pytestmark = pytest.mark.slow

MARKUP = "<b>Sale</b> & <i>more"
QUICK = "--method", "fakes:LastWord"


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    folder = tmp_path_factory.mktemp("library")
    caption_video(folder / "shops.mp4", [Caption("BAKERY", 0, 1), Caption("MUSEUM", 1.5, 3, y=160)], seconds=3)
    return folder


def marked_box(page, width):
    """Where the yellow mark is on the canvas, in the video's pixels. Its label is part of it."""
    script = "canvas => canvas.toDataURL().split(',')[1]"
    picture = Image.open(io.BytesIO(b64decode(page.locator(".stage canvas").evaluate(script))))
    rows, columns = np.nonzero((np.asarray(picture) == (255, 214, 0, 255)).all(axis=2))
    return np.array([columns.min(), rows.min(), columns.max(), rows.max()]) * width / picture.width


def test_from_upload_to_answer_to_evidence_with_the_real_models(page, tmp_path, drives, drive):
    truth = json.loads((drives / "tracks/drive_000.json").read_text())["tracks"]
    [path] = (track["path"] for track in truth if track["text"] == "55")
    with serving(tmp_path / "uploads", "--device", "cpu") as running:
        page.goto(running.address)
        with page.expect_file_chooser() as chooser:
            press(page, "Choose files")
        chooser.value.set_files(drive)
        expect(page.get_by_role("heading", name=drive.name)).to_be_visible()
        ask(page, "What is the speed limit?")
        expect(page.locator(".ask .answer")).to_contain_text("55")
        expect(page.locator(".ask .verdict")).to_contain_text("% confident")

        found_at = position(page)
        time, x1, y1, x2, y2 = min(path, key=lambda seen: abs(seen[0] - found_at))
        left, top, right, bottom = marked_box(page, 960)
        assert time == pytest.approx(found_at, abs=0.07)
        assert (left < (x1 + x2) / 2 < right, top < (y1 + y2) / 2 < bottom, right - left < 320) == (True,) * 3

        page.get_by_label("Position").fill("0")
        page.locator("button.evidence").first.click()
        assert page.locator("video").evaluate("video => video.currentTime") == pytest.approx(found_at, abs=0.01)

        press(page, "How was this found?")
        for stage in ("Gather", "Choose", "Evidence"):
            picture = page.locator(".step", has=page.get_by_role("heading", name=stage)).locator("img").first
            expect(picture).not_to_have_js_property("naturalWidth", 0)

        page.get_by_role("link", name="Search").click()
        press(page, "Signs of a kind")
        page.get_by_label("What to look for").fill("speed limits")
        page.keyboard.press("Enter")
        expect(page.locator(".tile").first).to_contain_text("55")


def test_both_labelling_stages_lead_to_an_export_that_eval_reads(page, tmp_path, library, command):
    (videos := tmp_path / "set/videos").mkdir(parents=True)
    shutil.copy(library / "shops.mp4", videos / "1.mp4")
    counting_video(videos / "2.mp4")

    def work_as(person):
        page.get_by_label("Your name").fill(person)
        press(page, "Start")

    def answer(text, action):
        page.get_by_label("Answers").fill(text)
        page.get_by_label("Position").fill("2")
        press(page, action)

    def write(question, text):
        page.get_by_role("textbox", name=re.compile("^Question")).fill(question)
        answer(text, "Save question")

    with serving(tmp_path / "uploads", "--labels", videos.parent) as running:
        page.goto(f"{running.address}#/label")
        work_as("Ana")
        questions = {"Is it a museum?": "museum\nthe gallery", "Which shop?": "Ada's", MARKUP: "sale"}
        for number, (question, text) in enumerate(questions.items(), 1):
            write(question, text)
            expect(page.get_by_text(f"{number} of at most 10")).to_be_visible()
        page.reload()
        expect(page.locator(".written li")).to_contain_text(list(questions))
        press(page, "Finish this clip")
        press(page, "Reject this clip: nothing to ask")
        expect(page.get_by_text("No clip is waiting")).to_be_visible()
        page.get_by_role("link", name="Check").click()
        expect(page.get_by_text("Nothing to check")).to_be_visible()

        press(page, "Change")
        work_as("Ben")
        for question, text in (("Is it a museum?", "Museum"), ("Which shop?", "Bea's")):
            expect(page.locator(".question")).to_have_text(question)
            assert not re.search("gallery|Ada", page.content())
            page.get_by_label("A road sign").check()
            page.get_by_label("Yes").check()
            answer(text, "Save and continue")
        expect(page.locator(".question")).to_have_text(MARKUP)
        page.get_by_label("Reason").select_option("It is unclear or wrong")
        press(page, "Flag")
        expect(page.get_by_text("Nothing to check")).to_be_visible()

        page.get_by_role("link", name="Export").click()
        expect(page.locator(".figures dd")).to_have_text(["0", "1", "1", "1", "0", "1", "1"])
        with page.expect_download() as download:
            press(page, "Download")
        zipfile.ZipFile(download.value.path()).extractall(tmp_path)

    [row] = json.loads((tmp_path / "questions.json").read_text())["data"]
    assert (row["answer"], row["question_type"], row["answer_in_video"]) == (["museum"], "sign", True)
    assert row["timestamp"] == pytest.approx(2, abs=0.01)
    assert command("eval", tmp_path / "questions.json", "--videos", videos, "--out", tmp_path / "run", *QUICK).code == 0
    assert json.loads((tmp_path / "run/report.json").read_text())["accuracy"] == 100


def test_the_page_never_says_saved_when_the_server_is_gone(page, tmp_path, library):
    shutil.copytree(library, tmp_path / "set/videos")
    with serving(tmp_path / "uploads", "--labels", tmp_path / "set") as running:
        page.goto(f"{running.address}#/label")
        page.get_by_label("Your name").fill("Ana")
        press(page, "Start")
        question = page.get_by_role("textbox", name=re.compile("^Question"))
        question.fill("Which shop?")
        page.get_by_label("Answers").fill("bakery")
        page.get_by_label("Position").fill("0.5")
    press(page, "Save question")
    expect(page.get_by_role("alert")).to_contain_text("cannot be reached")
    assert (page.locator("#toast").inner_text(), question.input_value()) == ("", "Which shop?")


def test_search_copy_and_export_by_keyboard_on_a_narrow_screen(page, tmp_path, library):
    page.set_viewport_size({"width": 360, "height": 740})
    with serving(tmp_path / "uploads", library, *QUICK) as running:
        page.goto(running.address)
        expect(page.get_by_text("2 lines of text")).to_be_visible()
        reach(page, page.get_by_role("link", name="Search"))
        expect(page.get_by_label("What to look for")).to_be_focused()
        page.keyboard.type("museum\n")
        reach(page, page.get_by_role("link", name="MUSEUM"))
        expect(page.get_by_role("img", name="Marked: MUSEUM")).to_be_visible()
        assert 1.5 <= position(page) < 3

        reach(page, page.get_by_role("button", name="Copy this frame's text"))
        expect(page.locator("#toast")).to_contain_text("Copied")
        assert page.evaluate("navigator.clipboard.readText()").strip() == "MUSEUM"

        reach(page, page.get_by_label("Filter the text"))
        page.keyboard.type("bak\n")
        expect(page.get_by_role("listbox").get_by_role("option")).to_have_text([re.compile("BAKERY")])
        assert position(page) < 1

        reach(page, page.locator("summary"))
        with page.expect_download() as download:
            reach(page, page.get_by_role("link", name="Subtitles (SRT)"))
        assert download.value.suggested_filename == "shops.srt"
        assert re.findall("[A-Z]+", download.value.path().read_text()) == ["BAKERY", "MUSEUM"]


def test_a_video_that_the_browser_cannot_play_shows_its_frames(page, tmp_path):
    with serving(tmp_path / "uploads", counting_video(tmp_path / "old.avi", codec="mpeg4")) as running:
        page.goto(running.address)
        page.get_by_role("link", name="old.avi").click()
        expect(page.get_by_text("cannot play this file")).to_be_visible()
        page.get_by_label("Position").fill("2.05")
        frame = page.get_by_alt_text("The video's frame")
        expect(frame).to_have_attribute("src", re.compile(r"time=2\.05"))
        frame.evaluate("picture => picture.decode()")
        assert round((brightness(page) - 8) / 6) == 20
        press(page, "Play")
        expect(page.locator(".controls .clock")).to_have_text("0:04.0 / 0:04.0")


def test_markup_stays_text_methods_are_compared_and_failures_are_explained(page, tmp_path):
    (folder := tmp_path / "library").mkdir()
    draw([Caption("<b>SALE</b>", size=44)]).save(folder / "<i>shop.png")
    with serving(tmp_path / "uploads", folder, *QUICK) as running:
        page.goto(running.address)
        page.locator("input[type=file]").set_input_files({"name": "a.mp4", "mimeType": "video/mp4", "buffer": b"words"})
        expect(page.get_by_role("alert")).to_contain_text("a.mp4 is not a video")
        press(page, "Dismiss")
        page.get_by_role("link", name="<i>shop.png").click()
        expect(page.get_by_role("listbox")).to_contain_text("<b>SALE")
        ask(page, MARKUP)
        expect(page.locator(".ask .answer")).to_have_text("<i>more")
        expect(page.locator("button.evidence")).to_contain_text(MARKUP)
        assert page.locator("b, i").count() == 0

        press(page, "Compare methods")
        expect(page.locator(".method h3")).to_have_text(["fakes:LastWord", "tracked", "sfa", "plain"])
        expect(page.locator(".method .answer")).to_have_count(4)
        ask(page, "Is it nothing?")
        expect(page.locator(".ask .answer")).to_have_text("Not found")
        expect(page.get_by_role("img", name="Marked")).to_have_count(0)
        ask(page, "Please fail")
        expect(page.get_by_role("alert")).to_contain_text("asked to fail")
        page.goto(f"{running.address}#/video/gone")
        expect(page.get_by_text("not in the library")).to_be_visible()


def test_a_token_is_asked_for_and_the_printed_link_carries_it(page, tmp_path, library, monkeypatch):
    monkeypatch.setenv("READREEL_TOKEN", "a-token-for-these-tests")
    with serving(tmp_path / "uploads", library) as running:
        page.goto(running.address.partition("#")[0])
        page.get_by_label("Token").fill("not-the-token")
        press(page, "Continue")
        expect(page.get_by_role("alert")).to_contain_text("missing or wrong")
        page.goto(running.address)
        page.get_by_role("link", name="shops.mp4").click()
        expect(page.locator("video")).to_have_js_property("videoWidth", 480)
        assert "token" not in page.url
