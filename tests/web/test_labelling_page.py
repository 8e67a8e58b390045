"""Labelling in headless Chromium. One server, in this process, is given a new question set for each test."""

import re
import shutil
import threading

import pytest
import uvicorn
from fakes import FakeModel, FixedSpotter, LastWord
from labelling import check_next, with_clips, write_clip
from playwright.sync_api import expect
from web_harness import chromium

from readreel.annotation.labels import Tally
from readreel.annotation.review import reviewed
from readreel.reader import Reader
from readreel.web.app import create_app
from readreel.web.server import listen, page_address
from readreel.web.service import Service
from readreel.web.uploads import Uploads

pytestmark = pytest.mark.slow

PATIENCE = 180_000  # milliseconds, for a machine that is busy
expect.set_options(timeout=PATIENCE)


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    reader = Reader(LastWord(), FakeModel(), FixedSpotter((5, 5, 20, 20)))
    service = Service(reader, [], Uploads(tmp_path_factory.mktemp("uploads"), 10**6))
    server = uvicorn.Server(uvicorn.Config(create_app(service), log_level="warning", timeout_graceful_shutdown=1))
    with listen("127.0.0.1", 0) as listener:
        (thread := threading.Thread(target=server.run, args=[[listener]])).start()
        try:
            with chromium() as browser:
                yield service, page_address(listener, None), browser
        finally:
            server.should_exit = True
            thread.join()


@pytest.fixture
def labels(served, tmp_path):
    served[0].labels = with_clips(tmp_path / "set", 4)
    return served[0].labels


@pytest.fixture
def page(served, labels):
    """Every test also fails on a script error."""
    _, address, browser = served
    faults = []
    with browser.new_context(base_url=address, viewport={"width": 1280, "height": 800}) as context:
        page = context.new_page()
        page.set_default_timeout(PATIENCE)
        page.on("pageerror", faults.append)
        page.goto("#/label")
        yield page
    assert faults == []


def work_as(page, person, part="write"):
    page.evaluate("person => sessionStorage.setItem('person', person)", person)
    page.goto("about:blank")
    page.goto(f"#/label/{part}")
    expect(page.get_by_text("Working as")).to_contain_text(person)


def control(page, name):
    return page.get_by_role("button", name=name, exact=True).or_(page.get_by_role("link", name=name, exact=True))


def press(page, *names):
    """With Enter, since a click where the last one was must wait, to be no double click."""
    for name in names:
        control(page, name).press("Enter")


def box(page, name):
    return page.get_by_label(re.compile(f"^{name}"))


def fill_in(page, **texts):
    for name, text in texts.items():
        box(page, name).fill(text)


def expect_typed(page, **texts):
    for name, text in texts.items():
        expect(box(page, name)).to_have_value(text)


def expect_clip(page, name):
    expect(page.locator(".player")).to_contain_text(name)


def held(page, path):
    """Holds up the next such request. What this returns lets it go."""
    routes = []
    page.route(f"**/api/labels/{path}", lambda route: routes.append(route), times=1)

    def release():
        while not routes:
            page.wait_for_timeout(10)
        routes[0].continue_()

    return release


def double_click(page, name, gap):
    control(page, name).hover()
    for count in (1, 2):
        page.mouse.down(click_count=count)
        page.mouse.up(click_count=count)
        page.wait_for_timeout(gap)


def questions_of(labels):
    return [(each.question, each.answers, each.outcome) for each in reviewed(labels, "Ana", 1)[0].questions]


@pytest.mark.parametrize("gap", [50, 400])
def test_a_double_click_acts_once(page, labels, gap):
    clip = labels.next_to_write("Ana").clip
    for question in ("One?", "Two?", "Three?"):
        labels.write("Ana", clip, question, ["yes"], 1)
    work_as(page, "Ana")
    double_click(page, "Remove: One?", gap)
    double_click(page, "Remove", gap)
    expect(page.locator(".written .asked p")).to_have_text(["Two?", "Three?"])
    double_click(page, "Finish this clip", gap)
    expect_clip(page, "01.mp4")
    for following in ("02.mp4", "03.mp4"):  # here the next clip's Reject comes to lie exactly under the pointer
        double_click(page, "Reject this clip: nothing to ask", gap)
        expect_clip(page, following)
    assert labels.tally() == Tally(1, 1, 2, unchecked=2, kept=0, disagreed=0, flagged=0)


