import json
import os
import subprocess
from pathlib import Path

import pytest
from fakes import FakeModel, FixedSpotter, LastWord
from media import counting_video
from processes import READREEL

from readreel.answer import Answer
from readreel.errors import DataError, UsageError
from readreel.evaluation.ablation import ablate
from readreel.evaluation.questions import read_questions
from readreel.evaluation.run import evaluate
from readreel.reader import Reader

ECHO = "--method", "fakes:LastWord"
TESTS = str(Path(__file__).parents[1])


@pytest.fixture
def study(tmp_path):
    """Writes a question file of (video, question, answer) beside two videos."""
    for name in "ab":
        counting_video(tmp_path / f"{name}.mp4")

    def write(*rows, header="video,question,answer"):
        (tmp_path / "questions.csv").write_text("\n".join([header, *rows]))
        return tmp_path / "questions.csv", tmp_path, tmp_path / "out"

    return write


def arguments(files):
    return "eval", files[0], "--videos", files[1], "--out", files[2]


def predictions(files):
    return json.loads((files[2] / "predictions.json").read_text())


def test_a_run_writes_predictions_a_report_and_a_page(study, command):
    files = study("a,Say <script>,<script>", "b,Say nothing,nothing", "a,Say no,yes", "b,Please fail,yes")
    finished = command(*arguments(files), *ECHO)
    assert finished.code == 1
    assert "question 4 failed: RuntimeError: asked to fail" in finished.err
    assert [(p["video_id"], p["answer"], p["declined"]) for p in predictions(files).values()] == [
        ("a", "<script>", False),
        ("b", "nothing", True),
        ("a", "no", False),
        ("b", None, False),
    ]
    report = json.loads((files[2] / "report.json").read_text())
    assert (report["questions"], report["accuracy"], report["method"]) == (4, 50, ECHO[1])
    assert {"readreel", "transformers"} <= report["versions"].keys()
    [scored] = command("score", files[0], files[2] / "predictions.json", "--json").lines
    assert scored.items() <= report.items()
    page = (files[2] / "report.html").read_text()
    assert ("<script>" in page, "&lt;script&gt;" in page, page.count("data:image/jpeg")) == (False, True, 3)


def test_a_killed_run_loses_nothing_and_counts_nothing_twice(study):
    files = study("a,Say one,one", "b,Say two,two", "a,Say three,three", "b,Then die once,once")
    command = [*READREEL, *arguments(files), "--method", "fakes:Mortal"]
    run = {"cwd": files[1], "env": os.environ | {"PYTHONPATH": TESTS}, "capture_output": True}
    assert subprocess.run(command, **run).returncode == -9
    with (files[2] / "results.jsonl").open("a") as journal:
        journal.write('{"id": "4", "asked')
    assert subprocess.run(command, **run).returncode == 0
    assert [json.loads(line)["id"] for line in (files[2] / "results.jsonl").read_text().splitlines()] == list("1324")
    assert json.loads((files[2] / "report.json").read_text())["accuracy"] == 100


def test_resuming_with_other_settings_or_questions_is_refused(study):
    files = study("a,Say one,one", "a,Say two,two")
    evaluate(*files, Reader(LastWord()), limit=1)
    with pytest.raises(DataError, match=r"tau was 0\.7"):
        evaluate(*files, Reader(LastWord(), tau=0.5))
    assert evaluate(*files, Reader(LastWord(), concurrency=9))["questions"] == 2
    with pytest.raises(DataError, match="question 1 is not the one"):
        evaluate(*study("a,Say six,six"), Reader(LastWord()))


def test_missing_videos_are_reported_before_any_question(study):
    model = FakeModel()
    with pytest.raises(DataError, match="1 of 2 videos"):
        evaluate(*study("a,What?,x", "gone,What?,x"), Reader("plain", model))
    assert not model.generated


def test_a_cutoff_hides_the_rest_of_the_video_and_a_label_does_not(study):
    for header, latest in (
        ("video_id,question,correct_answer,timestamp", 1.9),
        ("video,question,answer,timestamp", 3.9),
    ):
        questions, videos, out = study("a,What?,x,2", header=header)
        files = questions, videos, out / str(latest)
        evaluate(*files, Reader("plain", FakeModel()))
        assert predictions(files)["1"]["evidence"][-1]["time"] == latest


class Clock:
    def answer(self, clip, question, model):
        assert clip.duration == 0
        return Answer("early" if clip.start < 1.3 else "late")


