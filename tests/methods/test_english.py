"""A question's own words, and the sort of answer that it expects."""

import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from readreel.methods.tracked.per_view.expectation import fits, is_refusal, misses_length
from readreel.numerals import number_in
from readreel.views.english import keywords, moment_in
from readreel.words import words


@pytest.mark.parametrize(
    ("expects", "fit", "misfit"),
    [
        ("price", "£2.50", "coffee"),
        ("number", "40 mph", "speed limit"),
        ("text", "ABC", "yes"),
        ("direction", "to the left", "exit"),
        ("colour", "dark blue", "van"),
        ("address", "example.org", "example"),
        ("name", "Alders", "12"),
        ("text", "ROAD CLOSED", "no"),
        ("phone", "(01632) 960 123", "24/7"),
        ("name", "No Doubt", "There is no winner shown"),
    ],
)
def test_expectations(expects, fit, misfit):
    assert (fits(expects, fit), fits(expects, misfit)) == (True, False)


@pytest.mark.parametrize(
    ("question", "fit", "misfit"),
    [
        ("Which three letters are on the door?", "B.B.C", "NEWS"),
        ("Which two words are at the top?", "for sale", "sale"),
    ],
)
def test_a_question_may_say_how_long_its_answer_is(question, fit, misfit):
    assert (misses_length(question, fit), misses_length(question, misfit)) == (False, True)


def test_parts_of_a_question():
    assert [moment_in(f"What is at the {where}?") for where in ("start", "end of the clip", "end of the road")] == [
        *(-1, 1, 0)
    ]
    assert not is_refusal("NO PARKING")


@pytest.mark.parametrize(
    ("text", "number"), [("$1,250.50", 1250.5), ("3,5 t", 3.5), ("A-40", 40), ("-5°", -5), ("1,234,567", 1234567)]
)
def test_numbers(text, number):
    assert number_in(text) == number


VOCABULARY = "is the what which side of left or before above next to colour three letters 40 1,5.2 ( \\ ? 门".split()  # noqa: SIM905


@given(st.one_of(st.text(), st.lists(st.sampled_from(VOCABULARY)).map(" ".join)))
def test_any_text_can_be_taken_apart(question):
    assert set(keywords(question)) <= set(words(question))
    assert fits("text", question) == (words(question) not in ([], ["yes"], ["no"]) and not is_refusal(question))
    assert math.isnan(number_in(question)) or any(map(str.isdigit, question))
