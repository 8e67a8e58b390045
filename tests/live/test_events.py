"""What a watch reports, and that it does so once."""

import threading
from itertools import chain

import pytest
from fakes import FakeModel
from live_harness import until
from media import Caption

from readreel.answer import Answer
from readreel.errors import ModelUnavailableError
from readreel.reader import Reader
from readreel.video.arrival import Lost

BY_LOOKS = "white speed limit signs"  # a colour, so that the words alone cannot settle it


def said(events):
    return [(event.event, event.text) for event in events]


def test_text_is_reported_once_across_parts_and_breaks_and_a_clock_is_one_line(fed, arrivals, monkeypatch):
    monkeypatch.setattr("readreel.live.sentry.PART", 2.0)
    clock = [Caption(f"08:15:{10 + second}", second, second + 1, 300, 220, 20) for second in range(5)]
    captions = [Caption("Platform A", 0, 3), Caption("Platform B", 3), *clock]
    breaks = [Lost("the cable"), Lost("no answer")]
    events = list(fed(chain(arrivals(captions, 4), breaks, arrivals(captions, 5, start=4))))
    texts = ["Platform A", "08:15:10", "Platform B"]
    assert said(events) == [*(("text", text) for text in texts), ("lost", ""), ("back", "")]
    assert [event.number for event in events] == list(range(5))
    assert events[3].to_json() | {"clock": 0} == {
        "event": "lost",
        "source": "rtsp://127.0.0.1:1/gate",
        "time": 3.9,
        "clock": 0,
        "text": "",
        "box": None,
        "number": 3,
        "cause": "the cable",
    }


def test_words_match_in_their_first_frame_across_lines_and_again_when_they_return(fed, arrivals):
    captions = [
        *(Caption("GATE 12", start, start + 1, y=20) for start in (0.5, 4.5)),
        Caption("GATE 120", 2, 3, 250, 20),
        *(Caption(text, 1, 2, y=y) for text, y in (("ROAD", 150), ("CLOSED", 185))),
    ]
    events = list(fed(arrivals(captions, 5), words=["gate 12", "road closed"]))
    assert [(event.time, event.text, event.details["for"]) for event in events] == [
        (0.5, "GATE 12", "gate 12"),
        (1.0, "ROAD CLOSED", "road closed"),
        (4.5, "GATE 12", "gate 12"),
    ]


def test_a_sign_that_passes_is_one_match_and_one_text(fed, arrivals):
    passing = [Caption("BAKERY", n / 10, (n + 1) / 10, 20 + 14 * n, 90, 24 + n) for n in range(14)]
    events = fed(arrivals(passing, 2), words="bakery", text=True)
    assert said(events) == [("match", "BAKERY"), ("text", "BAKERY")]


def test_a_value_is_reported_when_it_changes_and_its_neighbour_is_not(fed, arrivals):
    speeds = [Caption(f"Speed {speed} km/h", at, at + 1) for at, speed in enumerate((48, 48, 52, 48))]
    other = [Caption(f"Battery {90 - at}%", at, at + 1, y=180) for at in range(4)]
    events = fed(arrivals([*speeds, *other], 4), series="speed")
    assert [(event.details["value"], event.details["unit"]) for event in events] == [(n, "km/h") for n in (48, 52, 48)]


def test_late_frames_are_dropped_and_the_newest_is_read(fed, arrivals):
    captions = [Caption("FIRST", 0, 0.3), Caption("STALE", 0.4, 0.8), Caption("NEWEST", 0.9)]
    behind = chain(arrivals(captions, 0.2), arrivals(captions, 1.2, 0.2, lead=-1), arrivals(captions, 1.3, 1.2))
    assert [event.text for event in fed(behind, words=["first", "stale", "newest"])] == ["FIRST", "NEWEST"]


def resumed_once(asked, arrivals, captions):
    """The second caption comes only when the model has the first."""
    yield from arrivals(captions, 1.2)
    until(asked.is_set)
    yield from arrivals(captions, 2.5, 1.2)


