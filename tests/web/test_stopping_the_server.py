"""Ctrl+C in `serve`, with requests under way."""

import os
import signal
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from http.client import HTTPConnection
from pathlib import Path

import httpx2
import pytest
from media import counting_video
from serving import eventually
from web_harness import serving


@pytest.mark.parametrize("presses", [1, 2])
def test_ctrl_c_while_questions_and_an_upload_wait_says_one_line(tmp_path, presses):
    video = counting_video(tmp_path / "clip.mp4", frames=20)
    imports = os.getenv("PYTHONPATH"), str(Path(__file__).parents[1])
    options = {
        "stderr": subprocess.PIPE,
        "env": os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, imports))},
        "preexec_fn": lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # a background job ignores it
    }
    with (
        ThreadPoolExecutor() as pool,
        serving(tmp_path / "uploads", video, "--method", "serving:Endless", **options) as (address, process),
        httpx2.Client(base_url=address, trust_env=False, timeout=60) as client,
        closing(HTTPConnection(client.base_url.host, client.base_url.port)) as upload,
    ):
        [entry] = client.get("/api/videos").json()["videos"]
        for accept in ("application/json", "application/x-ndjson"):
            question = {"question": "What?", "end": 1}
            pool.submit(client.post, f"/api/videos/{entry['id']}/ask", json=question, headers={"Accept": accept})
        upload.request("POST", "/api/videos?name=half.mp4", b"half", {"Content-Length": "1000"})
        eventually(lambda: video.with_suffix(".asked").exists() and list(tmp_path.glob("uploads/.uploading-*")), 30)
        for _ in range(presses):
            process.send_signal(signal.SIGINT)
            time.sleep(0.2)  # or the two would arrive as one
        _started, *said = process.communicate(timeout=60)[1].splitlines()
    assert (process.returncode, said) == (130, ["readreel: stopped: by Ctrl+C; finished work is kept"])
    assert not list(tmp_path.glob("uploads/.uploading-*"))
