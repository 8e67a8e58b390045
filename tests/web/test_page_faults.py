"""Ways in which the page could mislead or lose work, in Chromium, with stand-ins for the models."""

import re
import shutil

import av
import numpy as np
import pytest
from fakes import FixedSpotter, LastWord
from media import Caption, counting_video, draw
from pages import ask, brightness, open_video, position, press, search
from playwright.sync_api import expect
from serving import Gate, GatedMethod, GatedSpotter, eventually, listening

from readreel.answer import Answer, Evidence
from readreel.geometry import Box
from readreel.methods.tracked.algorithm import Tracked
from readreel.reader import Reader

pytestmark = pytest.mark.slow

SIGN = Box(50, 50, 190, 100)


def upload(page, address, clip):
    page.goto(address)
    page.locator("input[type=file]").set_input_files(clip)
    expect(page.get_by_role("heading", name=clip.name)).to_be_visible()


def test_sfa_and_plain_are_explained_as_they_work(page, tmp_path, clip):
    with listening(tmp_path, clip) as address:
        open_video(page, address, "stop.mp4")
        expect(page.get_by_role("option", name="STOP")).to_be_visible()
        page.get_by_label("Method").select_option("sfa")
        ask(page, "Which number?")
        expect(page.locator(".step h4")).to_have_text(["1Scan", "2Focus", "3Amplify"])
        page.get_by_label("Method").select_option("plain")
        ask(page, "Which number?")
        expect(page.locator(".step p")).to_have_text(["The model answered from 4 whole frames, in one request."])
        press(page, "Compare methods")
        expect(page.locator(".method h3")).to_have_text(["plain", "LastWord", "tracked", "sfa"])
        expect(page.locator(".method .answer")).to_have_text(["forty", "number", re.compile("forty"), "forty"])


@pytest.mark.parametrize(
    ("guess", "said", "score", "steps"),
    [
        ("555-555-5555", "555-555-5555", 0.4, ["Gather", "Choose", "Evidence"]),
        ("yes", "STOP", 0.4, ["Look", "Weigh", "Evidence"]),
        ("STOP", "STOP", None, ["Send", "Evidence"]),
    ],
)
def test_a_models_guess_is_never_shown_as_read(page, tmp_path, clip, monkeypatch, guess, said, score, steps):
    view = Evidence(0.5, SIGN, said, SIGN, score)
    answer = Answer(guess, 0.6, (Evidence(0.5, SIGN, "STOP"),), considered=(view,))
    monkeypatch.setattr(Tracked, "answer", lambda *_: answer)
    with listening(tmp_path, clip, method="tracked") as address:
        open_video(page, address, "stop.mp4")
        ask(page, "What is it?")
        expect(page.locator(".step h4")).to_contain_text(steps)
        expect(page.get_by_role("button", name=re.compile("reads"))).to_have_text(["0:00.5 reads STOP"])
        fits = page.locator(".evidence img, .view img").evaluate_all(
            "all => all.map(i => getComputedStyle(i).objectFit)"
        )
        assert set(fits) == {"contain"}  # cut to fill its tile, 155 would read 55
        expect(page.get_by_role("button", name="Suggests")).to_have_count(int("Choose" in steps))
        marks = set()
        for tile in page.locator(".view").all():
            tile.press("Enter")
            marks.add(page.locator(".stage").get_attribute("aria-label"))
        assert marks <= {None, "Marked: a region", "Marked: STOP"}


def test_a_doubtful_answer_does_not_look_like_a_sure_one(page, tmp_path, clip, monkeypatch):
    monkeypatch.setattr(LastWord, "answer", lambda _, clip, question, model: Answer(question, float(question)))
    colours = {}
    with listening(tmp_path, clip) as address:
        open_video(page, address, "stop.mp4")
        for confidence, words in (("0.95", "^95% confident"), ("0.0", "^Unsure: only 0% confident")):
            ask(page, confidence)
            expect(page.locator(".ask .verdict .row")).to_have_text(re.compile(words))
            colours[confidence] = page.locator(".ask .answer").evaluate("answer => getComputedStyle(answer).color")
    assert colours["0.95"] != colours["0.0"]


def shows_frame(page, time):
    page.get_by_label("Position").fill(str(time))
    eventually(lambda: round((brightness(page) - 8) / 6) == int(time * 10))
    assert position(page) == pytest.approx(time, abs=0.01)


@pytest.mark.parametrize(("name", "codec"), [("late.mp4", "libx264"), ("late.webm", "libvpx")])
def test_a_late_first_timestamp_leaves_the_player_in_step(page, tmp_path, name, codec):
    with listening(tmp_path, counting_video(tmp_path / name, 40, codec, first_pts=15), spotter=FixedSpotter()) as url:
        open_video(page, url, name)
        shows_frame(page, 1.05)
        expect(page.locator("video")).to_be_visible()
        shows_frame(page, 3.85)


