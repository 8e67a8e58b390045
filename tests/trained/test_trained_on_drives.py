"""A quick version of benchmarks/trained_baselines.py, from the real starting points."""

import pytest
from trained_baselines import KINDS, drives, majority, never_seen

from readreel.evaluation.predictions import read_predictions
from readreel.evaluation.scores import score

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def sets(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sets")
    return folder, drives(folder / "train", 60, 21, seconds=2), drives(folder / "test", 30, 22, seconds=2)


@pytest.mark.parametrize("kind", KINDS)
def test_each_beats_the_majority_answer_on_fresh_clips(command, sets, tmp_path, kind):
    folder, taught, asked = sets
    training, test = (
        (folder / part / "questions.json", "--videos", folder / part / "videos") for part in ("train", "test")
    )
    trained = command("train", kind, *training, "--out", tmp_path / kind, "--small", "--steps", 200)
    assert trained.code == 0, trained.err
    frames = "annotated" if kind == "m4c" else "all"
    run = command("eval", *test, "--out", tmp_path / "run", "--method", tmp_path / kind, "--frames", frames, "--json")
    figures = run.lines[0]["accuracy"], score(asked, majority(taught, asked))["accuracy"]
    assert figures[0] >= figures[1] + (5 if kind == "singularity" else 10)  # it is the slowest to learn
    if kind == "m4c":
        copied = score(never_seen(folder / "train", asked), read_predictions(tmp_path / "run"))
        assert copied["questions"] >= 10 and copied["accuracy"] >= 30
