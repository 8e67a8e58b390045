"""Screens written by hand, gathered into drafts."""

from random import Random
from string import ascii_lowercase
from types import SimpleNamespace

import numpy as np
import pytest

from readreel.geometry import Box
from readreel.scan.screens import drafts
from readreel.scan.screens.changes import scroll_between, survives
from readreel.scan.screens.pieces import Piece
from readreel.scan.screens.snapshots import Snapshot
from readreel.scan.spotter import Recognition

CHANGED = SimpleNamespace(is_unchanged_in=lambda frame: False)


def piece(text, x=100, row=0, doubtful=()):
    box = Box(x, 150 + 60 * row, x + 14 * len(text), 180 + 60 * row)
    confidences = tuple(0.6 if at in doubtful else 0.99 for at in range(len(text)))
    return Piece(Recognition(text, confidences), box, box, None, CHANGED)


@pytest.fixture
def shown(monkeypatch):
    """The text and start of each section, from slides of a title and a piece that stay for so many seconds."""
    monkeypatch.setattr(drafts, "laid_out", lambda pieces: pieces[-1].text)

    def show(*slides):
        time, screens = 0.0, []
        for body, seconds in slides:
            frame = SimpleNamespace(time=time, end=time + seconds, grey=np.zeros((720, 1)))
            screens.append(Snapshot(frame, [piece("Results", row=-1), body], time, True))
            time += seconds
        return [(section.text, section.start) for section in drafts.screens_of([*screens, time])]

    return show


@pytest.mark.parametrize(
    ("seconds", "kept"),
    [
        ([60, 1, 1, 1, 60, 60, 60], [(0, 0), (1, 60), (2, 61), (3, 62), (4, 63), (5, 123), (6, 183)]),
        ([60, 1, 1, 1, 1, 60, 60], [(0, 0), (5, 60), (6, 124)]),
        ([1] * 7, [(6, 0)]),
    ],
)
def test_values_that_are_held_are_never_lost_to_a_meter(shown, seconds, kept):
    texts = [f"Year {2015 + n} revenue {100 + 7 * n}" for n in range(7)]
    assert shown(*zip(map(piece, texts), seconds, strict=True)) == [(texts[n], start) for n, start in kept]


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (piece("5"), piece("25")),
        (piece("Dose 5"), piece("Dose 50")),
        (piece("Dose 5"), piece("Dose 5.5")),
        (piece("Type A"), piece("Type AB")),
        (piece("5"), piece("25", x=86)),
        (piece("5"), piece("-5", x=86)),
        (piece("legal"), piece("illegal")),
        (piece("legal"), piece("not legal", x=72)),
        (piece("<"), piece(">")),
        (piece("if count < limit: return", doubtful=[0]), piece("if count > limit: return", doubtful=[0])),
        (piece("Rates will increase demand", doubtful=[0]), piece("Rates will decrease demand", doubtful=[0])),
        (piece("a dose of 5 mg daily", doubtful=[10]), piece("a dose of 25 mg daily")),
    ],
)
def test_slides_that_differ_a_little_are_both_kept(shown, first, second):
    assert shown((first, 60), (second, 60)) == [(first.text, 0), (second.text, 60)]


@pytest.mark.parametrize(
    ("first", "seconds", "second"),
    [
        ("ping -c 5", 1, "ping -c 50"),
        ("cd Doc", 60, "cd Documents"),
        ("Dose 5", 60, "Dose 5 mg"),
        ("Step 1", 60, "Step 1 then Step 10"),
    ],
)
def test_a_row_that_is_typed_on_appears_once(shown, first, seconds, second):
    assert shown((piece(first), seconds), (piece(second), 60)) == [(second, 0)]


@pytest.mark.parametrize(
    ("old", "now"),
    [
        (piece("git sta_"), [piece("git status")]),
        (piece("git status", x=128), [piece("$ git status")]),
        (piece("git status"), [piece("git"), piece("status", x=156)]),
        (piece("First point"), [piece("First point", x=70)]),
        (piece("First point"), [piece("First paint", doubtful=[7])]),
        (piece("First point"), [piece("First pint", doubtful=[7])]),
        (piece("}"), []),
    ],
)
def test_text_that_is_typed_on_or_misread_in_a_doubtful_place_survives(old, now):
    assert survives(old, now)


def counted(monkeypatch, owner, name):
    calls, original = [], getattr(owner, name)
    monkeypatch.setattr(owner, name, lambda *arguments: calls.append(1) or original(*arguments))
    return calls


@pytest.mark.parametrize("numbered", [True, False])
def test_a_slide_is_not_compared_with_every_other(shown, monkeypatch, numbered):
    rng = Random(0)
    texts = [f"Step {n} of the talk" if numbered else "".join(rng.choices(ascii_lowercase, k=24)) for n in range(200)]
    comparisons = counted(monkeypatch, drafts, "survives")
    slides = [(piece(text, doubtful=[0]), 60) for text in [*texts, texts[50]]]
    assert [text for text, _ in shown(*slides)] == texts
    assert len(comparisons) < 10 * len(texts)


@pytest.mark.parametrize(
    "again",
    [piece("First paint", doubtful=[7]), piece("First point, and more"), piece("First"), piece("$ First point", x=72)],
)
def test_a_slide_that_returns_misread_longer_or_shorter_is_known(shown, again):
    assert [start for _, start in shown((piece("First point"), 60), (piece("Other"), 60), (again, 60))] == [0, 60]


def test_identical_lines_that_scroll_are_not_compared_with_every_other(monkeypatch):
    before = [piece("Request timed out", row=row) for row in range(80)]
    comparisons = counted(monkeypatch, Box, "overlaps")
    assert scroll_between(before, [*before[:-1], piece("Done", row=79)]) == (60, [], before[:1])
    assert len(comparisons) < 10 * len(before)