@pytest.mark.parametrize(("frames", "answer", "confidence"), [("annotated", "early", None), ("vote", "late", 0.7)])
def test_the_single_frame_protocols(study, frames, answer, confidence):
    files = study("a,When?,x,0.5", header="video,question,answer,timestamp")
    evaluate(*files, Reader(Clock()), frames=frames)
    assert (predictions(files)["1"]["answer"], predictions(files)["1"]["confidence"]) == (answer, confidence)


def test_a_judge_marks_sentences(study):
    judge = FakeModel(relevance=lambda prompt: 0.9 if "Proposed answer: shelf" in prompt.text else 0.1)
    report = evaluate(*study("a,Say shelf,it is on the shelf", "b,Say floor,in a box"), Reader(LastWord()), judge=judge)
    assert (report["accuracy"], report["judge"], report["judge_model"]) == (0, 50, "fake")


def test_runs_are_compared_in_pairs(study, command, tmp_path):
    questions, *_ = study("a,One?,yes", "b,Two?,yes")
    for name, answers in (("old", ["no", "yes"]), ("new", ["yes", "yes"])):
        (tmp_path / name).write_text(json.dumps(dict(zip("12", answers, strict=True))))
    [result] = command(
        "compare", questions, tmp_path / "old", tmp_path / "new", "--json", "--html", tmp_path / "c.html"
    ).lines
    assert result["differences"][str(tmp_path / "new")]["accuracy"]["difference"] == 50
    assert "+50.0" in (tmp_path / "c.html").read_text()


def test_ablations_share_detections_and_scores(study):
    questions, videos, out = study("a,What?,forty")
    model, spotter = FakeModel(relevance=lambda prompt: 0.75), FixedSpotter((5, 5, 20, 15))
    results = ablate(
        read_questions(questions), videos, out, Reader(model=model, spotter=spotter), only=["tau", "alpha"]
    )
    assert [row["fell_back"] for row in results["tau"].values()] == [0, 0, 0, 100, 100]
    assert spotter.calls == 4
    alone = FakeModel()
    ablate(read_questions(questions), videos, out / "alone", Reader(model=alone, spotter=spotter), only=["alpha"])
    assert len(model.chosen) == len(alone.chosen)  # the sweep of τ scored nothing
    assert (out / "alpha.png").read_bytes().startswith(b"\x89PNG")


def roadtext_file(path):
    label = {"box2d": {"x1": 2, "x2": 30, "y1": 2, "y2": 12}, "category": "English", "id": 1}
    frames = {"1": {"labels": [label | {"ocr": "ONE WAY"}]}, "2": {"labels": None}}
    path.write_text(json.dumps({"a": frames, "b": {"1": {"labels": None}}}))
    return path


def test_baselines_and_statistics(study, command, tmp_path):
    questions, videos, _ = study(
        "a,What is it?,one way", "b,What is it?,left", "b,Which side is it on?,right", "a,Who?,bob"
    )
    (tmp_path / "train.csv").write_text("video,question,answer\nx,Q,Right\nx,Q,right\nx,Q,left")
    source = "--videos", videos, "--ocr", roadtext_file(tmp_path / "ocr.json"), "--json"
    [table] = command("dataset", "baselines", questions, "--train", tmp_path / "train.csv", *source).lines
    assert [row["accuracy"] for row in table.values()][1:] == [25, 25, 50, 25, 75]
    [stats] = command("dataset", "stats", questions, *source, "--figure", tmp_path / "stats.svg").lines
    assert (stats["unique_questions"], stats["commonest"]["questions"][0]) == (75, ["what is it?", 2])
    assert [spread["mean"] for spread in stats["spreads"].values()] == [3, 1.25, 0.5]
    assert "<svg" in (tmp_path / "stats.svg").read_text()


def vision_files(folder):
    def word(text, x):
        return {
            "description": text,
            "boundingPoly": {"vertices": [{"x": x}, {"x": x + 12}, {"x": x + 12, "y": 9}, {"x": x, "y": 9}]},
        }

    (folder / "a_0.json").write_text(
        json.dumps({"textAnnotations": [word("ONE WAY", 0), word("ONE", 0), word("WAY", 15)]})
    )
    (folder / "a_30.json").write_text("{}")


def intelligence_file(folder):
    frame = {"timeOffset": "0s", "rotatedBoundingBox": {"vertices": [{"x": 0.1}, {"x": 0.5, "y": 0.2}]}}
    text = {"text": "ONE WAY", "segments": [{"frames": [frame]}]}
    (folder / "a.json").write_text(json.dumps({"annotationResults": [{"textAnnotations": [text]}]}))


