"""The default method's own reasoning, with the real spotter and a model that says what it is told to."""

import re
from dataclasses import replace

import pytest
from fakes import FakeModel
from media import Caption, caption_video, draw
from scans import line, scan_of

from readreel.errors import ModelError
from readreel.geometry import Box
from readreel.index.clip import Clip
from readreel.index.index import Index
from readreel.methods.tracked.per_view.answerer import PerView
from readreel.models import Reply
from readreel.reader import Reader
from readreel.screen import Cell, Screen
from readreel.video import Video

BOARD = [Caption(town, 0, 2, 20, 30 + 36 * row) for row, town in enumerate(["Kelby 12", "Morton 48", "Selwick 7"])]
BAKERY = [Caption("ALDERS", 2, 4, 300, 170), Caption("BAKERY", 2, 4, 300, 206)]


def first_line(prompt):
    hint = re.match(r"Reference OCR token: ([^,\n]+)", prompt.text)
    return hint[1] if hint else "nothing"


@pytest.fixture(autouse=True)
def per_view(monkeypatch):
    monkeypatch.setenv("READREEL_ANSWERER", "per-view")


@pytest.fixture(scope="module")
def street(tmp_path_factory):
    return caption_video(tmp_path_factory.mktemp("street") / "street.mp4", BOARD + BAKERY)


def test_it_is_the_default_and_boxes_the_line_that_it_read(street):
    answer = Reader(model=FakeModel(first_line)).ask(street, "What is the bakery called?")
    assert (answer.method, answer.text, answer.evidence[0].text) == ("tracked", "ALDERS", "ALDERS")
    time, box, crop = answer.evidence[0].time, answer.evidence[0].box, answer.evidence[0].crop
    assert 2 <= time < 4
    assert box == pytest.approx((300, 172, 435, 204), abs=14)
    assert crop.contains(box)
    assert sum(view.score for view in answer.considered) == pytest.approx(1)


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("On which side of the road is the bakery?", "right"),
        ("Is the Kelby sign on the left or on the right?", "left"),
        ("Is the bakery sign near the top of the picture?", "no"),
        ("Do we pass the Morton sign before the bakery?", "yes"),
        ("Does the Morton sign come after the bakery?", "no"),
        ("Is Selwick listed on the board?", "yes"),
        ("Is Harwich listed on the board?", "no"),
        ("Is Norton listed?", "no"),
        ("Is Kelby 48 listed?", "no"),
        ("Does the bakery sign say Kelby?", "no"),
        ("Is there an Alders here?", "yes"),
        ("Is there a bakery?", "yes"),
        ("Which is listed last: Selwick, Kelby or Morton?", "Selwick"),
        ("What colour is Kelby written in?", "white"),
        ("Is Kelby listed above Selwick?", "yes"),
        ("Is Kelby below Morton?", "no"),
        ("Is Kelby above the bakery sign?", "yes"),
        ("Which comes first, the bakery or Selwick?", "Selwick"),
        ("Is the bakery sign blue?", "yes"),
        ("Is the bakery sign green?", "no"),
        ("Which town is listed below Morton?", "Selwick 7"),
        ("What is written above Morton?", "Kelby 12"),
        ("What colour is the bakery sign?", "blue"),
        ("What colour is the word Kelby?", "white"),
    ],
)
def test_the_tracks_settle_what_the_model_would_guess(street, question, expected):
    answer = Reader(model=FakeModel(lambda prompt: "green")).ask(street, question)
    assert answer.text == expected
    assert answer.evidence[0].text


@pytest.mark.parametrize(("scanned", "expected"), [(-0.2, "ALDERS"), (-9.0, "Elders")])
def test_the_scans_spelling_wins_only_if_the_model_can_read_it_so(street, scanned, expected):
    model = FakeModel(lambda prompt: "Elders")
    model.openings = lambda prompt, texts: [0.0] * len(texts)
    model.likelihoods = lambda prompt, texts: [scanned if text.upper() == "ALDERS" else -15.0 for text in texts]
    model.generate = lambda prompts: [Reply("Elders", -3.0) for _ in prompts]
    assert Reader(model=model).ask(street, "Name the bakery.").best_guess == expected


def test_numbers_are_compared_and_never_respelled(tmp_path):
    prices = [Caption(f"{price} OFF", y=40 + 36 * row) for row, price in enumerate(["$9", "$1,250", "$30"])]
    draw(prices).save(photo := tmp_path / "sale.png")
    reader = Reader(model=FakeModel(lambda prompt: "$30"))
    assert reader.ask(photo, "What is the largest discount?").text == "$1,250"
    assert reader.ask(photo, "What is the smallest discount?").text == "$9"
    assert reader.ask(photo, "Is the discount more than $20?").text == "yes"
    assert [reader.ask(photo, f"Is the discount ${amount}?").text for amount in (30, 31)] == ["yes", "no"]
    assert reader.ask(photo, "Is the discount less than 20 dollars?").text == "no"
    assert Reader(model=FakeModel(lambda prompt: "$80 OFF")).ask(photo, "What is offered?").best_guess == "$80 OFF"


