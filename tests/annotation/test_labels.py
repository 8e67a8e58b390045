import json
import shutil
import sqlite3
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from dataclasses import replace

import httpx2
import pytest
from labelling import Clock, check_next, with_clips, write_clip
from media import Caption, caption_video
from scans import line, scan_of
from serving import client_of, eventually
from web_harness import serving

from readreel import cache
from readreel.annotation import rules
from readreel.annotation.clips import stretches
from readreel.annotation.database import FORMAT_VERSION
from readreel.annotation.export import question_files
from readreel.annotation.labels import RESERVED_FOR, ConflictError, Labels, Tally
from readreel.errors import DataError, UsageError
from readreel.evaluation.questions import read_questions
from readreel.video import Video


def test_only_common_answers_are_exported_and_eval_reads_them(tmp_path, command):
    labels = with_clips(tmp_path, 2)
    write_clip(labels, ("Is it 40?", ["40", "40 mph"]), ("Which shop?", ["Ada's"]), ("What?", ["x"]))
    labels.close("Ana", labels.next_to_write("Ana").clip, "rejected")
    check_next(labels, ["forty", "40"])
    check_next(labels, ["Bea's"])
    labels.flag("Ben", labels.next_to_check("Ben").id, "unclear")
    assert labels.tally() == Tally(0, 1, 1, unchecked=0, kept=1, disagreed=1, flagged=1)

    assert command("dataset", "export", tmp_path).code == 0
    [kept] = read_questions(exported := tmp_path / "export/seed-0/questions.json")
    assert (kept.text, kept.answers, kept.evidence_time) == ("Is it 40?", ("40",), 1.0)
    assert kept.tags == {"question_type": "sign", "answer_in_video": "true"}
    options = "--videos", labels.videos, "--out", tmp_path / "run", "--method", "fakes:LastWord"
    assert command("eval", exported, *options).code == 0
    assert json.loads((tmp_path / "run/report.json").read_text())["accuracy"] == 100


@pytest.mark.parametrize(
    ("first", "second", "common"),
    [
        (["The Bakery", "shop"], ["bakery."], ["The Bakery"]),
        (["two"], ["2"], ["two"]),
        (["1.5"], ["15"], []),
        (["A"], ["a"], ["A"]),
        (["A"], ["-"], []),
    ],
)
def test_answers_agree_as_scoring_has_it(first, second, common):
    assert rules.common_answers(first, second) == common


@pytest.mark.parametrize(
    ("question", "warned"),
    [
        ("What is the license plate?", True),
        ("Read the Number-plate", True),
        ("What is the registration number of the van?", True),
        ("What is the car's registration?", True),
        ("What is the plate of the white Toyota?", True),
        ("What does the plate above the bus sign say?", True),
        ("What is the number of the bus?", False),
        ("Which platform is on the nameplate?", False),
    ],
)
def test_a_question_about_a_plate_is_saved_with_a_warning(tmp_path, question, warned):
    labels = with_clips(tmp_path, 1)
    [saved] = labels.write("Ana", labels.next_to_write("Ana").clip, question, ["AB 12"], 1)
    assert (saved.question, "licence plate" in (saved.warning or "")) == (question, warned)


def test_the_rules_of_stage_one(tmp_path):
    labels = with_clips(tmp_path, 1)
    clip = labels.next_to_write("Ana").clip
    with pytest.raises(ConflictError, match="no question yet"):
        labels.close("Ana", clip, "written")
    with pytest.raises(UsageError, match="a moment inside it"):
        labels.write("Ana", clip, "When?", ["now"], 60)
    with pytest.raises(UsageError, match="0 answers"):
        labels.write("Ana", clip, "When?", [" "], 1)
    with pytest.raises(ConflictError, match="someone else"):
        labels.write("Ben", clip, "When?", ["now"], 1)
    for number in [*range(10), 9]:  # the last is sent twice, as after a lost reply
        written = labels.write("Ana", clip, f"Question {number}?", ["yes", "", " yes "], 1)
    assert [question.answers for question in written] == [["yes"]] * 10
    with pytest.raises(ConflictError, match="at most 10"):
        labels.write("Ana", clip, "One more?", ["no"], 1)
    with pytest.raises(ConflictError, match="has questions"):
        labels.close("Ana", clip, "rejected")
    assert len(labels.remove("Ana", clip, written[0].id)) == 9