def write_streams(path, codec, pixel_format, *pictures):
    with av.open(path, "w") as container:
        streams = [container.add_stream(codec, 10, {"auto-alt-ref": "0"}) for _ in pictures]
        for stream, picture in zip(streams, pictures, strict=True):
            (stream.height, stream.width, _), stream.pix_fmt = picture.shape, pixel_format
        for stream, picture in zip(streams, pictures, strict=True):
            for frame in [*(av.VideoFrame.from_ndarray(picture, "rgba") for _ in range(10)), None]:
                container.mux(stream.encode(frame))
    return path


def test_the_player_shows_the_pixels_that_were_read(page, tmp_path):
    dark, light = np.full((48, 64, 4), (30, 30, 30, 255), np.uint8), np.full((96, 128, 4), 255, np.uint8)
    videos = (
        write_streams(tmp_path / "two.webm", "libvpx", "yuv420p", dark, light),
        write_streams(tmp_path / "clear.webm", "libvpx", "yuva420p", np.zeros((48, 64, 4), np.uint8)),
    )
    with listening(tmp_path, *videos, spotter=FixedSpotter()) as address:
        for video, shown in zip(videos, ("img", "video"), strict=True):
            read = Reader().clip(video).video.frame_at(0).pixels.mean()
            open_video(page, address, video.name)
            expect(page.locator(f".stage > {shown}")).to_be_visible()
            assert eventually(lambda read=read: abs(brightness(page) - read) < 5)


def test_questions_wait_their_turn_and_each_keeps_its_own_answer(page, tmp_path, clip):
    with listening(tmp_path, clip, method=(method := GatedMethod())) as address:
        open_video(page, address, "stop.mp4")
        page.keyboard.type("Is it one?\nIs it two?\nIs it three?\n")
        expect(page.locator(".turn .grow")).to_have_text(["Is it three?", "Is it two?", "Is it one?"])
        page.reload()
        expect(page.locator(".ask .busy")).to_contain_text("2 ahead")
        method.opened.set()
        expect(page.locator(".brief")).to_have_text(["three", "two", "one"])
        expect(page.locator(".turns li", has_text="Is it three?").locator(".answer")).to_have_text("three")


def test_a_new_search_replaces_the_one_under_way(page, tmp_path, clip, monkeypatch):
    gate, real = Gate(), Reader.search

    def held(reader, query, *paths, **options):
        if query == "slow":
            gate.wait()
        return real(reader, query, *paths, **options)

    monkeypatch.setattr(Reader, "search", held)
    with listening(tmp_path, clip) as address:
        page.goto(address)
        expect(page.get_by_text("1 line of text")).to_be_visible()
        page.get_by_role("link", name="Search").click()
        search(page, "slow")
        expect(page.get_by_text("Held up")).to_be_visible()
        search(page, "stop")
        expect(page.locator(".summary")).to_have_text("1 result for stop in 1 video")


@pytest.mark.parametrize(("gap", "count"), [(50, 2), (400, 2), (50, 1)], ids=["quick", "slow", "uncounted taps"])
def test_a_double_click_cancels_one_upload(page, tmp_path, gap, count):
    page.route("**/api/videos?name=*.mp4", lambda route: None)  # they never arrive
    files = [{"name": f"{name}.mp4", "mimeType": "video/mp4", "buffer": b"film"} for name in "abc"]
    with listening(tmp_path) as address:
        page.clock.install(time=0)
        page.goto(address)
        page.locator("input[type=file]").set_input_files(files)
        page.clock.pause_at(3600)
        spot = page.get_by_role("button", name="Cancel").last.bounding_box()
        page.mouse.click(spot["x"] + 9, spot["y"] + 9)
        page.clock.run_for(gap)
        page.mouse.down(click_count=count)
        page.mouse.up(click_count=count)
        assert page.locator("#uploads .card").count() == 2
        page.clock.run_for(1000)
        page.mouse.click(spot["x"] + 9, spot["y"] + 9)
        assert page.locator("#uploads .card").count() == 1


def test_back_returns_to_all_as_it_was(page, tmp_path, clip):
    (folder := tmp_path / "library").mkdir()
    for number in range(14):
        draw([Caption("STOP")]).save(folder / f"sign {number:02}.png")
    page.set_viewport_size({"width": 390, "height": 500})

    def leave_and_return(link):
        link.scroll_into_view_if_needed()
        scrolled = page.evaluate("scrollY")
        assert scrolled > 100
        link.dispatch_event("click")
        expect(page.get_by_role("heading", name="Ask", exact=True)).to_be_visible()
        page.go_back()
        eventually(lambda: page.evaluate("scrollY") == scrolled)

    with listening(tmp_path, folder) as address:
        upload(page, address, clip)
        ask(page, "Is it north?")
        expect(page.locator(".ask .answer")).to_have_text("north")
        page.get_by_label("Position").fill("0.3")
        page.get_by_label("Filter the text").fill("sto")
        page.get_by_role("link", name="Library").click()
        press(page, "Remove stop.mp4")
        page.go_back()
        expect(page.locator(".ask .answer")).to_have_text("north")
        expect(page.get_by_label("Filter the text")).to_have_value("sto")
        assert (page.locator("dialog").count(), round(position(page), 1)) == (0, 0.3)

        page.go_forward()
        page.get_by_label("Filter by name").fill("sign")
        expect(page.get_by_text(re.compile("lines? of text"))).to_have_count(14)
        expect(page.locator(".tile")).to_have_count(14)
        leave_and_return(page.get_by_role("link", name="sign 13"))
        expect(page.get_by_label("Filter by name")).to_have_value("sign")

        page.get_by_role("link", name="Search").click()
        search(page, "stop")
        leave_and_return(page.locator(".tile a").last)
        search(page, "museum")
        expect(page.get_by_text("Nothing found")).to_be_visible()
        page.go_back()
        expect(page.locator(".summary")).to_contain_text("results for stop in 15 videos")


