"""Texts that mean different things are never taken for one another."""

import pytest
from fakes import FixedSpotter
from hypothesis import given
from hypothesis import strategies as st
from media import Caption, caption_video
from scans import line, scan_of

from readreel.methods.tracked.per_view.quotes import quote_of
from readreel.queries.phrase import Phrase
from readreel.reader import Reader
from readreel.scan.fragments import mend
from readreel.scan.spotter import Recognition
from readreel.views.scenery import Scenery
from readreel.words import squeezed, words

DIFFERENT = [
    ("-5", "5"),
    ("\u22125 °C", "5 °C"),
    ("-$20", "$20"),
    (".5", "5"),
    ("दिन", "दान"),
    ("がき", "かき"),
    ("ข่าว", "ขาว"),
]


@pytest.mark.parametrize(("one", "other"), DIFFERENT)
def test_a_sign_or_a_mark_makes_another_word(one, other):
    assert squeezed(one) != squeezed(other)
    assert Phrase(one).score(other) == Phrase(other).score(one) == 0
    assert Phrase(one).score(f"at {one} now") == 1


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("I-95", ["i", "95"]),
        ("9-5", ["9", "5"]),
        ("No.5", ["no", "5"]),
        ("Café -3,5", ["cafe", "-3,5"]),
        ("气温-5", ["气", "温", "-5"]),
    ],
)
def test_a_hyphen_is_no_minus(text, expected):
    assert words(text) == expected


@given(st.text())
def test_any_text_splits_into_words_without_spaces(text):
    assert all(word.split() == [word] for word in words(text))


@pytest.mark.parametrize("texts", [("1,5 km", "15 km"), ("15 km", "1,5 km"), ("-5 °C", "5 °C"), ("10:05", "1005")])
@pytest.mark.parametrize("seconds", [0.5, 2])
def test_mending_keeps_numbers_apart(texts, seconds):
    pieces = [line(text, n * seconds, (n + 1) * seconds) for n, text in enumerate(texts)]
    assert sorted(track.text for track in mend(pieces)) == sorted(texts)


def test_a_caption_that_gains_a_comma_is_another_caption(tmp_path):
    video = caption_video(tmp_path / "a.mp4", [Caption("Summit 15 km", 0, 1.95), Caption("Summit 1,5 km", 1.95, 4)])
    assert [track.text for track in Reader().scan(video).tracks] == ["Summit 15 km", "Summit 1,5 km"]


@pytest.mark.parametrize(("answer", "shown"), [("10:45", "10:05"), ("Gate 12", "Gate 13"), ("2345", "12345")])
def test_another_number_is_no_evidence(answer, shown):
    view = Scenery(scan_of(line(shown))).whole(0)
    assert quote_of(answer, view) is None
    assert quote_of(shown, view).text == shown


def test_a_reading_is_not_changed_to_match_another_sign(tmp_path):
    class TwoGates:
        def detect(self, pixels, scale):
            return FixedSpotter((20, 20, 140, 60), (300, 200, 420, 240)).detect(pixels, scale) * (len(pixels) == 270)

        def read(self, pixels, lines):
            return [
                Recognition("Gate A", (0.98,) * 6) if q[0, 0] < 99 else Recognition("Gate B", (1.0,) * 6) for q in lines
            ]

    video = caption_video(tmp_path / "a.mp4", [], 1, panning=True)
    assert sorted(track.text for track in Reader(spotter=TwoGates()).scan(video).tracks) == ["Gate A", "Gate B"]