def test_an_answer_that_the_model_doubts_is_declined_and_kept(street):
    answer = Reader(model=FakeModel(first_line, lambda prompt: 0.05)).ask(street, "What is the name of the hotel?")
    assert answer.text is None
    assert answer.best_guess in ("ALDERS", "Kelby 12")


def test_no_side_is_given_for_what_is_not_there(street):
    assert Reader(model=FakeModel(relevance=lambda prompt: 0.1)).ask(street, "Which side is the hotel on?").declined


def test_no_colour_is_given_for_what_is_not_there(street):
    model = FakeModel(lambda prompt: "red", lambda prompt: 0.05)
    assert Reader(model=model).ask(street, "What colour is the hotel sign?").declined


@pytest.mark.parametrize("question", ["Is the distance to Kelby listed?", "Are towns listed?", "Is there a bench?"])
@pytest.mark.parametrize(("belief", "expected"), [(0.9, "yes"), (0.1, "no")])
def test_a_description_or_a_thing_is_left_to_the_model(street, question, belief, expected):
    assert Reader(model=FakeModel(relevance=lambda prompt: belief)).ask(street, question).text == expected


def test_a_counter_is_seen_in_every_state(tmp_path):
    counts = [Caption(f"SCORE {10 + n}", n / 2, (n + 1) / 2) for n in range(10)]
    video, reader = caption_video(tmp_path / "game.mp4", counts, seconds=5), Reader(model=FakeModel(first_line))
    asked = "What is the score at the start?", "What is the final score?", "What is the highest score?"
    assert [reader.ask(video, question).text[-2:] for question in asked] == ["10", "19", "19"]
    assert reader.ask(video, 'Does the screen say "score 13"?').text == "yes"


def test_repeats_are_told_apart(tmp_path):
    shown = [Caption("EXIT", 0, 1, 20), Caption("EXIT", 4, 5, 380)]
    video, reader = caption_video(tmp_path / "exits.mp4", shown, seconds=6), Reader(model=FakeModel())
    asked = (f"Which side is the exit on at the {moment} of the video?" for moment in ("start", "end"))
    assert [reader.ask(video, question).text for question in asked] == ["left", "right"]


def test_a_signs_own_words_are_not_taken_for_directions(tmp_path):
    rows = "Adults $10", "Children under age $4", "Seniors $7"
    draw([Caption(row, x=20, y=40 + 36 * n) for n, row in enumerate(rows)]).save(photo := tmp_path / "fares.png")
    assert Reader(model=FakeModel(lambda prompt: "$4")).ask(photo, "What do children under age pay?").text == "$4"


def test_a_refusal_loses_to_an_answer_and_is_never_one(street):
    def choosy(prompt):
        return "ALDERS" if "ALDERS" in prompt.text else "Not visible."

    assert Reader(model=FakeModel(choosy)).ask(street, "Who sells bread?").text == "ALDERS"
    assert Reader(model=FakeModel(lambda prompt: "Not visible.")).ask(street, "Who sells bread?").text is None
    with pytest.raises(ModelError, match="empty"):
        Reader(model=FakeModel(lambda prompt: "")).ask(street, "Who sells bread?")


def test_it_needs_no_log_probabilities(street):
    model = FakeModel()
    model.generate = lambda prompts: [Reply(first_line(prompt)) for prompt in prompts]
    assert Reader(model=model).ask(street, "What is the bakery called?").text == "ALDERS"


def test_a_video_without_text_is_still_looked_at(tmp_path):
    model = FakeModel(lambda prompt: "blue")
    answer = Reader(model=model).ask(caption_video(tmp_path / "sky.mp4", [], seconds=9), "What colour is the sky?")
    assert answer.text == "blue"
    assert [picture.size for picture in model.encoded] == [(480, 270)] * 3


def test_a_view_is_encoded_once_for_all_questions(street):
    reader = Reader(model=(model := FakeModel(first_line)))
    for question in ["What is the bakery called?", "How far is Kelby?", "What is the name of the bakery?"] * 2:
        reader.ask(street, question)
    pictures = [(picture.size, picture.tobytes()) for picture in model.encoded]
    assert len(set(pictures)) == len(pictures) < len(model.generated) / 2


