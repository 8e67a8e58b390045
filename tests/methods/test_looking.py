"""Which views the model is shown, and when it stops looking."""

import json
import math

import pytest
from fakes import FakeModel
from media import caption_video
from scans import line, scan_of

from readreel.index.clip import Clip
from readreel.index.index import Index
from readreel.methods.tracked.per_view.answerer import PerView
from readreel.methods.tracked.per_view.fitting import Ranking, fitted_to_views
from readreel.methods.tracked.profiles import SHIPPED, read_profile, shipped
from readreel.models import Reply
from readreel.video import Video
from readreel.views.shortlist import Room


class Rating(FakeModel):
    """It always says KELBY, with this probability."""

    def __init__(self, probability):
        super().__init__()
        self.probability, self.batches = probability, []

    def generate(self, prompts):
        self.batches.append(len(prompts))
        return [Reply("KELBY", math.log(self.probability)) for _ in prompts]

    def openings(self, prompt, replies):
        return [-4.0] * len(replies)

    likelihoods = openings


@pytest.fixture
def clip(tmp_path):
    texts = "KELBY", "40", "1200", "75"
    scan = scan_of(*(line(text, at, at + 1) for at, text in enumerate(texts)), duration=4)
    video = Video(caption_video(tmp_path / "blank.mp4", [], seconds=4, size=(640, 360)))
    return Clip(video, Index(None, supplied=lambda *span: scan))


@pytest.mark.parametrize(("probability", "batches"), [(0.9, [1]), (0.4, [1, 1]), (0.1, [1, 1, 2])])
def test_the_surer_the_reply_the_fewer_views(clip, probability, batches):
    answer = PerView().answer(clip, "What is the name of the town?", model := Rating(probability))
    assert (answer.best_guess, model.batches) == ("KELBY", batches)


def test_a_room_without_portraits_serves_a_colour(clip):
    answer = PerView(Room(0, 1, 1)).answer(clip, "What colour is the sky?", FakeModel(lambda prompt: "Blue"))
    assert answer.best_guess == "Blue"


def test_a_cue_that_marks_the_right_views_gains_weight():
    rankings = [
        Ranking(f"{n}.mp4", [{"size": 1, "overlay": 0}, {"size": 0, "overlay": 1}], [True, False]) for n in range(9)
    ]
    weights = fitted_to_views(rankings).view_weights
    assert weights["size"] > 0 > weights["overlay"]


def test_a_profile_without_view_weights_takes_the_shipped_ones(tmp_path):
    stored = json.loads(SHIPPED.read_bytes())
    del stored["view_weights"]
    (path := tmp_path / "profile.json").write_text(json.dumps(stored))
    assert read_profile(path) == shipped()