def test_a_half_typed_question_outlasts_a_reload_a_change_of_stage_and_a_slow_save(page, labels):
    typed = {"Question": "Which <b>shop</b>?", "Answers": "Ada's\nAda", "Moment": "1.2"}
    work_as(page, "Ana")
    fill_in(page, **typed)
    page.wait_for_function("() => JSON.stringify(localStorage).includes('time')")
    page.reload()
    expect_typed(page, **typed)
    press(page, "Review")
    expect(page.get_by_text("Nothing here")).to_be_visible()
    page.go_back()
    expect_typed(page, **typed)

    release = held(page, "clips/1/questions")
    press(page, "Save question")
    fill_in(page, Question="Which to")
    release()
    expect(page.locator(".written .asked p")).to_have_text([typed["Question"]])
    expect_typed(page, Question="Which to", Answers="")
    page.reload()
    expect_typed(page, Question="Which to", Answers="")
    press(page, "Finish this clip")
    expect(page.get_by_role("alert")).to_contain_text("is not saved")

    fill_in(page, Question="Which town?", Answers="Alby")
    labels.write("Ana", 1, "Which town?", ["Alby"], 1.2)  # it arrives, and a reload cuts off the reply
    page.reload()
    expect(page.get_by_text("2 of at most 10")).to_be_visible()
    expect_typed(page, Question="", Answers="")
    assert reviewed(labels, "Ana", 1)[0].questions[0].time == pytest.approx(1.2, abs=0.01)


def test_a_check_outlasts_a_reload_and_can_be_undone(page, labels):
    write_clip(labels, ("Which town?", ["Alby"]), ("Which shop?", ["Ada's"]))
    work_as(page, "Ben", "check")
    fill_in(page, Answers="Albi", Moment="1.5")
    for choice in ("A road sign", "Yes"):
        page.get_by_label(choice).check()
    page.reload()
    expect_typed(page, Answers="Albi", Moment="1.5")
    release = held(page, "questions/1/check")
    press(page, "Save and continue")
    expect(box(page, "Answers")).not_to_be_editable()
    release()
    expect(page.locator(".question")).to_have_text("Which shop?")
    expect_typed(page, Answers="", Moment="0")

    press(page, "Undo")
    expect_typed(page, Answers="Albi", Moment="1.5")
    assert "Alby" not in page.content()
    fill_in(page, Answers="Alby")
    press(page, "Save and continue")
    expect(page.locator(".question")).to_have_text("Which shop?")
    assert [(each.answers, each.question_type, each.answer_in_video) for each in labels.kept()] == [
        (["Alby"], "sign", True)
    ]


def test_disagreements_and_flags_are_seen_and_put_right(page, labels):
    write_clip(labels, ("Which town?", ["Albi"]), ("Which shop?", ["<i>Ada's"]), ("What limit?", ["40"]))
    check_next(labels, ["Alby"])
    labels.flag("Ben", 2, "It is unclear")
    check_next(labels, ["40"])
    work_as(page, "Ana", "review")
    expect(page.locator(".outcome")).to_have_text(["Disagreed", "Flagged", "Kept"])
    fill_in(page, Filter="which")
    expect(page.locator(".outcome")).to_have_text(["Disagreed", "Flagged"])
    page.get_by_role("button", name="Disagreed").click()
    expect(page.locator(".answers")).to_have_text(["Albi", "Alby"])
    press(page, "Correct: Which town?")
    fill_in(page, Answers="Alby")
    page.go_back()
    expect(page.locator(".outcome")).to_have_text(["Disagreed"])
    expect_typed(page, Filter="which")
    press(page, "Correct: Which town?")
    expect_typed(page, Answers="Alby", Moment="1")
    press(page, "Save correction")
    expect(page.get_by_text("Nothing here")).to_be_visible()
    assert [(each.id, each.time) for each in labels.kept()] == [(1, 1), (3, 1)]

    work_as(page, "Ben", "review?show=flagged")
    expect(page.locator(".said dd")).to_have_text([re.compile("^Hidden"), "Flag: It is unclear"])
    assert "Ada" not in page.content()
    press(page, "Show answers: Which shop?", "Show answers")
    expect(page.locator(".answers")).to_have_text(["<i>Ada's"])
    press(page, "Take back: Which shop?", "Take back")
    expect(page.get_by_text("Nothing here")).to_be_visible()
    press(page, "Check")
    expect(page.get_by_text("Nothing to check")).to_be_visible()
    assert labels.next_to_check("Cy").question == "Which shop?"


def test_back_closes_a_question_about_removing_and_removes_nothing(page, labels):
    write_clip(labels, ("Which town?", ["Alby"]))
    work_as(page, "Ana")
    press(page, "Review", "Remove: Which town?")
    expect(page.get_by_role("dialog")).to_be_visible()
    page.go_back()
    expect_clip(page, "01.mp4")
    expect(page.get_by_role("dialog")).to_have_count(0)
    assert labels.tally().unchecked == 1


