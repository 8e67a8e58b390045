"""A run reuses a result only while what it came from is the same."""

import json
import os
import subprocess
import sys
from dataclasses import dataclass

import pytest
from fakes import FakeModel, FixedSpotter, LastWord
from media import counting_video

from readreel.answer import Answer
from readreel.evaluation.run import evaluate
from readreel.reader import Reader

PLUG_IN = """
import functools, re
from readreel import Answer
WORD, SKIPPED = "one", {"a", "an", "the", re.compile("x")}

@functools.cache
def word():
    return WORD + ""

class Mine:
    def answer(self, clip, question, model):
        return Answer(word() if question not in SKIPPED else "")
"""


@pytest.fixture
def files(tmp_path):
    for name in "ab":
        counting_video(tmp_path / f"{name}.mp4")
    (tmp_path / "q.csv").write_text("video,question,answer\na,Say one,one\nb,Say one,one")
    return tmp_path / "q.csv", tmp_path, tmp_path / "out"


def asked(files):
    return "".join(json.loads(line)["id"] for line in (files[2] / "results.jsonl").read_text().splitlines())


def plug_in(source):
    exec(source, module := {"__name__": "mine"})
    return module["Mine"]()


@dataclass(slots=True)
class Says:
    word: str

    def answer(self, clip, question, model):
        return Answer(self.word)


@pytest.mark.parametrize(
    "make",
    [
        lambda word: Reader(Says(word)),
        lambda word: Reader(plug_in(PLUG_IN.replace('"one"', repr(word)))),
        lambda word: Reader(plug_in(PLUG_IN.replace('WORD + ""', repr(word)))),
        lambda word: Reader(plug_in(PLUG_IN.replace("Answer(word()", f"Answer({word!r}"))),
        lambda word: Reader("plain", FakeModel(lambda prompt: word)),
    ],
    ids=["argument", "constant", "helper", "code", "model"],
)
def test_a_changed_plug_in_is_asked_again_and_an_unchanged_one_is_not(files, make):
    assert [evaluate(*files, make(word))["accuracy"] for word in ("one", "one", "two", "two")] == [100, 100, 0, 0]
    assert asked(files) == "1212"


def test_a_fingerprint_is_the_same_in_every_process(tmp_path):
    (tmp_path / "mine.py").write_text(PLUG_IN)
    code = "import mine; from readreel.evaluation.fingerprints import fingerprint; print(fingerprint(mine.Mine()))"
    environments = (os.environ | {"PYTHONHASHSEED": seed} for seed in "12")
    assert len({subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path, env=e) for e in environments}) == 1


def test_only_a_changed_video_is_asked_again(files, command):
    words = "eval", files[0], "--videos", files[1], "--out", files[2], "--method", "fakes:LastWord"
    command(*words)
    (files[1] / "a.mp4").touch()
    with (files[1] / "b.mp4").open("ab") as video:
        video.write(bytes(8))
    assert "The video changed: asking 1 of" in command(*words).err
    assert asked(files) == "122"


def test_changed_ocr_and_model_files_are_noticed(files, tmp_path):
    (tmp_path / "model").mkdir()
    for text, weights in (("ONE", "1"), ("ONE", "1"), ("TWO", "1"), ("TWO", "2")):
        label = {"box2d": {"x1": 2, "x2": 30, "y1": 2, "y2": 12}, "category": "English", "id": 1}
        tracks = {video: {"1": {"labels": [label | {"ocr": ocr}]}} for video, ocr in (("a", text), ("b", "B"))}
        (tmp_path / "ocr.json").write_text(json.dumps(tracks))
        (tmp_path / "model/model.safetensors").write_text(weights)
        evaluate(*files, Reader(LastWord(), tmp_path / "model", FixedSpotter(), ocr=tmp_path / "ocr.json"))
    assert asked(files) == "12112"


def test_a_checkpoint_is_more_than_its_weights(files, tmp_path, monkeypatch):
    from readreel.trained import Trained, checkpoint

    monkeypatch.setattr(Trained, "answer", LastWord.answer)
    (tmp_path / checkpoint.WEIGHTS).write_text("weights")
    for frames, tokenizer in ((1, "a"), (1, "a"), (2, "a"), (2, "b")):
        checkpoint.Manifest(format=1, kind="git", run={}, spec={"frames": frames}).write(tmp_path)
        (tmp_path / checkpoint.TOKENIZER).write_text(tokenizer)
        evaluate(*files, Reader(Trained(tmp_path)), limit=1)
    assert asked(files) == "111"


def test_results_without_digests_resume_and_are_watched_from_then_on(files):
    evaluate(*files, Reader(Says("one")), limit=1)
    entry = json.loads((files[2] / "results.jsonl").read_text())
    (files[2] / "results.jsonl").write_text(json.dumps({k: entry[k] for k in ("id", "asked", "prediction")}) + "\n")
    assert (evaluate(*files, Reader(Says("one")))["accuracy"], asked(files)) == (100, "12")
    assert evaluate(*files, Reader(Says("two")))["accuracy"] == 0
