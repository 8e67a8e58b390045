"""Answers from fields and tables, on scans written by hand, with a model that is no help."""

from dataclasses import replace

import pytest
from fakes import FakeModel
from media import Caption, caption_video
from scans import line, scan_of

from readreel import Reader
from readreel.index.clip import Clip
from readreel.index.index import Index
from readreel.methods.tracked.per_view.answerer import PerView
from readreel.queries.fields import Value
from readreel.queries.figures import figures_like, fullest
from readreel.screen import Cell, Screen, Table
from readreel.video import Video


@pytest.fixture(scope="module")
def blank(tmp_path_factory):
    return Video(caption_video(tmp_path_factory.mktemp("blank") / "blank.mp4", [], seconds=4, size=(640, 360)))


def changing(*texts, **place):
    return [line(text, at, at + 1, **place) for at, text in enumerate(texts)]


def fixed(*rows):
    return [line(text, 0, 4, 200 * x, 30 * y) for y, row in enumerate(rows) for x, text in enumerate(row)]


def guess(video, scan, question):
    clip = Clip(video, Index(None, supplied=lambda *span: scan))
    return PerView().answer(clip, question, FakeModel(lambda prompt: "Not visible.")).best_guess


DASH = [*changing("52 km/h", "50 km/h", "48 km/h", "50 km/h"), *changing(*(f"09:15:0{n}" for n in range(4)), y=200)]
HOSTS = [
    line("alder.com", 0, 4),
    *changing("p95 15ms", "p95 31ms", "p95 12ms", "p95 14ms", x=200),
    line("birch.com", 0, 4, y=30),
    *changing("p95 44ms", "p95 45ms", "p95 46ms", "p95 47ms", x=200, y=30),
]
RACE = [*changing("50 km/h", "60 km/h", "70 km/h"), *changing("LAP 1", "LAP 2", "LAP 3", y=200)]
GAUGE = [line("COM 4", 0, 4), *changing("21.5", "22.0", "22.5", "23.0", y=200)]


@pytest.mark.parametrize(
    ("lines", "question", "expected"),
    [
        (DASH, "What time does the clock show when the speed first drops to 50?", "09:15:01"),
        (DASH, "How fast was I going at 09:15:02?", "48 km/h"),
        (DASH, "How fast was I going at 0:02.5?", "48 km/h"),
        (RACE, "What was the speed of car 2 at the end?", "70 km/h"),
        (HOSTS, "What is the final p95 for alder.com?", "14 ms"),
        (HOSTS, "What is the highest p95 for alder.com?", "31 ms"),
        (GAUGE, "What is the very first reading on the display?", "21.5"),
        (GAUGE, "What number comes after 22.0?", "22.5"),
        (fixed(["Ping", "18 ms"], ["Upload", "2.5 Mbps"]), "What was my latency?", "18 ms"),
        (fixed(["[F5] Wrap: OFF"], ["[F6] Colours: ON"]), "Which key toggles wrap?", "F5"),
    ],
)
def test_a_value_is_picked_from_its_field(blank, lines, question, expected):
    assert guess(blank, scan_of(*lines), question) == expected


def test_a_table_of_one_row_needs_no_row_named(blank):
    lines = fixed(["town", "county"], ["Kelby", "Morton"])
    cells = [Cell(each.text, each.box) for each in lines]
    header, row = tuple(cells[:2]), tuple(cells[2:])
    screen = Screen("town  county\nKelby  Morton", 0, 4, 2, rows=(header, row), tables=(Table(header, (row,)),))
    assert guess(blank, replace(scan_of(*lines), screens=(screen,)), "What is in the county column?") == "Morton"


def test_a_change_in_the_last_frames_gives_the_last_value(tmp_path, monkeypatch):
    monkeypatch.setenv("READREEL_ANSWERER", "per-view")
    video = caption_video(tmp_path / "a.mp4", [Caption("LAP 60", 0, 1.8), Caption("LAP 59", 1.8, 2)], 2, (240, 96))
    assert Reader(model=FakeModel(lambda prompt: "60")).ask(video, "What is the last lap?").best_guess == "59"


def test_one_reading_with_a_stray_space_splits_no_other():
    readings = ["Loss 0.5 12", "Loss 0.4567"]
    assert [figure.text for figure in figures_like(readings[1], fullest(readings))] == ["0.4567"]


@pytest.mark.parametrize(
    ("question", "moment"), [("What is the speed at the very start?", 0), ("How fast was I going at 0:30?", 30)]
)
def test_only_the_moment_that_is_asked_about_is_read_closely(monkeypatch, tmp_path, question, moment):
    def read_closely(clip, field, during=None):
        spans.append(during)
        return [Value(max(0, during[0]), during[1], "77", 77, "km/h", field.box)]

    spans, scan = [], scan_of(*changing(*(f"{number} km/h" for number in range(10, 70))))
    monkeypatch.setattr("readreel.methods.tracked.per_view.values.read_closely", read_closely)
    clip = Clip(Video(caption_video(tmp_path / "minute.mp4", [], seconds=60, size=(160, 90))), Index(None))
    clip.once("scan", lambda: scan)
    assert PerView().answer(clip, question, FakeModel(lambda prompt: "Not visible.")).best_guess == "77 km/h"
    [(start, end)] = spans
    assert start <= moment < end <= max(0, start) + 5
