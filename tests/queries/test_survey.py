import json
from dataclasses import replace

import numpy as np
import pytest
from fakes import FakeModel, FixedSpotter
from media import Caption, counting_video, draw
from scans import line, scan_of

from readreel.errors import VideoError
from readreel.geometry import Box
from readreel.index.index import Index
from readreel.models.embedder import Embedder
from readreel.queries.genres import GENRES, genre_above, genre_called
from readreel.queries.hits import Found, Listed
from readreel.queries.hunches import HOPELESS, SURE, Hunches
from readreel.queries.namesakes import Prospect, joined
from readreel.queries.wording import WEIGHTS
from readreel.reader import Reader
from readreel.timeline import Sighting


@pytest.mark.parametrize(
    ("kind", "same", "above"),
    [
        ("the names of all shops", "shop", "shop"),
        ("Speed limits", "speed limit", "speed limit"),
        ("road names", "street", "street"),
        ("road signs", "rule", "rule"),
        ("speed limits over 50", None, "speed limit"),
        ("Italian restaurants", None, "shop"),
        ("street food stalls", None, None),
    ],
)
def test_a_kind_is_a_genre_a_part_of_one_or_neither(kind, same, above):
    assert (genre_called(kind), same or genre_above(kind)) == (same, above)


def test_the_weights_are_those_of_the_genres():
    assert np.load(WEIGHTS)["genres"].tolist() == list(GENRES)


@pytest.mark.parametrize(
    ("kind", "listed", "doubtful", "skipped"),
    [
        ("shop names", "OAKHURST\nFLORIST", "Zenvo", "Ashgrove Avenue"),
        ("street names", "Ashgrove Avenue", "中山路", "Ashgrove 12\nThornby 40"),
        ("speed limit signs", "SPEED\nLIMIT\n35", "50", "SAVE 50%"),
        ("bakeries", "Oakhurst Bakery", "Chez Paul", "555-201-7788"),
        ("exit signs", "EXIT", "Way out", "$4.99"),
    ],
)
def test_words_settle_what_they_can(kind, listed, doubtful, skipped):
    yes, maybe, no = Hunches(kind, Embedder()).chances([listed, doubtful, skipped])
    assert yes >= SURE > maybe >= HOPELESS > no


@pytest.mark.parametrize(("among_shops", "rows", "portraits"), [(False, 1, 0), (True, 3, 1)])
def test_one_frame_rules_out_bare_names_where_there_is_no_shop(tmp_path, monkeypatch, among_shops, rows, portraits):
    """Among shops, only the smaller name needs a picture of its own."""
    texts = "Zenvo", "Oakhurst Bakery", "Kolmexa", "SAVE 50%"
    scan = scan_of(*(line(text, y=60 * n) for n, text in enumerate(texts)))
    monkeypatch.setattr(Index, "scan", lambda *_: scan)
    draw([Caption("")], size=(640, 360)).save(tmp_path / "a.png")
    wanted = ("Zenvo", "Kolmexa", "shop front")[: 2 + among_shops]
    model = FakeModel(relevance=lambda prompt: 0.99 if any(word in prompt.text for word in wanted) else 0.01)
    assert len(Reader(model=model).find("shop names", tmp_path / "a.png").hits) == rows
    assert sum(any(text in prompt.text for text in texts) for prompt, _ in model.chosen) == portraits


@pytest.mark.parametrize(("spacing", "rows"), [(28, 0), (130, 8)])
def test_the_entries_of_a_directory_are_no_shop_fronts(tmp_path, monkeypatch, spacing, rows):
    names = "Oakhurst Bakery,Zenvo Florist,Kolmexa Shoes,Ashby Books,Tarn Pharmacy,Quill Cafe,Brandt Hotel,Ulm Pizza"
    scan = scan_of(
        *(line(text, x=400 * (n % 2) * (spacing > 99), y=spacing * n) for n, text in enumerate(names.split(",")))
    )
    monkeypatch.setattr(Index, "scan", lambda *_: replace(scan, height=1080))
    draw([Caption("")], size=(640, 1080)).save(tmp_path / "a.png")
    model = FakeModel(relevance=lambda prompt: 0.01 if "N/A" in prompt.text else 0.99)
    assert len(Reader(model=model).find("shop names", tmp_path / "a.png").hits) == rows


def test_a_doubtful_shop_is_listed_only_on_request(tmp_path, monkeypatch):
    monkeypatch.setattr(Index, "scan", lambda *_: scan_of(line("Zenvo")))
    draw([Caption("")], size=(1280, 360)).save(tmp_path / "a.png")
    chances = {"Zenvo": 0.65, "shop front": 0.99, "": 0.01}
    reader = Reader(model=FakeModel(relevance=lambda prompt: next(v for k, v in chances.items() if k in prompt.text)))
    rows = [len(reader.find("shop names", tmp_path / "a.png", min_score=least).hits) for least in (None, 0.5)]
    assert rows == [0, 1]


def rows_of(lines, are_businesses):
    signs = [replace(scan_of(each).signs[0], id=n) for n, each in enumerate(lines)]
    return [each.sign for each in joined([Prospect(sign, 0.9) for sign in signs], are_businesses)]