def test_the_checker_is_someone_else_and_sees_no_answer(tmp_path):
    labels = with_clips(tmp_path, 1)
    write_clip(labels, ("Which town?", ["Alby"]))
    with client_of(tmp_path, labels=labels) as client:
        assert client.post("/api/labels/checking", json={"person": "  ANA "}).json() is None
        task = client.post("/api/labels/checking", json={"person": "Ben"})
        assert (set(task.json()), "Alby" in task.text) == ({"id", "video", "question", "warning"}, False)
        assert client.get(f"/api/videos/{task.json()['video']['id']}/file").status_code == 200
        assert client.get("/api/videos").json()["total"] == 0

        def check(person, answer):
            body = {"person": person, "answers": [answer], "time": 1, "question_type": "text", "answer_in_video": True}
            return client.post(f"/api/labels/questions/{task.json()['id']}/check", json=body).status_code

        attempts = [("ana", "Alby"), ("Ben", "Albi"), ("Ben", "Albi"), ("Ben", "Alby"), ("Cy", "Alby")]
        assert [check(*attempt) for attempt in attempts] == [409, 204, 204, 409, 409]


def test_people_at_once_get_different_clips(tmp_path):
    labels = with_clips(tmp_path, 8)
    with ThreadPoolExecutor(10) as pool:
        tasks = list(pool.map(labels.next_to_write, "abcdefghij"))
    assert sorted(task.clip for task in tasks if task) == list(range(1, 9))


def test_work_that_someone_left_goes_on_without_them(tmp_path):
    labels = with_clips(tmp_path, 2, clock := Clock())
    begun, untouched = labels.next_to_write("Ana").clip, labels.next_to_write("Cy").clip
    [question] = labels.write("Ana", begun, "Which town?", ["Alby"], 1)
    assert (labels.next_to_write("Ben"), labels.next_to_check("Ben")) == (None, None)
    clock.now += RESERVED_FOR + 1
    assert labels.next_to_write("Ben").clip == untouched
    check_next(labels, ["Alby"])
    assert labels.next_to_write("Ana").questions == [question]
    with pytest.raises(ConflictError, match="has been checked"):
        labels.remove("Ana", begun, question.id)


def test_splits_are_by_video_seeded_and_stay_as_the_set_grows(tmp_path):
    labels = with_clips(tmp_path, 20)

    def splits(seed):
        return {(row["video"], row["split"]) for row in question_files(labels, seed)["questions.json"]["data"]}

    for number in range(20):
        write_clip(labels, ("One?", ["1"]), ("Two?", ["1"]))
        check_next(labels, ["1"])
        check_next(labels, ["1"])
        if number == 12:
            earlier = splits(0)
    assert Counter(split for _, split in splits(0)) == {"train": 16, "val": 2, "test": 2}
    assert earlier < splits(0) != splits(1)
    assert len(question_files(labels)["test.json"]["data"]) == 4


def test_a_label_file_that_is_not_ours_to_write_is_left_alone(tmp_path):
    Labels(tmp_path)
    with closing(sqlite3.connect(file := tmp_path / "labels.sqlite")) as database:
        database.execute(f"PRAGMA user_version = {FORMAT_VERSION + 1}")
    with pytest.raises(DataError, match="upgrade readreel"):
        Labels(tmp_path)
    file.write_text(text := "my own notes, which are long enough to be taken for a header " * 3)
    with pytest.raises(DataError, match="no label file"):
        Labels(tmp_path)
    assert file.read_text() == text
    with pytest.raises(UsageError, match="inside the cache"):
        Labels(cache.root() / "labels")


def test_a_server_that_is_killed_loses_no_saved_label(tmp_path):
    with_clips(tmp_path / "set", 60)
    saved = []

    def label(person):
        with suppress(httpx2.TransportError), httpx2.Client(base_url=running.address, trust_env=False) as client:
            while task := client.post("/api/labels/writing", json={"person": person}, timeout=60).json():
                clip = f"/api/labels/clips/{task['clip']}"
                for number in range(10):
                    body = {"person": person, "question": f"{clip} {number}?", "answers": ["yes"], "time": 1}
                    client.post(f"{clip}/questions", json=body, timeout=60).raise_for_status()
                    saved.append(body["question"])
                client.post(f"{clip}/close", json={"person": person, "state": "written"}, timeout=60)

    with serving(tmp_path / "uploads", "--labels", tmp_path / "set") as running, ThreadPoolExecutor(4) as pool:
        writers = pool.map(label, "abcd")
        eventually(lambda: len(saved) >= 50)
        running.process.kill()
        list(writers)
    assert len(saved) <= Labels(tmp_path / "set").tally().unchecked < 600
    with closing(sqlite3.connect(tmp_path / "set/labels.sqlite")) as database:
        assert set(saved) <= {text for (text,) in database.execute("SELECT text FROM questions")}