@pytest.mark.parametrize("write", [vision_files, intelligence_file, lambda folder: roadtext_file(folder / "all.json")])
@pytest.mark.parametrize("method", ["sfa", "tracked"])
def test_any_method_can_use_supplied_ocr(study, tmp_path, write, method):
    (tmp_path / "ocr").mkdir()
    write(tmp_path / "ocr")
    reader = Reader(method, FakeModel(lambda prompt: "one way"), ocr=tmp_path / "ocr")
    assert reader.ask(tmp_path / "a.mp4", "What?").evidence[0].text == "ONE WAY"


def supplied(folder, times, *boxes):
    """A reader whose OCR has a line in each box, which is in shares of the frame."""

    def line(x1, y1, x2, y2):
        box = {"vertices": [{"x": x1, "y": y1}, {"x": x2, "y": y2}]}
        frames = [{"timeOffset": f"{time}s", "rotatedBoundingBox": box} for time in times]
        return {"text": "EXIT", "segments": [{"frames": frames}]}

    (folder / "a.json").write_text(json.dumps({"annotationResults": [{"textAnnotations": [line(*b) for b in boxes]}]}))
    return Reader(spotter=FixedSpotter(), ocr=folder / "a.json")


def test_supplied_boxes_are_cut_to_the_frame_and_empty_ones_dropped(study, tmp_path):
    reader = supplied(tmp_path, [1], (0.5, -0.5, 1.5, 0.25), (1.01, 0.1, 1.2, 0.2), (0.1, 0.1, 0.3, 0.1))
    assert [track.box for track in reader.scan(tmp_path / "a.mp4").tracks] == [(32, 0, 64, 12)]


@pytest.mark.parametrize(
    ("start", "end", "times"), [(1.2, 1.8, [[1.2, 1.8]]), (1.5, 1.5, [[1.5]]), (0, 4, [[1, 2, 3]]), (3.5, 4, [])]
)
def test_supplied_text_is_there_between_its_sightings(study, tmp_path, start, end, times):
    scan = supplied(tmp_path, [1, 2, 3], (0.1, 0.1, 0.3, 0.2)).scan(tmp_path / "a.mp4", start, end)
    assert [[seen.time for seen in track.path] for track in scan.tracks] == times


def test_a_wrong_method_stops_only_what_asks_and_before_any_work(study, command, tmp_path):
    files, reader = study("a,Who?,bob"), Reader("magic", FakeModel(), FixedSpotter((2, 2, 60, 20)))
    assert [track.text for track in reader.scan(tmp_path / "a.mp4").tracks] == ["STOP"]
    for ask in (lambda: reader.ask("missing.mp4", "Who?"), lambda: evaluate(*files, reader)):
        with pytest.raises(UsageError, match="no method 'magic'"):
            ask()
    for words in (arguments(files), ("ask", tmp_path / "a.mp4", "Who?", "--evidence", files[2])):
        assert command(*words, "--method", "magic").code == 2
    assert not files[2].exists()


@pytest.mark.slow
def test_ray_gives_the_same_predictions_survives_a_kill_and_gives_up_on_poison(study, command, monkeypatch, tmp_path):
    monkeypatch.setenv("PYTHONPATH", TESTS)
    counting_video(tmp_path / "c.mp4")
    files = study("a,Say one,one", "a,Say nothing,two", "b,Then die once,once", "c,Then die always,always")
    finished = command(*arguments(files), "--method", "fakes:Mortal", "--ray")
    assert (finished.code, "question 4 failed: given up on" in finished.err) == (1, True)
    assert (tmp_path / "b.died").exists()
    alone = (*files[:2], tmp_path / "alone")
    assert command(*arguments(alone), "--method", "fakes:Mortal", "--limit", 3).code == 0
    for key, prediction in predictions(alone).items():
        assert predictions(files)[key] | {"seconds": 0} == prediction | {"seconds": 0}


@pytest.mark.slow
def test_ray_scans_as_one_process_does(command, drives, tmp_path):
    scan = "scan", drives / "videos", "--format", "json", "--start", 5, "--end", 7
    on_ray = sorted(command(*scan, "--index", tmp_path, "--ray").lines, key=lambda each: each["video"])
    assert on_ray == command(*scan).lines
    assert all(each["tracks"] for each in on_ray) and len(on_ray) == 2
