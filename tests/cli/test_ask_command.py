import subprocess
from types import SimpleNamespace

import numpy as np
import pytest
from fakes import FakeModel
from PIL import Image
from processes import READREEL
from safetensors.numpy import save_file

from readreel.errors import ModelUnavailableError
from readreel.models.hub import fetch
from readreel.reader import Reader

ECHO = ("--method", "fakes:LastWord")


def test_json_has_a_line_per_question(command, drive):
    first, second = command("ask", drive, "Say yes", "Say nothing", "--json", "--end", "0:02", *ECHO).lines
    assert first["evidence"] == [{"time": 2, "box": [0, 0, 960, 540], "text": "Say yes", "video": str(drive)}]
    assert (first["question"], first["answer"], first["method"], first["warnings"]) == ("Say yes", "yes", ECHO[1], [])
    assert (second["answer"], second["best_guess"]) == (None, "nothing")


def test_text_from_the_video_cannot_drive_the_terminal(command, drive):
    assert (
        command("ask", drive, "Say \x1b[2Jthis", "--end", "2", *ECHO).out
        == ' [2Jthis   (0.50)   0:02.0   "Say  [2Jthis"\n'
    )


def test_evidence_is_saved_beside_what_is_there(command, drive, tmp_path):
    for _ in range(2):
        assert command("ask", drive, "Say yes", "--end", "2", "--evidence", tmp_path, *ECHO).code == 0
    assert sorted(path.name for path in (tmp_path / "question-2").iterdir()) == ["1-crop.jpg", "1-frame-2.00s.jpg"]
    assert Image.open(tmp_path / "question-1/1-crop.jpg").size == (960, 540)


@pytest.mark.parametrize(
    ("arguments", "code", "cause"),
    [
        (["missing.mp4", "What?"], 1, "No such file"),
        ([__file__, "What?"], 1, "not a video"),
        (["{drive}", " "], 2, "question is empty"),
        (["{drive}", "What?", "--alpha", "0.2"], 2, "from 0.5 to 1"),
        (["{drive}", "What?", "--tau", "nan"], 2, "from 0 to 1"),
        (["{drive}", "What?", "--start", "1:00"], 2, "ends at 0:08.0"),
        (["{drive}", "What?", "--end", "later"], 2, "not a time"),
        (["{drive}", "What?", "--method", "magic"], 2, "no method 'magic'"),
        (["{drive}", "What?", "--method", "nowhere:Thing"], 2, "No module named"),
        (["{drive}", "What?", "--method", "plain", "--model", "./no/such/folder"], 1, "neither a folder nor a hub id"),
    ],
)
def test_bad_input_gets_one_line(command, drive, arguments, code, cause):
    finished = command("ask", *(argument.format(drive=drive) for argument in arguments))
    assert (finished.code, finished.out) == (code, "")
    [line] = finished.err.splitlines()
    assert cause in line


def test_a_model_that_cannot_be_downloaded_gets_one_line(drive, monkeypatch):
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    arguments = ["ask", drive, "What?", "--method", "plain", "--model", "nobody/nothing"]
    finished = subprocess.run([*READREEL, *arguments], capture_output=True, text=True)
    [line] = finished.stderr.splitlines()
    assert (finished.returncode, finished.stdout) == (1, "")
    assert "cannot download nobody/nothing" in line


def test_a_model_too_large_for_memory_is_refused_before_it_loads(tmp_path):
    (tmp_path / "config.json").write_text("{}")
    (tmp_path / "model.safetensors").write_bytes(bytes(2000))
    with pytest.raises(ModelUnavailableError, match="choose a smaller model"):
        fetch(str(tmp_path), memory=1000)


def test_16_bit_weights_count_double_in_float32(tmp_path, monkeypatch):
    (tmp_path / "config.json").write_text("{}")
    save_file({"weight": np.zeros(1000, np.float16)}, tmp_path / "model.safetensors")
    monkeypatch.setattr("psutil.virtual_memory", lambda: SimpleNamespace(total=3000))
    monkeypatch.setattr("readreel.models.local.model.LocalModel.load", lambda *_: FakeModel())
    assert Reader(model=tmp_path, device="cpu", precision="bfloat16").model.encode([]) == []
    with pytest.raises(ModelUnavailableError, match="in float32 needs"):
        Reader(model=tmp_path, device="cpu", precision="float32").model.encode([])
