import pytest
from hypothesis import given
from hypothesis import strategies as st

from readreel.evaluation.intervals import Bootstrap
from readreel.evaluation.metrics import accuracy, anls, exact_match, normalised
from readreel.evaluation.predictions import Prediction
from readreel.evaluation.questions import Question
from readreel.evaluation.scores import paired_difference, score
from readreel.geometry import Box


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        ("The Two Towers.", "2 towers"),
        ("1,000", "1000"),
        ("3.50", "3.50"),
        ("www.shop.com", "wwwshopcom"),
        ("Li-Ning", "li ning"),
        ("stop - go-kart", "stop gokart"),
        ("dont", "don't"),
        ("Domino's", "domino 's"),
        ("8:36", "8:36"),
    ],
)
def test_normalisation(answer, expected):
    assert normalised(answer) == expected


@pytest.mark.parametrize(("guess", "expected"), [(" ABCD ", 1), ("abcx", 0.75), ("abxx", 0.5), ("axxx", 0), ("", 0)])
def test_anls_keeps_exactly_a_half(guess, expected):
    assert anls(guess, ["abcd", "zzzzzzzz"]) == expected


@given(st.text("abAB 1.,-'"), st.text("abAB 1.,-'", min_size=1))
def test_the_metrics_are_symmetric_and_ordered(one, other):
    assert accuracy(one, [other, one]) == exact_match(one, [other, one]) == anls(one, [other, one]) == 1
    assert anls(one, [other]) == anls(other, [one])
    assert exact_match(one, [other]) <= min(anls(one, [other]), accuracy(one.strip(), [other.strip()]))
    assert anls(one, [other]) == 0 or 0.5 <= anls(one, [other]) <= 1


def question(key, answers, **more):
    return Question(key, f"{key}.mp4", key, "What?", answers, **more)


def test_a_report_counts_each_kind_of_outcome():
    questions = [
        question("right", ("two",), tags={"kind": "sign"}, evidence_time=3, box=Box(0, 0, 10, 10)),
        question("declined", ("stop",), tags={"kind": "sign"}, evidence_time=3, box=Box(0, 0, 10, 10)),
        question("missing", ("a",), tags={"kind": "text"}),
        question("failed", ("a",), tags={"kind": "text"}),
        question("unanswerable", ()),
        question("unlabelled", None),
    ]
    predictions = {
        "right": Prediction(answer="2", evidence=[{"time": 3.9, "box": [1, 1, 12, 12]}]),
        "declined": Prediction(answer="stop", declined=True, evidence=[{"time": 3, "box": [0, 0, 99, 99]}]),
        "failed": Prediction(answer=None, error="no picture"),
        "unanswerable": Prediction(answer="40", declined=True),
        "unlabelled": Prediction(answer="40"),
        "stray": Prediction(answer="40"),
    }
    report = score(questions, predictions)
    assert [report[key] for key in ("questions", "accuracy", "exact_match", "anls", "unlabelled")] == [4, 50, 25, 25, 1]
    assert [report["by_tag"]["kind"][kind]["accuracy"] for kind in ("sign", "text")] == [100, 0]
    assert (report["missing"], report["failed"], report["unknown"]) == (
        ["missing"],
        {"failed": "no picture"},
        ["stray"],
    )
    assert [report["declined"][kind]["percent"] for kind in ("unanswerable", "right")] == [100, 50]
    assert [report["evidence"][kind]["percent"] for kind in ("time", "box")] == [100, 50]


def test_intervals_resample_videos_and_not_questions():
    values, rows = [1.0] * 200 + [0.0] * 200, range(400)
    assert Bootstrap(list(rows)).interval(values, rows) == pytest.approx([45.1, 54.9], abs=1)
    assert Bootstrap([row // 100 for row in rows]).interval(values, rows) == [0, 100]
    assert Bootstrap([0] * 400).interval(values, rows) is None


def test_a_paired_difference_counts_the_questions_that_changed():
    questions = [question(key, ("yes",)) for key in "abcd"]
    first, second = (
        {key: Prediction(answer="yes" if key in right else "no") for key in "abcd"} for right in ("ab", "bcd")
    )
    difference = paired_difference(questions, first, second)["accuracy"]
    assert (difference["difference"], difference["better"], difference["worse"]) == (25, 2, 1)
