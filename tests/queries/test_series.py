from dataclasses import replace

import pytest
from media import Caption, caption_video
from scans import line, scan_of

from readreel import Reader
from readreel.geometry import Box
from readreel.queries.fields import as_log, fields_of
from readreel.queries.figures import decimal_mark, figures_in, value_of
from readreel.queries.gauge import Look
from readreel.queries.naming import FITS, scores
from readreel.queries.runs import Run, runs_in, smoothed
from readreel.timeline import Reading, Sighting
from readreel.video import Video


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("- 12.5°C", [("-12.5", -12.5, "°C")]),
        ("\u22120,8 °C", [("-0,8", -0.8, "°C")]),
        ("-$1,234.50", [("-1,234.50", -1234.5, "$")]),
        ("1.234,5 €", [("1.234,5", 1234.5, "€")]),
        ("12 345 678", [("12 345 678", 12345678, None)]),
        ("OOO1OO", [("000100", 100, None)]),
        ("p95 18.891ms", [("18.891", 18.891, "ms")]),
        ("Lap 3/10", [("3/10", 3, None)]),
        ("ARS 2-1 CHE", [("2", 2, None), ("1", 1, None)]),
        ("WORLD 1-2", [("1-2", None, None)]),
        ("1:05 PM", [("1:05 PM", 47100, None)]),
        ("01:02.50", [("01:02.50", 62.5, None)]),
        ("2025-06-2108:15:24", [("2025-06-21", None, None), ("08:15:24", 29724, None)]),
        ("N41.20 W96.10 78km/h", [("41.20", 41.2, None), ("96.10", 96.1, None), ("78", 78, "km/h")]),
        ("35 -KM/H", [("35", 35, "KM/H")]),
        ("5 MAKE", [("5", 5, None)]),
        ("9" * 500, [("9" * 500, None, None)]),
    ],
)
def test_figures_keep_their_signs_marks_and_units(text, expected):
    assert [(figure.text, value_of(figure.text), figure.unit) for figure in figures_in(text)] == expected


@pytest.mark.parametrize(
    ("texts", "last"),
    [(["1,234"], 1234), (["0,987", "1,234"], 1.234), (["1.000.000", "1.234"], 1234), (["0.987", "1.234"], 1.234)],
)
def test_a_display_has_one_decimal_mark(texts, last):
    assert value_of(texts[-1], decimal_mark(texts)) == last


def table(*rows):
    return [line(text, x=150 * x, y=30 * y) for y, row in enumerate(rows) for x, text in enumerate(row)]


BOARD = [*table(["HOME", "GUEST"], ["07", "14"]), line("12:48", x=400, y=200)]
HOSTS = table(["Host", "Errors", "Latency"], ["alpha", "4", "31 ms"], ["beta", "5", "8 ms"])
PINGS = table(["google.com", "min 13ms", "p95 15ms"], ["facebook.com", "min 4ms", "p95 10ms"])
STAMP = [line("2025/06/21 08:15:24 N41.20386 W96.10510 78km/h")]


@pytest.mark.parametrize(
    ("lines", "phrase", "expected"),
    [
        (BOARD, "home score", ["07"]),
        (BOARD, "the away team's points", ["14"]),
        (BOARD, "the score on the right", ["14"]),
        (BOARD, "score", ["07", "14"]),
        (BOARD, "the clock", ["12:48"]),
        (BOARD, "speed", []),
        (HOSTS, "errors on beta", ["5"]),
        (PINGS, "p95 for facebook", ["10"]),
        (PINGS, "min for google.com", ["13"]),
        ([line("6.0 IP, 17 P, 5.81 ERA")], "P", ["17"]),
        ([line("000700"), line("x03", x=200)], "score", ["000700"]),
        (table(["Download", "9 Mbps"], ["Upload", "2 Mbps"]), "sending speed", ["2"]),
        (STAMP, "speed", ["78"]),
        (STAMP, "latitude", ["41.20386"]),
        (table(["5", "11"], ["MAKE", "ATTEMPT"]), "the number of attempts", ["11"]),
        (table(["OUTSIDE TEMP"], ["-4.7"]), "outdoor temperature", ["-4.7"]),
        (table(["OUTSIDE TEMP"], ["-4.7"]), "inside temperature", []),
        (table(["SPD 40", "HR 120"]), "heart rate", ["120"]),
    ],
)
def test_a_name_picks_its_field(lines, phrase, expected):
    fields = fields_of(scan_of(*lines))
    fits = scores(fields, phrase)
    best = [field for field, fit in zip(fields, fits, strict=True) if fit >= max(FITS, 0.93 * max(fits))]
    assert sorted(field.values[0].text for field in best) == expected


def test_a_field_is_one_place_under_one_label():
    timeline = scan_of(line("Dose 5", 0, 1), line("Dose 50", 1, 2), line("Rate 7", 3, 4))
    timeline = replace(timeline, unclear=(line("Dose 58", 1.2, 1.8), line("Dose 60", 2, 3)))
    found = [(field.label, [value.value for value in field.values]) for field in fields_of(timeline)]
    assert found == [("Dose", [5, 50, 60]), ("Rate", [7])]


@pytest.mark.parametrize(
    ("texts", "expected"),
    [
        (
            ["8.12345 38 km/h", "8.1235135 km/h", "8.123605 km/h"],
            [["8.12345", "8.12351", "8.12360"], ["38", "35", "5"]],
        ),
        (["8.1 38 km/h", "8.15 35 km/h"], [["8.1", "8.15"], ["38", "35"]]),
    ],
)
def test_numbers_that_ran_together_are_parted_as_in_other_readings(texts, expected):
    stamp = replace(
        line(texts[0], 0, len(texts)), changes=tuple(Reading(text, n, n + 1) for n, text in enumerate(texts))
    )
    assert [[value.text for value in field.values] for field in fields_of(scan_of(stamp))] == expected


