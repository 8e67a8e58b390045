import pytest
from hypothesis import given
from hypothesis import strategies as st

from readreel.geometry import Box
from readreel.scan.spotter import Recognition
from readreel.scan.vote import Ballot, vote
from readreel.timeline import Sighting


def ballot(text, time=0, height=20, doubtful=""):
    reading = Recognition(text, tuple(0.6 if letter in doubtful else 0.99 for letter in text))
    return Ballot(Sighting(time, Box(0, 0, len(text) * height / 2, height)), reading, height, True)


def test_characters_are_voted_on_one_by_one():
    ballots = [ballot("HARB0UR", doubtful="0"), ballot("HAR8OUR", doubtful="8"), ballot("NARBOUR", doubtful="N")]
    assert vote(ballots).text == "HARBOUR"


def test_the_clearest_sighting_is_the_largest_that_agrees():
    verdict = vote([ballot("EXIT 47", 0, 12), ballot("EXIT 47", 1, 30), ballot("EXIT", 2, 34)])
    assert (verdict.text, verdict.clearest.time) == ("EXIT 47", 1)


@pytest.mark.parametrize(
    ("longer", "agrees"),
    [
        ("Exit Gate 12", True),
        ("Gate 12 Taxis", True),
        ("Gate 1234", False),
        ("Tollgate 12", False),
        ("G Lounges", False),
    ],
)
def test_a_sighting_that_ran_into_a_neighbour_casts_no_doubt_but_a_longer_word_does(longer, agrees):
    verdict = vote([*[ballot("Gate 12")] * 4, ballot(longer)])
    assert verdict.text == "Gate 12"
    assert (verdict.confidence == pytest.approx(0.99)) is agrees


@given(st.text("ABC 12", min_size=1, max_size=9).filter(str.strip), st.text("ABC 12", min_size=1, max_size=9))
def test_one_stray_reading_never_outvotes_many(text, stray):
    assert vote([*[ballot(text)] * 11, ballot(stray)]).text == text
