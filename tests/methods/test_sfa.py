import numpy as np
import pytest
from fakes import FakeModel, FixedSpotter
from media import counting_video

from readreel.errors import ContextOverflowError, ModelError
from readreel.geometry import Box
from readreel.methods.sfa.algorithm import SFA
from readreel.reader import Reader

TOP_LEFT, BOTTOM_RIGHT = (5, 5, 30, 15), (130, 80, 155, 95)


@pytest.fixture
def video(tmp_path):
    return counting_video(tmp_path / "counting.mp4", size=(160, 100))


def brightness(prompt):
    return np.mean(prompt.pictures[0]) / 255


def test_each_frame_gives_its_best_window_at_the_frame_size(video):
    scores = iter([0.8, 0.9, 0.95, 0.75, 0.1, 0.7, 0.2, 0.71])
    model = FakeModel(relevance=lambda prompt: next(scores))
    answer = Reader("sfa", model, FixedSpotter(TOP_LEFT, BOTTOM_RIGHT)).ask(video, "What?")
    assert (answer.text, answer.fell_back, answer.warnings) == ("forty", False, ())
    left, right = Box(0, 0, 96, 60), Box(64, 40, 160, 100)
    assert [(round(e.time, 1), e.box, e.text) for e in answer.evidence] == [
        (1.3, left, "STOP"),
        (0.0, right, "STOP"),
        (3.9, right, "STOP"),
    ]
    assert {prompt.pictures[0].size for prompt, _ in model.chosen} == {(96, 60)}
    [final] = model.generated
    assert [picture.size for picture in final.pictures] == [(160, 100)] * 3
    assert final.times == pytest.approx([0, 1.3, 3.9])


@pytest.mark.parametrize("lines", [(), (TOP_LEFT,), ((5, 5, 9, 9),)])
def test_with_no_relevant_window_it_falls_back_and_says_so(video, lines):
    model = FakeModel(relevance=lambda prompt: 0.1 if lines == (TOP_LEFT,) else 0.9)
    answer = Reader("sfa", model, FixedSpotter(*lines)).ask(video, "What?")
    assert answer.fell_back
    assert "whole frames" in answer.warnings[0]
    assert [evidence.box for evidence in answer.evidence] == [Box(0, 0, 160, 100)] * 4


def test_a_second_question_detects_nothing_again_until_the_file_changes(video):
    spotter = FixedSpotter(TOP_LEFT)
    reader = Reader("sfa", FakeModel(), spotter)
    reader.ask(video, "What?")
    reader.ask(video, "Which?")
    assert spotter.calls == 4
    counting_video(video, frames=30, size=(160, 100))
    assert max(evidence.time for evidence in reader.ask(video, "What?").evidence) < 3


def test_tau_and_fps_are_settings(video):
    reader = Reader("sfa", FakeModel(relevance=brightness), FixedSpotter(TOP_LEFT), tau=0.5, fps=2)
    assert [round(evidence.time, 1) for evidence in reader.ask(video, "What?").evidence] == [3.9, 3.3, 2.8, 2.2]


def test_the_lettered_form_is_not_normalised(video):
    model = FakeModel()
    Reader("sfa", model, FixedSpotter(TOP_LEFT), relevance="lettered").ask(video, "What?")
    assert model.chosen[0][1] == ["A", ""]


def test_a_text_scorer_sees_words_and_the_answerer_scores_nothing(video):
    answerer, scorer = FakeModel(), FakeModel()
    Reader(SFA(scorer=scorer, scorer_is_text_only=True), answerer, FixedSpotter(TOP_LEFT)).ask(video, "What?")
    assert not (answerer.chosen or scorer.encoded or scorer.generated)
    assert scorer.chosen[0][0].text.startswith("Text: STOP")


def test_only_the_given_range_is_seen(video):
    answer = Reader("plain", FakeModel()).ask(video, "What?", start="0:01", end=2)
    assert [round(evidence.time, 1) for evidence in answer.evidence] == [1.0, 1.3, 1.6, 1.9]


def test_a_long_video_is_sampled_over_its_whole_length(video):
    answer = Reader("plain", FakeModel(), fps=10, max_frames=5).ask(video, "What?")
    assert [round(answer.evidence[at].time, 1) for at in (0, -1)] == [0, 3.9]
    assert "5 frames were spread" in answer.warnings[0]


def test_a_small_context_thins_the_frames_and_keeps_the_length(video):
    def reply(prompt):
        if len(prompt.pictures) > 12:
            raise ContextOverflowError("too long")
        return "forty"

    answer = Reader("plain", FakeModel(reply), fps=10).ask(video, "What?")
    assert answer.evidence[-1].time > 3.5
    assert "only 10 of 40" in answer.warnings[0]


def test_an_empty_reply_is_no_answer(video):
    with pytest.raises(ModelError, match="empty reply"):
        Reader("plain", FakeModel(lambda prompt: " ")).ask(video, "What?")