def test_a_log_gives_its_newest_line_and_a_table_is_no_log():
    printed = [line(f"loss={9 - n}", n, 4, y=30 * n) for n in range(3)]
    assert [value[:3] for value in as_log(fields_of(scan_of(*printed))).values] == [
        (0, 1, "9"),
        (1, 2, "8"),
        (2, 4, "7"),
    ]
    assert as_log(fields_of(scan_of(*(replace(each, start=0) for each in printed)))) is None


@pytest.mark.parametrize(
    ("read", "expected"),
    [
        ([("12", 20), ("72", 1), ("12", 20)], ["12"]),
        ([("12", 20), (None, 2), ("12", 20)], ["12"]),
        ([("12", 20), (None, 15), ("12", 20)], ["12", None, "12"]),
        ([("12", 20), ("13", 4), ("12", 20)], ["12", "13", "12"]),
        ([("12", 20), ("18", 1), ("13", 20)], ["12", "13"]),
        ([("12:40", 12), ("1240", 12), ("12:40", 12)], ["12:40"]),
        ([("0130", 20), ("01308", 20), ("0140", 20)], ["0130", "0140"]),
        ([("00130", 20), (None, 9), ("2", 2), (None, 9), ("001308", 20)], ["00130", None, "2", None, "00130"]),
        ([("98", 1), ("99", 1), ("00", 1), ("01", 1)], ["98", "99", "00", "01"]),
    ],
)
def test_slips_go_but_quick_values_and_real_gaps_stay(read, expected):
    runs, frame = [], 0
    for text, frames in read:
        runs.append(Run(frame / 25, (frame + frames) / 25, frames, text and Look(text, None, 0.99, Box(0, 0, 1, 1))))
        frame += frames
    assert [run.text for run in smoothed(runs)] == expected


@pytest.fixture(scope="module")
def panel(tmp_path_factory):
    shown = [("-0,5", 0, 0.7), ("-12,5", 0.7, 0.9), ("3,0", 1.4, 2)]
    captions = [Caption(text, start, end, 30, 70) for text, start, end in shown]
    captions += [Caption("OUTSIDE", x=30, y=30), Caption("INSIDE", x=290, y=30), Caption("21,4", x=290, y=70)]
    return caption_video(tmp_path_factory.mktemp("series") / "panel.mp4", captions, 2, (480, 128))


def test_a_field_is_read_only_when_its_pixels_change(panel):
    class Counting:
        reads = 0

        def watched_at(self, time):
            return Box(25, 68, 140, 108)

        def read(self, frames, expected):
            self.reads += 1
            return Look(str(self.reads), None, 1.0, self.watched_at(0))

    assert [run.frames for run in runs_in(Video(panel).frames(), Counting())] == [7, 2, 5, 6]


@pytest.mark.parametrize("how", [["outdoor"], ["--region", "25,68,140,108"], ["--region", "0,0,240,128"]])
def test_a_value_is_followed_to_the_frame(command, panel, how):
    found = command("series", panel, *how, "--json").lines
    assert [(each["start"], each["end"], each["text"], each["value"]) for each in found] == [
        (0, 0.7, "-0,5", -0.5),
        (0.7, 0.9, "-12,5", -12.5),
        (1.4, 2, "3,0", 3),
    ]


def test_the_result_is_kept(panel, monkeypatch):
    first = Reader().series(panel, "outside")
    monkeypatch.setattr("readreel.queries.series.runs_in", None)
    assert Reader().series(panel, "outside") == first


def test_it_is_written_as_a_table_csv_and_a_plot(command, panel, tmp_path):
    assert command("series", panel, "outside").out.splitlines()[1].split() == ["0:00.0", "0:00.7", "-0,5"]
    assert command("series", panel, "outside", "-o", tmp_path / "a.csv", "--plot", tmp_path / "a.svg").code == 0
    assert (tmp_path / "a.csv").read_text().splitlines()[2].startswith('0.7,0.9,"\'-12,5",-12.5,')
    assert "<svg" in (tmp_path / "a.svg").read_text()


@pytest.mark.parametrize(
    ("arguments", "code", "said"),
    [
        (["the reading"], 1, ["several values", "OUTSIDE", "INSIDE"]),
        (["price"], 1, ["no value is called", "INSIDE", "21,4 ("]),
        (["inside", "--region", "900,0,990,50"], 2, ["480×128"]),
        (["inside", "--plot", "a.mp4"], 2, [".png"]),
    ],
)
def test_a_refusal_says_what_there_is(command, panel, arguments, code, said):
    result = command("series", panel, *arguments)
    assert (result.code, result.out) == (code, "")
    assert all(part in result.err for part in said), result.err


def test_an_unclear_number_that_once_ran_into_its_neighbours_keeps_its_own_place_and_label():
    own, merged = Box(20, 40, 92, 60), Box(20, 40, 240, 60)
    path = tuple(Sighting(n / 4, merged if n == 4 else own) for n in range(8))
    score = replace(line("001300 x02 1-2"), box=merged, path=path)
    [field] = fields_of(replace(scan_of(line("ANNA", x=20, y=18)), unclear=(score,)))
    assert (field.box, field.label, field.values[0].text) == (own, "ANNA", "001300")
