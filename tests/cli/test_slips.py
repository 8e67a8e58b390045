"""Mistakes that people make in a command or a call: none loses a file or gets a wrong result."""

import json
import shutil

import numpy as np
import pytest
from fakes import LastWord
from media import Caption, draw

from readreel.errors import UsageError
from readreel.evaluation.run import evaluate
from readreel.reader import Reader
from readreel.video.folders import videos_in


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "two").mkdir()
    for name in "ab":
        draw([Caption("NORTH GATE")]).save(f"two/{name}.png")
    (tmp_path / "two/a.srt").write_text("my own subtitles")
    (tmp_path / "two/report.html").write_text("my own report")
    (tmp_path / "q.csv").write_text("video,question,answer\na.png,Which gate?,north\n")
    return tmp_path


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("ask two/a.png two/b.png What?", "stands where a question should"),
        ("ask two/a.png What is the limit?", "in quotes"),
        ("ask https://127.0.0.1:1/a.mp4 What?", "only local files"),
        ("scan two/a.png --format srt -o two", "a.srt exists already"),
        ("scan two -o both.srt", "give -o a folder"),
        ("scan two -o text.xlsx", "no format goes with"),
        ("scan two --start soon", "is not a time"),
        ("scan two --region 400,200,90,50", "top left corner first"),
        ("compare --html q.csv q.csv one other", "ends in .html"),
        ("eval q.csv --videos two --out two --method fakes:LastWord", "from something else"),
    ],
)
def test_a_slip_gets_one_line_and_changes_no_file(command, here, line, cause):
    def files():
        return {path: path.read_bytes() for path in here.rglob("[!.]*") if path.is_file()}

    before, finished = files(), command(*line.split())
    [message] = finished.err.splitlines()
    assert (cause in message, bool(finished.code), files()) == (True, True, before)


def test_the_output_is_where_and_what_its_name_says(command, here):
    assert command("scan", "two", "--json", "-o", "results/").code == 0
    assert json.loads((here / "results/b.json").read_text())["tracks"][0]["text"] == "NORTH GATE"
    assert command("scan", "two/a.png", "-o", "a.vtt").code == 0
    assert (here / "a.vtt").read_text().startswith("WEBVTT")
    assert "NORTH GATE" in command("search", "gate", "two", "-o", "-").out
    assert [command("scan", "two", "--format", "vtt", "-o", "two").code for _ in range(2)] == [0, 0]


def test_an_option_of_another_method_is_pointed_out(command, monkeypatch):
    monkeypatch.setattr("readreel.methods.registry.named_method", lambda settings: LastWord())
    assert "--tau has no effect" in command("ask", "two/a.png", "What?", "--tau", 0.1).err
    assert command("ask", "two/a.png", "What?", "--tau", 0.1, "--method", "sfa").err == ""


def test_a_folder_gives_each_file_once_also_through_links(here):
    (here / "links").mkdir()
    (here / "links/there").symlink_to(here / "two")
    (here / "two/back").symlink_to(here / "links")
    shutil.copy("two/a.png", "links/c.jfif")
    assert [path.name for path in videos_in(["links", here / "links/c.jfif"])] == ["c.jfif", "a.png", "b.png"]


def test_lists_and_arrays_are_taken_as_people_pass_them(here):
    assert len(Reader().search("gate", here.glob("two/*.png")).hits) == 2
    assert len(Reader().scan("two/a.png", region=np.array([0, 0, 480, 130])).tracks) == 1


@pytest.mark.parametrize(
    "call",
    [
        lambda: Reader().ask("two/a.png", ["One?", "Two?"]),
        lambda: Reader(LastWord),
        lambda: evaluate("q.csv", "two", "run", frames="middle"),
        lambda: evaluate("q.csv", "two", "run", limit=-1),
    ],
)
def test_a_wrong_call_is_a_usage_error(call):
    with pytest.raises(UsageError):
        call()


def test_the_version_is_printed(command):
    assert command("--version").out.startswith("readreel 0.")


def test_paths_that_join_to_one_name_get_a_file_each(command, here):
    (here / "n/a").mkdir(parents=True)
    for name, text in (("a/b", "NORTH"), ("a__b", "SOUTH"), ("b", "EAST")):
        draw([Caption(text)]).save(f"n/{name}.png")
    assert command("scan", "n", "--format", "srt", "-o", "out/").code == 0
    assert sorted(path.read_text().split()[-1] for path in here.glob("out/*")) == ["EAST", "NORTH", "SOUTH"]


@pytest.mark.parametrize(("form", "files"), [("srt", 2), ("icdar", 4)])
def test_a_later_scan_replaces_nothing_in_a_folder_and_writes_the_rest(command, here, form, files):
    draw([Caption("SOUTH GATE")]).save("a.png")
    assert command("scan", "a.png", "--format", form, "-o", "out/").code == 0
    before = {path: path.read_bytes() for path in here.glob("out/*")}
    finished = command("scan", "two", "--format", form, "-o", "out/")
    assert (finished.code, "exists already" in finished.err, len(list(here.glob("out/*")))) == (1, True, files)
    assert before == {path: path.read_bytes() for path in before}
