"""Taking questions apart."""

import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from readreel.methods.tracked.expectation import expected_of, is_refusal
from readreel.methods.tracked.forms import form_of
from readreel.numerals import number_in
from readreel.views.english import is_closed, keywords, moment_in, plain, relation_in, sought_in
from readreel.words import words


@pytest.mark.parametrize(
    ("question", "parts"),
    [
        ("Which side of the bank is the cafe on?", ("side", "the cafe on", "the bank", "")),
        ("is the toll sign to the left or to the right", ("side", "the toll sign", "", "")),
        ("Is the bank at our left or the right of the cafe?", ("side", "the bank", "the cafe", "")),
        ("Does the bank appear later than the cafe?", ("order", "the bank", "the cafe", "later")),
        ("Is the limit 40 mph?", ("value", "the limit", "40 mph", "")),
        ("Is the logo in the top half?", ("placement", "the logo", "", "top")),
        ("Did we see the bank after the cafe?", ("order", "the bank", "the cafe", "after")),
        ("Is the fare higher than $3?", ("comparison", "the fare", "$3", "higher than")),
        ('Does the sign say "no entry"?', ("presence", "no entry", "the sign", "say")),
        ("What's the color of the exit sign?", ("colour", "the exit sign", "", "")),
    ],
)
def test_forms(question, parts):
    assert form_of(question)[1:] == parts


@pytest.mark.parametrize(
    "question",
    [
        "What is the speed limit?",
        "Could you please tell me the name of the bakery?",
        "Do you know what the sign says?",
        "Was steht auf dem Schild?",
        "Should we keep left or right?",
        "Is the arrow pointing left or right?",
        "Which side of the road do the cars drive on?",
    ],
)
def test_other_open_questions_are_left_to_the_model(question):
    assert (form_of(question), is_closed(question)) == (None, False)


@pytest.mark.parametrize(
    "question",
    [
        "In the video, is the bakery open?",
        "Is Selwick listed first?",
        "Is the bakery named Smiths?",
        "Is parking allowed after 6pm?",
        "Is the limit at least 30?",
        "Is the limit not 40?",
        "Is the prize over 1 million?",
    ],
)
def test_so_are_closed_ones_that_no_form_fits_whole(question):
    assert (form_of(question), is_closed(question)) == (None, True)


@pytest.mark.parametrize(
    ("question", "fits", "misfits"),
    [
        ("How much is a coffee?", "£2.50", "coffee"),
        ("What's the speed limit?", "40 mph", "speed limit"),
        ("What is written on the number plate?", "ABC", "yes"),
        ("Which three letters are on the door?", "B.B.C", "NEWS"),
        ("Which two words are at the top?", "for sale", "sale"),
        ("Which way is the exit?", "to the left", "exit"),
        ("What colour is the van?", "dark blue", "van"),
        ("Which website is shown?", "example.org", "example"),
        ("Which shop has discount posters?", "Alders", "yes"),
        ("What is the word on the closed sign?", "ROAD CLOSED", "no"),
        ("Ist der Laden offen?", "yes", "?"),
        ("Who won?", "No Doubt", "There is no winner shown"),
    ],
)
def test_expectations(question, fits, misfits):
    assert expected_of(question).fits(fits)
    assert not expected_of(question).fits(misfits)


def test_parts_of_a_question():
    assert relation_in("Which shop is next to the bank on this street?") == ("beside", "next to", "the bank")
    assert sought_in("What is the shoe shop called?") == "shoe shop"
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
    form = form_of(question)
    assert form is None or form.subject in plain(question)
    assert set(keywords(question)) <= set(words(question))
    assert expected_of(question).fits(question) in (True, False)
    assert math.isnan(number_in(question)) or any(map(str.isdigit, question))
