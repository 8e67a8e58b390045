"""What the timeline settles for a given plan: a yes or no, a trend, an order, and when to judge every sign."""

from dataclasses import replace

import pytest
from fakes import FakeModel
from media import caption_video
from scans import line, scan_of

from readreel.index.clip import Clip
from readreel.index.index import Index
from readreel.methods.tracked.per_view import bearings, tallies
from readreel.methods.tracked.per_view.answerer import PerView
from readreel.methods.tracked.per_view.verdicts import verdicts
from readreel.methods.tracked.planner import Plan
from readreel.video import Video


@pytest.fixture(scope="module")
def inquire(tmp_path_factory):
    blank = Video(caption_video(tmp_path_factory.mktemp("blank") / "blank.mp4", [], seconds=8, size=(640, 360)))
    answerer = PerView()

    def inquiry(plan, *lines, unclear=()):
        scan = replace(scan_of(*lines, duration=8), unclear=tuple(unclear))
        return answerer.inquiry(Clip(blank, Index(None, supplied=lambda *span: scan)), plan, FakeModel())

    return inquiry


def says(phrase, **more):
    return Plan(f'Does it say "{phrase}"?', "yes_no", check="presence", subject=phrase, is_literal=True, **more)


def for_yes(inquiry):
    return verdicts(inquiry)[0].cues["settled"]


@pytest.mark.parametrize(
    ("phrase", "read", "is_found"),
    [
        ("Landsberg", "Landsbrrg 12", True), ("24/7", "OPEN 247", True), ("247", "OPEN 24/7", True),
        ("p95", "p9S latency", True), ("p95", "p95: 120ms", True), ("p95", "p99 latency", False),
        ("Norton", "Morton", False), ("247", "2.47", False), ("247", "24 7", False), ("50", "so", False),
        ("Platform 12", "Platform 13", False), ("Terminal B", "Terminal A", False),
    ],
)  # fmt: skip
def test_a_slip_of_the_scan_is_found_and_another_word_is_not(inquire, phrase, read, is_found):
    assert (for_yes(inquire(says(phrase), line(read))) > 0) == is_found


def test_a_slip_counts_only_at_the_time_that_is_named(inquire):
    assert for_yes(inquire(says("24/7", which="at", time=1), line("247"))) > 0
    assert for_yes(inquire(says("24/7", which="at", time=7), line("247"))) < 0


def test_an_unclear_line_may_hold_the_words(inquire):
    plan, bakery = says("Landsberg"), line("BAKERY")
    assert for_yes(inquire(plan, bakery)) < for_yes(inquire(plan, bakery, unclear=[line("wvn", y=200)])) < 0
    assert for_yes(inquire(plan, bakery, unclear=[line("Landsbrrg", y=200)])) > 0


@pytest.mark.parametrize(
    ("speeds", "options", "expected"),
    [
        ((30, 80, 50), ("up", "down"), ["up"]),
        ((50, 80, 30), ("increase", "go down"), ["go down"]),
        ((30, 80, 30), ("up", "down"), []),
        ((30,), ("up", "down"), []),
    ],
)
def test_a_trend_runs_from_the_first_value_to_the_last(inquire, speeds, options, expected):
    plan = Plan("Does the speed go up or down?", "choice", subject="speed", options=options)
    lines = [line(f"SPEED {speed}", 2 * at, 2 * at + 1) for at, speed in enumerate(speeds)]
    assert [each.text for each in bearings.options(inquire(plan, *lines))] == expected


def test_a_choice_and_a_verdict_agree_on_the_order(inquire):
    lines = line("KELBY", 0, 2), line("MORTON", 4, 6)
    plan = Plan("Is Morton before Kelby?", "yes_no", check="order", which="before", subject="Morton", anchor="Kelby")
    choice = replace(plan, sort="choice", options=("before", "after"))
    assert for_yes(inquire(plan, *lines)) < 0
    assert [each.text for each in bearings.options(inquire(choice, *lines))] == ["after"]


@pytest.mark.parametrize(("sureness", "is_judged"), [(0.9, True), (0.6, False)])
def test_every_sign_is_judged_only_if_many_are_surely_wanted(inquire, sureness, is_judged):
    inquiry = inquire(Plan("How many shops are there?", "count", sureness, subject="shops"), line("ALDERS"))
    list(tallies.tallies(inquiry))
    assert bool(inquiry.model.chosen) == is_judged


@pytest.mark.parametrize(
    ("question", "expected"),
    [("Is the speed going up or down at the end?", ["down"]), ("After 0:03, does the speed go up or down?", [])],
)
def test_a_trend_keeps_to_the_time_that_is_named(inquire, question, expected):
    plan = Plan(question, "choice", subject="speed", options=("up", "down"))
    lines = [line(f"SPEED {speed}", 2 * at, 2 * at + 1) for at, speed in enumerate((10, 80, 60, 40))]
    assert [each.text for each in bearings.options(inquire(plan, *lines))] == expected