def test_a_stretch_counts_different_legible_lines_of_the_scene():
    tiny = replace(small := line("far away", 3, 4), box=small.box.scaled(0.1))
    lines = line("STOP", 1, 2), line("Stop", 5, 6), line("GPS 51.5", 0, 25, overlay=True), tiny, line("EXIT", 21, 22)
    assert stretches(scan_of(*lines, duration=25)) == [(0, 1), (10, 0)]
    assert stretches(scan_of(duration=9.97)) == [(0, 0)]


@pytest.mark.slow
def test_mining_keeps_the_clips_that_are_rich_in_text(tmp_path, command):
    signs = [Caption(word, 11 + 2 * n, 12.5 + 2 * n) for n, word in enumerate(["BAKERY", "MUSEUM", "HARBOUR"])]
    drive = caption_video(tmp_path / "drive.mp4", [Caption("GARAGE", 2, 4), *signs], 23, (360, 270))
    (tmp_path / "broken.mp4").write_text("no video")
    run = command("dataset", "mine", tmp_path, "--out", tmp_path / "set", "--min-lines", 3)
    assert (run.code, "broken.mp4 is not a video" in run.err, "kept 1 of 2" in run.err) == (1, True, True)
    [clip] = (tmp_path / "set/videos").iterdir()
    video = Video(clip)
    assert (video.width, video.height, video.frame_rate, video.duration) == (1280, 720, 30, 10)
    assert video.frame_at(0).pixels[:, :150].max() < 10  # 4:3 is not stretched
    assert [track["start"] for track in command("scan", clip, "--format", "json").lines[0]["tracks"]] == [1, 3, 5]

    written = clip.stat().st_mtime_ns
    assert command("dataset", "mine", drive, "--out", tmp_path / "set", "--min-lines", 3).out == run.out
    renamed = shutil.copy(drive, tmp_path / "another name.mp4")
    assert command("dataset", "mine", renamed, "--out", tmp_path / "set", "--min-lines", 3).out == run.out
    assert (list(clip.parent.iterdir()), clip.stat().st_mtime_ns) == ([clip], written)


@pytest.mark.parametrize(
    ("first", "second"),
    [("1,5", "15"), ("-5", "5"), ("-$5", "$5"), ("it is -5", "it is 5"), ("1/2", "1-2"), ("<5", ">5"), ("18+", "18")],
)
def test_different_values_do_not_agree(first, second):
    assert rules.common_answers([first], [second]) == rules.common_answers([second], [first]) == []
    assert rules.common_answers([first], [f"{first.upper()}."]) == [first]


@pytest.mark.parametrize(("first", "second"), [("I-95", "i 95"), ("9 - 5", "9-5"), ("Exit 4, Alby", "exit 4 Alby")])
def test_punctuation_that_changes_no_value_is_ignored(first, second):
    assert rules.common_answers([first], [second]) == [first]


def test_an_export_replaces_only_an_earlier_export(tmp_path, command):
    write_clip(labels := with_clips(tmp_path, 1), ("Which town?", ["Alby"]))
    check_next(labels, ["Alby"])
    assert command("dataset", "export", tmp_path).code == 0
    out = tmp_path / "export/seed-0"
    written = set(out.iterdir())
    shutil.copy(out / "questions.json", next(iter({out / "val.json", out / "test.json"} - written)))
    assert (command("dataset", "export", tmp_path).code, set(out.iterdir())) == (0, written)
    for mine in ('{"data": []}', "notes"):
        (out / "questions.json").write_text(mine)
        run = command("dataset", "export", tmp_path)
        assert (run.code, "move it" in run.err, (out / "questions.json").read_text()) == (2, True, mine)
