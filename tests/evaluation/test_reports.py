"""What scores, tables and pages show, and what they cost."""

import json
import re
import tracemalloc

import numpy as np
import pytest
from fakes import LastWord
from media import counting_video

from readreel.errors import DataError
from readreel.evaluation import rows
from readreel.evaluation.predictions import Prediction, read_predictions
from readreel.evaluation.questions import Question, read_questions
from readreel.evaluation.run import evaluate
from readreel.evaluation.scores import score
from readreel.exports.sheet import sheet
from readreel.geometry import Box
from readreel.queries.hits import Hit
from readreel.reader import Reader

COMPARE = "compare", "q.csv", "old", "new", "--html", "c.html"


@pytest.fixture(autouse=True)
def two_runs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "q.csv").write_text("video,question,answer,category\na,One?,yes,x\x1by\nb,Two\x1b[2J?,yes,x\x1by")
    (tmp_path / "old").write_text(json.dumps({"1": "yes", "2": "n\0o"}))
    new = {"1": {"answer": "yes", "fell_back": True}, "2": {"answer": "yes", "declined": True}}
    (tmp_path / "new").write_text(json.dumps(new))


def test_compare_shows_a_fallback(command, tmp_path):
    header, old, new, *_ = command(*COMPARE).out.splitlines()
    assert (header.endswith("fell back to plain"), old.split()[-1], new.split()[-1]) == (True, "0%", "50%")
    assert "new fell back to plain on 50%" in (tmp_path / "c.html").read_text()


def test_a_declined_guess_is_not_given_and_right(command, tmp_path):
    [report] = command("score", "q.csv", "new", "--json").lines
    assert (report["given_and_right"], report["accuracy"]) == (50, 100)
    assert re.search(r"given and right +accuracy.*\nall +2 +50\.0 .* 100\.0", command("score", "q.csv", "new").out)
    assert command(*COMPARE).out.count("given and right") == 2
    page = (tmp_path / "c.html").read_text()
    assert ("<th>given and right</th>" in page, page.count('<b class="right">')) == (True, 2)


def test_no_control_character_reaches_a_page(command, tmp_path):
    assert command(*COMPARE).code == 0
    hit = Hit("gone\x1b.mp4", "ST\0OP\x1b[2J", 0, 1, 0, Box(0, 0, 9, 9), 1, False)
    for page in ((tmp_path / "c.html").read_text(), "".join(sheet("ti\x1btle", [hit], ["oh\0"]))):
        assert not re.search("[\0\x1b]", page)


def test_baselines_need_no_videos(command):
    [table] = command("dataset", "baselines", "q.csv", "--train", "q.csv", "--json").lines
    assert list(table) == ["random answer", "majority answer", "vocabulary upper bound"]
    assert [row["accuracy"] for row in table.values()] == [100] * 3


def scored(videos, values):
    questions = [Question(str(n), str(n), n, "?", ("a",), tags={"kind": str(n % values)}) for n in range(videos)]
    return score(questions, {question.id: Prediction(answer="a") for question in questions})


def test_scoring_many_videos_takes_little_memory():
    tracemalloc.start()
    try:
        scored(5000, 1)
        assert tracemalloc.get_traced_memory()[1] < 20e6
    finally:
        tracemalloc.stop()


def test_scoring_is_linear_when_tag_values_grow_with_the_videos(monkeypatch):
    bincount, cells = np.bincount, []

    def counting(*arguments, **options):
        cells[-1] += len(bins := bincount(*arguments, **options))
        return bins

    monkeypatch.setattr(np, "bincount", counting)
    for videos in (200, 800):
        cells.append(0)
        scored(videos, videos // 2)
    assert cells[1] < 4.5 * cells[0]


def test_too_many_questions_are_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(rows, "MOST_QUESTIONS", 1)
    with pytest.raises(DataError, match="over 1 questions: split it"):
        read_questions(tmp_path / "q.csv")


@pytest.mark.parametrize("depth", [900, 1400, 100_000])
@pytest.mark.parametrize("name", ["run.json", "results.jsonl", "predictions.json", "q.json", "checkpoint.json"])
def test_deep_nesting_is_refused_in_one_line(tmp_path, name, depth):
    nest, path = "[" * depth + "]" * depth, tmp_path / "out" / name
    counting_video(tmp_path / "a.mp4")

    def run():
        evaluate("q.csv", ".", "out", Reader(LastWord()), limit=1)

    def open_checkpoint():
        from readreel.trained import Trained

        Trained("out")

    text, read = {
        "run.json": ('{"format": 1, "settings": {"tau": NEST}}', run),
        "results.jsonl": ('{"id": NEST, "asked": [], "prediction": {"answer": "a"}}\n', run),
        "predictions.json": ('{"1": NEST}', lambda: read_predictions(path)),
        "q.json": ("NEST", lambda: read_questions(path)),
        "checkpoint.json": ('{"format": 1, "kind": "git", "run": {}, "spec": {"a": NEST}}', open_checkpoint),
    }[name]
    run()
    path.write_text(text.replace("NEST", nest))
    with pytest.raises(DataError, match=r"damaged|nested too deeply"):
        read()
