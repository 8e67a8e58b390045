"""The main paths in Firefox. Debian's plays H.264 only with FFmpeg installed, so the clip is a WebM."""

import io
from base64 import b64decode

import pytest
from firefox import ENTER, firefox
from media import counting_video
from PIL import Image
from serving import eventually, listening

pytestmark = pytest.mark.slow


def test_upload_ask_play_search_and_return(tmp_path):
    clip = counting_video(tmp_path / "late.webm", 20, "libvpx", first_pts=15, size=(320, 180))
    (profile := tmp_path / "profile").mkdir()
    with listening(tmp_path) as address, firefox(profile) as page:
        page.goto(address)
        page.choose_file(clip)
        page.find("[role=option]", "STOP")
        page.type(f"Is it one?{ENTER}Is it two?{ENTER}")
        page.find(".answer", "two")
        page.reload()
        page.find(".brief", "one")
        page.find(".stage[aria-label='Marked: Is it two?']")
        page.click(".turn", "Is it one?", times=2)  # a second click would close it again
        page.find(".ask .answer", "one")

        def position():
            return page.evaluate("document.querySelector('.slider').valueAsNumber")

        def frame_shown():
            x, y = (page.evaluate(f"document.querySelector('video').getBoundingClientRect().{a}") for a in "xy")
            shot = Image.open(io.BytesIO(b64decode(page.screenshot()))).convert("L")
            return round((shot.getpixel((x + 9, y + 9)) - 8) / 6)

        page.evaluate("scrollTo({ top: 0, behavior: 'instant' })")
        page.click(".slider")  # in its middle
        eventually(lambda: 0.9 < position() < 1.1)
        assert eventually(lambda: abs(frame_shown() - 10 * position()) <= 1)

        for view, then in (("Screens", "creen"), ("Subtitles", "ubtitles"), ("Values", "no numbers")):
            page.click(".choices button", view)
            page.find(".watch .card:not([hidden], [hidden] *, :has(.busy, .error))", then)

        page.click("nav a", "Ask")
        page.find("h1", "Ask the library")
        page.type(f"Is it all?{ENTER}")
        page.find(".answer", "all")
        page.click("nav a", "Search")
        page.find("h1", "Search")
        page.type(f"stop{ENTER}")
        page.find(".summary", "for stop in 1 video")
        page.click("summary", "Export")
        page.find(".menu[open] a", "CSV")
        page.click(".tile a", "STOP")
        page.find(".stage[aria-label='Marked: STOP']")
        page.evaluate("history.back()")
        page.find(".summary", "for stop in 1 video")
        assert page.faults == []
