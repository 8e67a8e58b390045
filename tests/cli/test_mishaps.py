"""A full disk, a read-only cache, a closed pipe and Ctrl-C."""

import ctypes
import json
import re
import resource
import shutil
import signal
import subprocess
import time
from contextlib import contextmanager
from itertools import count
from pathlib import Path

import pytest
from media import Caption, caption_video
from mock_server import HANG, mock_server
from processes import READREEL

from readreel import progress

PLACES = count(60, 5)
STOPPED = "readreel: stopped: by Ctrl+C; finished work is kept"


@pytest.fixture
def video(tmp_path):
    """Each test has other pictures, so that none finds its work in the shared cache."""
    x = next(PLACES)
    captions = [Caption(f"Item {n}", n / 2, (n + 1) / 2, x) for n in range(4)]
    return caption_video(tmp_path / "talk.mp4", captions, 2, (320, 180))


def test_a_full_disk_says_so_and_keeps_the_earlier_output(video, tmp_path, empty_cache):
    def scan(room):
        def limit():
            resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))

        arguments = [*READREEL, "scan", video, "--format", "json", "-o", tmp_path / "out.json"]
        return subprocess.run(arguments, capture_output=True, text=True, preexec_fn=limit)

    assert "cannot write to" in scan(200).stderr
    assert scan(10**9).returncode == 0
    before, failed = (tmp_path / "out.json").read_text(), scan(200)
    [line] = failed.stderr.splitlines()
    assert (failed.returncode, (tmp_path / "out.json").read_text()) == (1, before)
    assert "out.json" in line and "disk space" in line
    assert "Item 3" in before


def test_a_closed_pipe_ends_quietly(video):
    with subprocess.Popen([*READREEL, "scan", video], stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.close()
        assert process.stderr.read() == b""


def test_a_read_only_cache_serves_what_it_has_and_refuses_the_rest(video, drive, empty_cache, command):
    def without_privilege():
        ctypes.CDLL(None).prctl(24, 1)  # PR_CAPBSET_DROP, CAP_DAC_OVERRIDE: with that, root writes anywhere

    def scan(path):
        return subprocess.run([*READREEL, "scan", path], capture_output=True, text=True, preexec_fn=without_privilege)

    before = command("scan", video).out
    for path in empty_cache.rglob("*"):
        path.chmod(0o555)
    known, new = scan(video), scan(drive)
    assert (known.returncode, known.stdout, known.stderr) == (0, before, "")
    [line] = new.stderr.splitlines()
    assert (new.returncode, new.stdout) == (1, "")
    assert "Permission denied" in line and "READREEL_CACHE_DIR" in line


def test_an_output_that_is_replaced_keeps_its_permissions(video, tmp_path, command):
    (private := tmp_path / "private.csv").touch(0o600)
    assert command("scan", video, "-o", private).code == 0
    assert (private.stat().st_mode & 0o777, private.read_text()[:8]) == (0o600, "video,id")


def interrupted(arguments, is_under_way):
    """The exit status and the messages of a process that gets Ctrl-C."""

    def interruptible():
        signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job ignores it

    with subprocess.Popen([*READREEL, *arguments], stderr=subprocess.PIPE, text=True, preexec_fn=interruptible) as run:
        while not is_under_way():
            assert run.poll() is None
            time.sleep(0.01)
        run.send_signal(signal.SIGINT)
        return run.wait(8), re.sub(r"\AUsing .*", "", run.stderr.read()).strip()


def test_ctrl_c_in_a_scan_leaves_the_cache_sound(video, empty_cache, command):
    assert interrupted(["scan", video], lambda: any(empty_cache.glob("index/*.lock"))) == (130, STOPPED)
    assert "Item 3" in command("scan", video).out


def test_ctrl_c_does_not_wait_for_a_server_that_hangs(video):
    with mock_server() as server:
        server.usual = lambda request: HANG
        arguments = ["ask", video, "What?", "--method", "plain", "--model", "mock", "--base-url", server.url]
        assert interrupted(arguments, lambda: server.requests) == (130, STOPPED)


ASK = "ask", "talk.mp4", "Which item?", "--method", "plain", "--max-frames", 2, "--end", 0.4
EVAL = "eval", "questions.json", "--videos", ".", "--out", "run", "--method", "fakes:LastWord"


@pytest.mark.parametrize(
    ("stage", "arguments"),
    [
        ("Scanning", ("search", "item 3", "talk.mp4", "-o", "hits.csv")),
        ("Reading frames", ASK),
        ("Encoding pictures", ASK),
        ("Looking", ASK),
        ("Scanning", ("text", "talk.mp4")),
        ("Judging signs", ("find", "item numbers", "talk.mp4")),
        ("Drawing the sheet", ("scan", "talk.mp4", "-o", "sheet.html")),
        ("Answering", EVAL),
        ("Drawing evidence", EVAL),
        ("Drawing clips", ("dataset", "synth", "set", "--clips", 2, "--seconds", 2, "--height", 240)),
    ],
)
def test_after_ctrl_c_in_any_stage_the_same_command_finishes_as_if_unbroken(
    stage, arguments, video, tmp_path, command, monkeypatch, real_model
):
    def outcome():
        finished = command(*arguments)
        assert finished.code == 0, finished.err
        without_confidence = re.sub(r"\(\d\.\d\d\)", "", finished.out)  # a cached prefix rounds differently
        return without_confidence, sorted(path.relative_to(Path.cwd()) for path in Path.cwd().rglob("*"))

    @contextmanager
    def task(description, total=None):
        yield lambda done: description.startswith(stage) and done and signal.default_int_handler(signal.SIGINT, None)

    monkeypatch.setattr("readreel.reader.named_model", lambda *_: real_model)
    questions = json.dumps([{"video": "talk.mp4", "question": word, "answer": "one"} for word in ("one", "two")])
    for name in ("broken", "unbroken"):
        (tmp_path / name).mkdir()
        shutil.copy(video, tmp_path / name)
        (tmp_path / name / "questions.json").write_text(questions)
    monkeypatch.chdir(tmp_path / "broken")
    with monkeypatch.context() as patch:
        patch.setattr(progress, "task", task)
        stopped = command(*arguments)
    assert (stopped.code, stopped.err.splitlines()[-1]) == (130, STOPPED)
    resumed = outcome()
    monkeypatch.chdir(tmp_path / "unbroken")
    assert resumed == outcome()