@pytest.mark.parametrize(
    ("second", "texts"),
    [
        (line("Oakhurst Bakery", x=300), ["Oakhurst Bakery"]),
        (line("OAKHURST", 8, 9), ["Oakhurst Bakery"]),
        (line("Oakhurst Bakry", 1, 2, y=200), ["Oakhurst Bakery"]),
        (line("Oakhurst Bakery", 60, 62), ["Oakhurst Bakery"] * 2),
        (line("Oakhurst Hotel", 1, 3, y=200), ["Oakhurst Bakery", "Oakhurst Hotel"]),
        (line("Lindale Bakery", 1, 3, y=24), ["Oakhurst Bakery", "Lindale Bakery"]),
    ],
)
def test_a_shops_signs_make_one_row(second, texts):
    assert [sign.text for sign in rows_of([line("Oakhurst Bakery"), second], True)] == texts


def well_read(text, start, end, height=20):
    box = Box(0, 0, 12 * len(text), height)
    path = tuple(Sighting(time, box) for time in np.linspace(start, end, 5))
    return replace(line(text, start, end), confidence=0.999, box=box, path=path)


@pytest.mark.parametrize(
    ("first", "second", "rows"),
    [
        ("SPAR", "Sparkasse", 2),
        ("ALDI", "Pizzeria Garibaldi", 2),
        ("SPAR", "Spar Express", 1),
        ("OakHill", "Oak Hill Inn", 1),
    ],
)
def test_a_well_read_name_is_in_another_only_as_whole_words(first, second, rows):
    assert len(rows_of([well_read(first, 0, 3), well_read(second, 15, 18)], True)) == rows


def test_a_large_trade_word_does_not_swallow_the_shops_of_that_trade():
    lines = [well_read("PIZZA", 0, 3, 90), well_read("Pizza Hut", 8, 10), well_read("Domino's Pizza", 20, 22)]
    assert [sign.text for sign in rows_of(lines, True)] == ["Pizza Hut", "Domino's Pizza"]


@pytest.mark.parametrize(
    ("second", "rows"),
    [
        (line("40", 4, 6), 1),
        (line("40", 5.9, 7), 1),
        (line("40", 4, 6, x=300), 2),
        (line("30", 4, 6), 2),
        (line("40", 7, 9), 2),
    ],
)
def test_a_short_sign_that_is_back_in_its_place_is_one(second, rows):
    assert len(rows_of([line("40", 0, 3), second], False)) == rows


def test_a_name_and_the_trade_under_it_make_one_row():
    [sign] = rows_of([line("Bakery", y=36), line("Oakhurst")], True)
    assert (sign.text, sign.box) == ("Oakhurst\nBakery", (0, 0, 96, 56))


@pytest.mark.parametrize(
    ("second", "rows"),
    [(line("LIMIT 40", 3.5, 5, x=90), 1), (line("LIMIT 40", 1, 3, x=400), 2), (line("LIMIT 30", 3.5, 5), 2)],
)
def test_a_sign_that_was_hidden_for_a_moment_is_one_but_twins_are_two(second, rows):
    assert len(rows_of([line("LIMIT 40"), second], False)) == rows


def test_a_long_video_gives_rows_before_its_scan_is_done(tmp_path, monkeypatch):
    monkeypatch.setattr("readreel.scan.scanner.PART", 1.0)
    monkeypatch.setattr("readreel.queries.find.SETTLING", 0.25)
    lines, ends = [line("STOP", 0.1, 0.5), line("YIELD", 0.6, 1.4, y=20), line("SLOW", 3, 4)], []

    def scan(index, path, start, end):
        ends.append(end)
        seen = (each for each in lines if each.start < end and each.end > start)
        return scan_of(*(replace(each, end=min(each.end, end)) for each in seen))

    monkeypatch.setattr(Index, "scan", scan)
    (spotter := FixedSpotter()).identity = "fixed"
    pieces = Reader(model=FakeModel(), spotter=spotter).find_each("all signs", counting_video(tmp_path / "a.mp4"))
    assert [(row.text, row.end, ends[-1]) for piece in pieces for row in piece.hits] == [
        ("STOP", 0.5, 1),
        ("YIELD", 1.4, 2),
        ("SLOW", 4, np.inf),
    ]


@pytest.mark.parametrize("form", ["table", "json", "csv"])
def test_each_row_is_printed_before_the_next_is_sought(command, capsys, monkeypatch, form):
    def find_each(*_, **__):
        yield Found([Listed.of(scan_of(line("=STOP")).signs[0], "a.mp4", 0.9)], [], [])
        assert {"csv": "'=STOP"}.get(form, "=STOP") in capsys.readouterr().out
        yield Found([], [], [VideoError("b.mp4 is broken")])

    monkeypatch.setattr(Reader, "find_each", find_each)
    finished = command("find", "signs", "a.mp4", "--stream", "--format", form)
    assert (finished.code, finished.out, finished.err.count("b.mp4 is broken")) == (1, "", 1)


def test_a_streamed_map_needs_a_file(command, monkeypatch, tmp_path):
    row = Listed.of(scan_of(line("STOP")).signs[0], "a.mp4", 0.9)
    monkeypatch.setattr(Reader, "find_each", lambda *_, **__: iter([Found([row], [], [])]))
    assert command("find", "signs", "a.mp4", "--stream", "--format", "geojson").code == 2
    assert "STOP" in command("find", "signs", "a.mp4", "--stream", "-o", tmp_path / "a.geojson").out
    assert len(json.loads((tmp_path / "a.geojson").read_text())["features"]) == 1