def test_a_kind_is_judged_while_the_reading_goes_on(fed, arrivals, spotter):
    asked, released = threading.Event(), threading.Event()

    def relevance(prompt):
        asked.set()
        released.wait()
        return 0.99 if "SPEED 40" in prompt.text else 0.01

    source = resumed_once(asked, arrivals, [Caption("MAX SPEED 40", 0, 1), Caption("Road works", 1.5, y=150)])
    reader, events = Reader(model=FakeModel(relevance=relevance), spotter=spotter), []
    for event in fed(source, reader, kinds=BY_LOOKS, words="road works"):
        events.append((event.text, event.details.get("kind")))
        released.set()
    assert events == [("Road works", None), ("MAX SPEED 40", BY_LOOKS)]


class Limits:
    def __init__(self):
        self.asked = []

    def answer(self, clip, question, model):
        self.asked.append(text := clip.scan().signs[0].text)
        assert clip.video.frame_at(0).pixels.max() > 200
        return Answer(text[-2:], 0.9, declined="LIMIT" not in text)


def test_a_standing_question_reports_each_change_of_its_answer(fed, arrivals, spotter):
    texts, method = ["SPEED LIMIT 40", "Speed trap 200", "ZONE LIMIT 40", "SPEED LIMIT 60"], Limits()

    def source():
        for at, text in enumerate(texts):
            yield from arrivals([Caption(text)], at + 1, at)
            until(lambda: text in method.asked, text)  # noqa: B023 (it is called at once)

    events = fed(source(), Reader(method, FakeModel(), spotter), questions="What is the speed limit?")
    assert said(events) == [("answer", "40"), ("answer", "60")]
    assert method.asked == texts


def test_the_default_method_answers_from_one_view_of_a_sign(fed, arrivals, spotter):
    model = FakeModel(lambda prompt: "40")
    reader = Reader(model=model, spotter=spotter, answerer="per-view")
    [event] = fed(arrivals([Caption("40")], 1), reader, questions="What is the speed limit?")
    assert "40" in event.text
    assert event.box.overlaps(event.box._make((60, 60, 340, 95)))
    assert len(model.generated) == 1


def test_a_sign_that_is_labelled_with_the_very_words_needs_no_model(fed, arrivals, spotter):
    captions, model = [Caption("SPEED LIMIT 40", 0, 1), Caption("ONLY $45", 1)], FakeModel(relevance=lambda _: 0.01)
    wanted = {"kinds": "speed limit signs", "questions": "What is the speed limit?"}
    events = fed(arrivals(captions, 2), Reader(model=model, spotter=spotter), **wanted)
    assert said(events) == [("match", "SPEED LIMIT 40"), ("answer", "40")]
    assert model.generated == []


def test_a_kind_that_the_words_settle_needs_no_model(fed, arrivals, spotter):
    reader = Reader(model=(model := FakeModel()), spotter=spotter)
    events = fed(arrivals([Caption("MAX SPEED 40")], 1), reader, kinds="speed limit signs")
    assert (said(events), model.chosen) == ([("match", "MAX SPEED 40")], [])


def test_a_model_that_cannot_be_had_ends_the_watch(fed, arrivals, spotter):
    def refuse(prompt):
        raise ModelUnavailableError("no such model")

    reader = Reader(model=FakeModel(relevance=refuse), spotter=spotter)
    with pytest.raises(ModelUnavailableError, match="no such model"):
        list(fed(arrivals([Caption("MAX SPEED 40")], 1), reader, kinds=BY_LOOKS))


def test_a_sign_that_its_words_settle_does_not_wait_for_the_model(fed, arrivals, spotter):
    asked, released = threading.Event(), threading.Event()

    def relevance(prompt):
        asked.set()
        assert released.wait(60)
        return 0.01

    source = resumed_once(asked, arrivals, [Caption("50", 0, 1), Caption("SPEED LIMIT 40", 1.5, y=150)])
    reader, texts = Reader(model=FakeModel(relevance=relevance), spotter=spotter), []
    for event in fed(source, reader, kinds="speed limit signs"):
        texts.append(event.text)
        released.set()
    assert texts == ["SPEED LIMIT 40"]


def test_a_small_sign_is_judged_when_the_source_ends_before_it_has_grown(fed, arrivals, spotter, monkeypatch):
    monkeypatch.setattr("readreel.live.presence.DISTANT", 1.0)
    reader = Reader(model=FakeModel(relevance=lambda prompt: 0.99 if "MAX" in prompt.text else 0.01), spotter=spotter)
    assert said(fed(arrivals([Caption("MAX SPEED 40")], 0.3), reader, kinds=BY_LOOKS)) == [("match", "MAX SPEED 40")]