def test_a_late_reply_leaves_the_next_screens_address_alone(page, tmp_path, clip):
    held = []
    with listening(tmp_path, clip) as address:
        open_video(page, address, "stop.mp4")
        ask(page, "Is it north?")
        expect(page.locator(".ask .answer")).to_have_text("north")
        page.route("**/api/answers/*", lambda route: held.append(route))
        press(page, "Remove")
        page.goto(searched := f"{address}#/search?text=stop")
        expect(page.locator(".summary")).to_be_visible()
        with page.expect_response("**/api/answers/*"):
            held.pop().fulfill(status=204)
        page.evaluate("fetch('api/server').then(() => {})")
        assert page.evaluate("location.href") == searched


def test_a_live_page_that_slept_through_a_restart_starts_afresh(page, tmp_path, clip):
    with listening(tmp_path, watched=[str(clip)]) as address:
        page.goto(f"{address}#/live")
        expect(page.locator(".events bdi")).to_have_text(["STOP"])
        live = page.request.get(f"{address}api/live/1").json()
        restarted = live | {"since": "2040-01-01T00:00:00Z", "events": [live["events"][0] | {"text": "EXIT"}]}
        page.route("**/api/live/1", lambda route: route.fulfill(json=restarted))
        page.route("**/api/live/1?*", lambda route: route.fulfill(json=restarted | {"events": []}))
        expect(page.locator(".events bdi")).to_have_text(["EXIT"], timeout=10_000)


def test_a_declined_answer_says_what_was_looked_for(page, tmp_path, clip, monkeypatch):
    monkeypatch.setattr(LastWord, "answer", lambda *_: Answer("", 0.1, declined=True, looked_for="<b>the van"))
    with listening(tmp_path, clip) as address:
        open_video(page, address, "stop.mp4")
        ask(page, "Whose van?")
        expect(page.locator(".ask .verdict q")).to_have_text("<b>the van", timeout=10_000)


def test_the_page_follows_a_scan_that_is_cancelled_and_then_needed(page, tmp_path, wide):
    spotter = GatedSpotter()
    with listening(tmp_path, wide, spotter=spotter) as address:
        open_video(page, address, "wide.mp4")
        press(page, "Cancel")
        expect(page.get_by_text("The scan was cancelled")).to_be_visible()
    with listening(tmp_path, wide) as address:
        open_video(page, address, "wide.mp4")
        expect(page.get_by_text("The scan was cancelled")).to_be_visible()
        ask(page, "Is it on?")
        expect(page.get_by_role("listbox")).to_contain_text("STOP")
        expect(page.get_by_text("cancelled")).to_have_count(0)


def test_removing_an_upload_stops_its_question(page, tmp_path, clip):
    method, other = GatedMethod(), shutil.copy(clip, tmp_path / "other.mp4")
    with listening(tmp_path, other, method=method, queue=1) as address:
        upload(page, address, clip)
        ask(page, "Why?")
        expect(page.get_by_text("Held up").last).to_be_visible()
        page.get_by_role("link", name="Library").click()
        press(page, "Remove stop.mp4")
        press(page, "Remove")
        expect(page.locator(".tile")).to_have_count(1)
        assert not list(tmp_path.glob("uploads/.answers/*"))
        next_question = {"question": "Is there room?"}
        assert eventually(lambda: page.request.post(f"{address}api/answers", data=next_question).status == 202)


def test_an_export_menu_stays_on_a_narrow_screen(page, tmp_path, clip):
    page.set_viewport_size({"width": 390, "height": 740})
    with listening(tmp_path, clip) as address:
        open_video(page, address, "stop.mp4")
        for side in ("row", "row-reverse"):  # wherever the layout may put its button
            page.locator(".menu").evaluate("(menu, side) => (menu.parentNode.style.flexDirection = side)", side)
            page.locator("summary").press("Enter")
            expect(page.locator(".menu .card")).to_be_in_viewport(ratio=0.01)
            eventually(lambda: 0 <= (box := page.locator(".menu .card").bounding_box())["x"] <= 390 - box["width"])
            page.keyboard.press("Escape")