def test_a_long_list_comes_in_pages(page, served, tmp_path):
    served[0].labels = labels = with_clips(tmp_path / "long", 21)
    with labels.transaction() as database:
        database.execute("UPDATE clips SET state = 'rejected', writer = 'ana'")
    work_as(page, "Cy", "review")
    expect(page.locator(".clip-heading")).to_have_count(20)
    press(page, "Next")
    expect(page.get_by_text("Page 2 of 2")).to_be_visible()
    page.reload()
    expect(page.locator(".clip-heading h2")).to_have_text(["00.mp4"])
    press(page, "Reopen 00.mp4")
    expect_clip(page, "00.mp4")
    page.go_back()
    expect(page.locator(".clip-heading")).to_have_count(20)


def test_a_decided_clip_is_reopened(page, labels):
    write_clip(labels, ("Which town?", ["Alby"]))
    work_as(page, "Ana")
    press(page, "Reject this clip: nothing to ask")
    expect_clip(page, "02.mp4")
    press(page, "Undo")
    expect_clip(page, "01.mp4")
    press(page, "Review", "Reopen 00.mp4")
    expect_clip(page, "00.mp4")
    expect(page.get_by_text("1 of at most 10")).to_be_visible()
    assert labels.tally().clips_open == 4


def test_a_deleted_clip_and_a_copy_are_reported_and_the_counts_clear(page, labels):
    write_clip(labels, ("Which town?", ["Alby"]))
    shutil.copy(labels.videos / "03.mp4", labels.videos / "again.mp4")
    work_as(page, "Ana")
    fill_in(page, Question="Which shop?", Answers="Ada's", Moment="1")
    for name in ("00.mp4", "01.mp4"):
        (labels.videos / name).unlink()
    press(page, "Save question")
    expect(page.get_by_role("alert")).to_have_text(re.compile(r"^01\.mp4 is missing"))
    press(page, "Export")
    expect(page.locator(".figures dd")).to_have_text(["2", "0", "0", "0", "0", "0", "0"])
    expect(page.get_by_text("1 clip that the set already has")).to_be_visible()
    press(page, "See which")
    expect(page.get_by_role("heading", name="00.mp4")).to_be_visible()
    press(page, "Remove: Which town?", "Remove")
    expect(page.get_by_text("Nothing here")).to_be_visible()
    assert labels.tally() == Tally(2, 0, 0, 0, 0, 0, 0, clips_missing=0, clips_copied=1)


def test_a_plate_is_warned_of_and_the_checker_decides_by_keyboard_at_390_px(page, labels):
    def reach(target, key="Enter"):
        expect(target).to_be_visible()
        for _ in range(60):
            if target.evaluate("target => target === document.activeElement"):
                assert page.evaluate("document.documentElement.scrollWidth") <= 390
                return page.keyboard.press(key)
            page.keyboard.press("Tab")
        pytest.fail(f"Tab does not reach {target}")

    def type_from(name, *texts):
        expect(box(page, name)).to_be_focused()
        for text in texts:
            page.keyboard.insert_text(text)
            page.keyboard.press("Tab")
        page.keyboard.press("Shift+ArrowUp")

    sign, car = "What does the plate above the bus sign say?", "What is the plate of the white Toyota?"
    page.set_viewport_size({"width": 390, "height": 800})
    expect(box(page, "Your name")).to_be_focused()
    page.keyboard.type("Ana\n")
    for count, (question, answer) in enumerate([(sign, "Zone A" * 20), (car, "AB 12")], 1):
        type_from("Question", question, answer)
        page.keyboard.press("Enter")
        expect(page.locator(".written .notice")).to_contain_text(["licence plate"] * count)
    reach(control(page, f"Correct: {sign}"))
    expect(page.get_by_text("Correct this question")).to_be_visible()
    reach(box(page, "Answers"), "ControlOrMeta+a")
    page.keyboard.insert_text("Zone B")
    reach(control(page, "Save correction"))
    reach(control(page, "Finish this clip"))
    expect_clip(page, "01.mp4")

    work_as(page, "Ben", "check")
    expect(page.locator(".notice")).to_contain_text("licence plate")
    type_from("Answers", "zone b")
    for choice in ("Text", "Yes"):
        reach(page.get_by_label(choice, exact=True), "Space")
    reach(control(page, "Save and continue"))
    expect(page.locator(".question")).to_have_text(car)
    reach(box(page, "Reason"), "End")
    reach(control(page, "Flag"))
    expect(page.get_by_text("Nothing to check")).to_be_visible()
    reach(control(page, "Review"))
    expect(page.get_by_text("Flag: It is about a licence plate")).to_be_visible()
    reach(control(page, f"Take back: {car}"))
    reach(control(page, "Close"))
    assert questions_of(labels) == [(sign, ["Zone B"], "kept"), (car, ["AB 12"], "flagged")]
