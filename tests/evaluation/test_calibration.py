"""Fitting a chooser, and the profiles that hold one."""

import json
from random import Random

import pytest
from fakes import FakeModel
from media import Caption, draw

from readreel.errors import DataError
from readreel.methods.tracked.per_view.candidates import Candidate
from readreel.methods.tracked.per_view.fitting import Lesson, cross_validated, fitted
from readreel.methods.tracked.per_view.gathering import Gathered
from readreel.methods.tracked.profiles import profile_of, profile_path, shipped

SHOPS = "ALDERS", "BRACKEN", "CORVID", "DUNMORE", "ELWOOD"


def lesson(random, video, present=True):
    """The right candidate has more of `telling`, and a question whose answer is absent has no `coverage`."""
    right = random.randrange(4) if present else None
    cues = [{"telling": (at == right) + random.gauss(0, 0.2), "noise": random.random()} for at in range(4)]
    gathered = Gathered([Candidate(f"text {at}", (), each) for at, each in enumerate(cues)], {"coverage": present})
    return Lesson(video, gathered, [at == right for at in range(4)], not present)


def test_a_fit_finds_the_telling_cue_and_declines_what_is_absent():
    random = Random(0)
    lessons = [lesson(random, str(number % 10), present=number % 7 > 0) for number in range(210)]
    weights = fitted(lessons).weights
    assert weights["telling"] > 5 * abs(weights["noise"])
    outcomes = list(zip(lessons, cross_validated(lessons), strict=True))
    assert sum(outcome.right and not outcome.declined for _, outcome in outcomes) >= 0.9 * 180
    assert all(outcome.declined for each, outcome in outcomes if not any(each.rights))


def test_what_holds_on_one_video_alone_earns_nothing():
    def own(video, right):
        candidates = [Candidate(f"text {at}", (), {f"only in {video}": at == right}) for at in range(2)]
        return Lesson(str(video), Gathered(candidates, {}), [at == right for at in range(2)])

    outcomes = cross_validated([own(video, right) for video in range(5) for right in (0, 1) * 5])
    assert sum(outcome.right for outcome in outcomes) == 25


@pytest.fixture
def calibrate(tmp_path, monkeypatch, command):
    """With a model that reads only when it is asked about one view."""
    monkeypatch.setenv("READREEL_CONFIG", str(tmp_path / "settings/config.toml"))
    model = FakeModel(lambda prompt: "NONE" if "Log:" in prompt.text else prompt.text.split()[3])
    monkeypatch.setattr("readreel.models.registry._load", lambda *_: model)

    def run(shops, *options):
        for shop in shops:
            draw([Caption(shop)]).save(tmp_path / f"{shop}.png")
        rows = [{"question": "What is the shop called?", "answer": [shop], "video": f"{shop}.png"} for shop in shops]
        (questions := tmp_path / "questions.json").write_text(json.dumps({"data": rows}))
        return command("calibrate", questions, "--videos", tmp_path, "--model", "fake", "--json", *options)

    return run


def test_the_command_writes_a_profile_that_the_model_then_gets(calibrate):
    assert profile_of(FakeModel()).answerer == "joint"
    [report] = calibrate(SHOPS).lines
    counts = report["cross_validated"]["all"]
    assert (counts["answerable"], counts["best guess right"], counts["right when joint"]) == (5, 5, 0)
    assert report["profile"] == str(profile_path("fake"))
    assert profile_of(FakeModel()).answerer == report["answerer"] == "per-view"
    assert profile_of(FakeModel()).chooser != shipped().chooser

    profile_path("fake").write_text('{"version": 2}')
    with pytest.raises(DataError, match="delete it"):
        profile_of(FakeModel())


def test_too_few_videos_are_refused_and_no_other_file_is_replaced(calibrate, tmp_path):
    assert "too few videos" in calibrate(SHOPS[:2]).err
    (notes := tmp_path / "notes.json").write_text("mine")
    assert "is no profile" in calibrate(SHOPS, "--out", notes).err
    assert notes.read_text() == "mine"
