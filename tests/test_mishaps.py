"""A full disk, a closed pipe and Ctrl-C, met by whole processes."""

import resource
import signal
import subprocess
import sys
import time

import pytest
from media import Caption, caption_video

READREEL = [sys.executable, "-m", "readreel"]


@pytest.fixture
def video(tmp_path):
    return caption_video(tmp_path / "talk.mp4", [Caption(f"Item {n}", n / 2, (n + 1) / 2) for n in range(8)])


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
    assert "disk space" in line
    assert "Item 7" in before


def test_a_closed_pipe_ends_quietly(video):
    with subprocess.Popen([*READREEL, "scan", video], stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.close()
        assert process.stderr.read() == b""


def test_ctrl_c_in_a_scan_leaves_the_cache_sound(drive, empty_cache, command):
    def interruptible():
        signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job ignores it

    with subprocess.Popen([*READREEL, "scan", drive], stderr=subprocess.PIPE, preexec_fn=interruptible) as process:
        while not list(empty_cache.glob("index/*.lock")):
            assert process.poll() is None
            time.sleep(0.01)
        process.send_signal(signal.SIGINT)
        assert (process.wait(30), process.stderr.read().strip()) == (130, b"")
    assert "LIMIT" in command("scan", drive).out
