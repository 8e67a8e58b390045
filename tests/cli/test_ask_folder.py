import csv
import json
import pickle
import shutil
import weakref
from pathlib import Path

import pytest
from fakes import FakeModel, FixedSpotter
from media import Caption, caption_video, draw

import readreel
from readreel.answer import Answer, Evidence
from readreel.errors import ModelError, VideoError
from readreel.geometry import Box
from readreel.reader import Reader


class Stem:
    """Answers with the file's name, and is surest of the one that the question ends with."""

    def answer(self, clip, question, model):
        name = clip.video.path.stem
        if question == f"Fail on {name}":
            raise ModelError("no reply")
        return Answer(name, 0.9 if question.endswith(name) else 0.5, (Evidence(0, clip.video.bounds, f"={name}"),))


class Roll(Stem):
    def answer_across(self, clips, question, model):
        items = tuple(Evidence(0, Box(0, 0, 9, 9), c.video.path.stem, video=str(c.video.path)) for c in clips)
        return Answer(str(len(items)), None, items[:1], items=items)


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("readreel.scan.ppocr.PPOCR", lambda *_: FixedSpotter((10, 10, 90, 40)))
    Path("clips/more").mkdir(parents=True)
    for name in ("ant.png", "more/bee.png"):
        draw([], size=(120, 80)).save(f"clips/{name}")
    return Path("clips")


@pytest.fixture
def ask(command, monkeypatch):
    def run(method, *arguments):
        monkeypatch.setattr("readreel.methods.registry.named_method", lambda _: method)
        monkeypatch.setattr("readreel.reader.named_model", lambda *_: FakeModel())
        return command("ask", *arguments)

    return run


def test_a_method_for_one_video_gives_its_surest_answer(folder, ask):
    finished = ask(Stem(), folder, "Say bee", "Say ant", "--json")
    assert [(one["answer"], one["evidence"][0]["video"]) for one in finished.lines] == [
        ("bee", "clips/more/bee.png"),
        ("ant", "clips/ant.png"),
    ]
    assert finished.err.count("one video at a time") == 1


@pytest.mark.parametrize("method", ["plain", "sfa", "tracked"])
def test_every_built_in_method_takes_a_folder(folder, method):
    answer = Reader(method, FakeModel(lambda prompt: "STOP")).ask(folder, "What does the sign say?")
    assert answer.best_guess == "STOP"
    assert answer.evidence[0].video in ("clips/ant.png", "clips/more/bee.png")


def test_items_are_printed_and_saved_with_their_videos(folder, ask):
    finished = ask(Roll(), folder, "How many?", "--evidence", "seen")
    assert finished.out == '2\n  clips/ant.png   0:00.0   "ant"\n  clips/more/bee.png   0:00.0   "bee"\n'
    assert sorted(path.name for path in Path("seen/question-1").glob("*crop*")) == ["1-ant-crop.jpg", "2-bee-crop.jpg"]


def test_each_gives_a_row_per_video(folder, ask):
    assert ask(Roll(), folder, "Say bee", "--each").out.splitlines() == [
        'clips/ant.png   ant   (0.50)   0:00.0   "=ant"',
        'clips/more/bee.png   bee   (0.90)   0:00.0   "=bee"',
    ]
    for name in ("out.csv", "out.json"):
        assert ask(Roll(), folder, "Say bee", "--each", "-o", name).out == ""
    rows = list(csv.DictReader(Path("out.csv").read_text().splitlines()))
    records = list(map(json.loads, Path("out.json").read_text().splitlines()))
    for found in (rows, records):
        assert [(row["video"], row["answer"]) for row in found] == [
            ("clips/ant.png", "ant"),
            ("clips/more/bee.png", "bee"),
        ]
    assert rows[0]["text"] == "'=ant"  # which a spreadsheet does not run
    answers = list(Reader(Roll(), FakeModel()).ask_many(folder, ["Say bee"], each=True))
    assert readreel.export(answers, "csv") == Path("out.csv").read_text()


@pytest.mark.parametrize(("method", "flags", "rows"), [(Roll(), [], 2), (Stem(), [], 2), (Stem(), ["--each"], 4)])
def test_a_bad_file_is_named_once_and_stops_nothing(folder, ask, method, flags, rows):
    (folder / "bad.mp4").write_text("no video")
    finished = ask(method, folder, "Say bee", "Say ant", "--json", *flags)
    assert (finished.code, len(finished.out.splitlines()), finished.err.count("bad.mp4")) == (1, rows, 1)
    assert "bad.mp4" in Reader(method, FakeModel()).ask(folder, "Say bee").warnings[0]


def test_a_model_that_fails_on_one_video_stops_nothing(folder, ask):
    finished = ask(Stem(), folder, "Fail on ant", "--each")
    assert (finished.code, finished.err) == (1, "readreel: error: clips/ant.png: no reply\n")
    assert finished.out.startswith("clips/more/bee.png")


def test_a_run_without_answers_leaves_an_earlier_result(folder, ask):
    for path in folder.rglob("*.png"):
        path.write_text("no photo")
    Path("out.csv").write_text("earlier")
    assert (ask(Roll(), folder, "What?", "-o", "out.csv").code, Path("out.csv").read_text()) == (1, "earlier")
    with pytest.raises(VideoError, match=r"bee\.png"):
        Reader(Roll(), FakeModel()).ask(folder, "What?")


def test_further_questions_scan_nothing_again(folder):
    reader = Reader(Roll(), FakeModel(), spotter := FixedSpotter((10, 10, 90, 40)))
    reader.ask(folder, "How many?")
    looks = spotter.calls
    assert len(list(reader.ask_many(folder, ["How many?", "Which?"]))) == 2
    assert spotter.calls == looks > 0


def test_videos_that_are_asked_alone_are_opened_once_and_let_go(folder):
    seen, alive = [], []

    class Watching(Stem):
        def answer(self, clip, question, model):
            clip.once("seen", lambda: seen.append(weakref.ref(clip)))
            alive.append(sum(one() is not None for one in seen))
            return super().answer(clip, question, model)

    list(Reader(Watching(), FakeModel()).ask_many(folder, ["Say bee", "Say ant"]))
    assert (len(seen), alive) == (2, [1] * 4)


def test_a_notebook_shows_the_evidence_and_no_markup_of_others(folder):
    shutil.copy("clips/ant.png", hostile := Path("<i>.png"))
    answer = Reader(Stem(), FakeModel()).ask(hostile, "<script>")
    copy = pickle.loads(pickle.dumps(answer))
    page = copy._repr_html_()
    assert (copy, hash(copy)) == (answer, hash(answer))
    assert '<img src="data:image/jpeg;base64,' in page
    assert ("<script>" in page, "<i>" in page, "&lt;script&gt;" in page) == (False, False, True)
    shutil.copy(caption_video(Path("other.mp4"), [Caption("OTHER")], 0.2), hostile)
    assert "<img" not in answer._repr_html_()


def test_a_declined_answer_shows_a_guess_only_if_it_has_one():
    declined = [Answer(guess, declined=True) for guess in ("40", "")]
    assert readreel.export(declined, "table") == "not found (best guess: 40)\nnot found\n"