def test_only_the_range_is_seen(street):
    model = FakeModel(first_line)
    answer = Reader(model=model).ask(street, "What is the bakery called?", end=1.5)
    assert "ALDERS" not in "".join(prompt.text for prompt in model.generated)
    assert all(view.time <= 1.5 for view in answer.considered)


@pytest.mark.parametrize("question", ["Where does the ferry go?", "Where does the boat sail to?"])
def test_one_sign_among_thousands_is_found_with_as_few_views(tmp_path, question):
    adverts = [line(f"UNIT {n} TO LET", n / 100, n / 100 + 0.01) for n in range(2000)]
    scan = scan_of(*adverts, line("FERRY TO SKELBY", 15.5, 15.51, y=200), duration=20)
    video = Video(caption_video(tmp_path / "long.mp4", [], seconds=20, size=(640, 360)))
    clip = Clip(video, Index(None, supplied=lambda *span: scan))
    model = FakeModel(lambda prompt: "Skelby" if "SKELBY" in prompt.text else "unknown")
    answer = PerView().answer(clip, question, model)
    assert (answer.text, answer.evidence[0].time) == ("Skelby", 15.5)
    assert len(model.encoded) <= sum(PerView().room)


def test_one_view_that_shows_the_thing_is_enough(street):
    model = FakeModel(relevance=lambda prompt: 0.99 if prompt.pictures[0].size == (480, 270) else 0.3)
    assert Reader(model=model).ask(street, "Is it daytime?").text == "yes"


def test_a_line_break_is_no_comma(street):
    answer = Reader(model=FakeModel(lambda prompt: "ALDERS, BAKERY")).ask(street, "What does the last sign say?")
    assert answer.best_guess == "ALDERS BAKERY"


def test_a_declined_answer_says_what_was_looked_for(street):
    answer = Reader(model=FakeModel(lambda prompt: "Not visible.")).ask(street, "What is the name of the hotel?")
    assert answer.wording.endswith('; looked for "hotel"')
    assert answer.to_json()["looked_for"] == "hotel"


@pytest.fixture(scope="module")
def blank(tmp_path_factory):
    return Video(caption_video(tmp_path_factory.mktemp("blank") / "blank.mp4", [], seconds=8, size=(640, 360)))


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("Is the last limit 40?", "yes"),
        ("Is the last limit 30?", "no"),
        ("When does the limit go over 50?", "0:02"),
        ("When does the limit reach 99?", None),
        ("When does the hotel appear?", None),
        ("What is the limit at 5:00?", None),
        ("Do we see Kelby before or after the 60?", "before"),
        ("Is Kelby shown at 0:07?", "no"),
        ("Which side of Starbucks is Kelby?", None),
        ("How many limits are above 35?", "2"),
        ("List the limits", "30, 60, 30, 40"),
    ],
)
def test_a_condition_is_applied_or_the_question_declined(blank, question, expected):
    limits = [line(f"LIMIT {value}", 2 * at, 2 * at + 1) for at, value in enumerate((30, 60, 30, 40))]
    scan = scan_of(*limits, line("KELBY", 0, 2, y=300), duration=8)
    clip, model = Clip(blank, Index(None, supplied=lambda *span: scan)), FakeModel(first_line, lambda prompt: 0.1)
    assert PerView().answer(clip, question, model).text == expected


def test_when_a_shop_shuts_is_not_when_it_shows(street):
    reader = Reader(model=FakeModel(lambda prompt: "Not visible."))
    assert reader.ask(street, "When does the bakery appear?").text == "0:02"
    assert reader.ask(street, "When does the bakery shut today?").text is None


def test_next_to_is_left_to_the_model(street):
    assert Reader(model=FakeModel()).ask(street, "Is the bakery next to the Kelby sign?").best_guess == "yes"


def test_a_row_that_scrolled_away_has_evidence_inside_the_frame(blank):
    rows = tuple((Cell(text, Box(20, y, 200, y + 20)),) for text, y in (("port 8080", -60), ("ready", 40)))
    scan = replace(scan_of(duration=8), screens=(Screen("port 8080\nready", 0, 8, 7, rows=rows),))
    clip = Clip(blank, Index(None, supplied=lambda *span: scan))
    answer = PerView().answer(clip, "What is the port?", FakeModel(lambda prompt: "8080"))
    assert answer.best_guess == "8080"
    assert all(blank.bounds.contains(place.box) for place in answer.evidence)


def test_one_clip_that_fails_leaves_the_others_their_answer(street, blank):
    model = FakeModel(lambda prompt: first_line(prompt) if "OCR" in prompt.text else "")
    answer = Reader(model=model).ask([street, blank.path], "What is the bakery called?")
    assert answer.text == "ALDERS"
    assert any("skipped a file" in warning and "blank.mp4" in warning for warning in answer.warnings)
