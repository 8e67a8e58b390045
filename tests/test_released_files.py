"""Files that an earlier release wrote open whole. Those in released/ are never written anew: a release adds its own."""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from fakes import FakeModel

from readreel.annotation.labels import Labels, Tally
from readreel.evaluation.questions import read_questions
from readreel.evaluation.run import evaluate
from readreel.reader import Reader
from readreel.video import Video


@pytest.fixture(autouse=True)
def in_a_copy(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(Path(__file__).with_name("released") / "0.1.0", tmp_path / "released"))


def read(path):
    return json.loads(Path(path).read_text("utf-8"))


def label_rows():
    with closing(sqlite3.connect("labels/labels.sqlite")) as database:
        return [database.execute(f"SELECT * FROM {table}").fetchall() for table in ("clips", "questions", "checks")]


def test_labels_keep_every_row_and_the_work_goes_on():
    before, labels = label_rows(), Labels(Path("labels"))
    assert labels.tally() == Tally(1, 2, 1, unchecked=1, kept=3, disagreed=1, flagged=1)
    assert (label_rows(), list(map(len, before))) == (before, [4, 6, 5])
    assert labels.next_to_write("Ana").name == "3.mp4"
    labels.check("Ben", labels.next_to_check("Ben").id, ["Alby"], 1, "sign", True)
    assert labels.kept()[-1].answers == ["Alby"]


def test_labels_export_as_they_did(command):
    before = {path: read(path) for path in Path("labels/export").rglob("*.json")}
    assert command("dataset", "export", "labels").code == 0
    assert {path: read(path) for path in Path("labels/export").rglob("*.json")} == before != {}


def test_a_synthetic_set_opens():
    questions = read_questions(Path("set/questions.json"))
    assert [question.text for question in questions] == [row["question"] for row in read("set/questions.json")["data"]]
    video = Video("set/videos/drive_000.mp4")
    assert (len(list(video.frames())), video.warnings) == (60, [])


def test_a_run_scores_as_it_did(command):
    scored, before = command("score", "set/questions.json", "run", "--json"), read("run/report.json")
    [now] = scored.lines
    assert (now["accuracy"], now["anls"], now["missing"]) == (before["accuracy"], before["anls"], before["missing"])
    assert 0 < now["accuracy"] < 100


def test_a_run_resumes_without_asking_again():
    before, model = read("run/predictions.json"), FakeModel()
    evaluate("set/questions.json", "set/videos", "run", Reader("plain", model))
    assert (model.generated, read("run/predictions.json")) == ([], before)


@pytest.mark.parametrize("kind", ["git", "singularity"])
def test_a_checkpoint_answers_as_it_did(kind):
    from readreel.trained import Trained

    reader = Reader(Trained(kind, "cpu"), device="cpu")
    for before in read("answers.json")[kind]:
        now = reader.ask(f"set/videos/{before['video']}", before["question"])
        assert (now.text, now.declined, now.warnings) == (before["text"], before["declined"], ())
        assert now.confidence == pytest.approx(before["confidence"], rel=0.01)
