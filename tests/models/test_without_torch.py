"""Which engine runs when the `torch` extra is missing. test_installed.py has a real install without it."""

import json
from unittest.mock import MagicMock

import pytest

from readreel import extras
from readreel.errors import ModelUnavailableError
from readreel.models import hub
from readreel.models.registry import GPU_MODEL, SMALL_MODEL
from readreel.processor import openvino_options
from readreel.reader import Reader

SIZES = "head_dim hidden_size num_attention_heads num_key_value_heads num_hidden_layers rope_theta"


@pytest.fixture
def engines(tmp_path, monkeypatch):
    config = {"model_type": "smolvlm", "torch_dtype": "float32", "text_config": dict.fromkeys(SIZES.split(), 1)}
    (tmp_path / "config.json").write_text(json.dumps(config))
    (tmp_path / "model.safetensors").touch()
    monkeypatch.setattr(hub, "fetch", lambda *_: tmp_path)
    monkeypatch.setattr(hub, "check_fits_as_float32", lambda *_: None)
    monkeypatch.setattr("readreel.models.smolvlm.model.SmolVLM", (engines := MagicMock()).openvino)
    monkeypatch.setattr("readreel.models.local.model.LocalModel.load", engines.torch)
    return engines


@pytest.mark.parametrize(
    ("machine", "missing", "engine"),
    [
        ("x86_64", [], "openvino"),
        ("aarch64", ["torch"], "openvino"),
        ("arm64", ["torch"], "openvino"),
        ("arm64", [], "torch"),
    ],
)
def test_the_default_model_runs_on_any_processor(engines, monkeypatch, machine, missing, engine):
    monkeypatch.setattr("platform.machine", lambda: machine)
    monkeypatch.setattr(extras, "missing", lambda _: missing)
    Reader(device="cpu").model.encode([])
    assert engines.mock_calls[0][0] == engine
    assert openvino_options().get("INFERENCE_PRECISION_HINT") == (None if machine == "x86_64" else "f32")


def test_a_model_that_needs_torch_is_refused_before_its_weights_are_downloaded(monkeypatch):
    monkeypatch.setattr(extras, "missing", lambda _: ["torch>=2"])
    monkeypatch.setattr("shutil.which", lambda name: name)
    monkeypatch.setattr(hub, "configuration", lambda _: {"model_type": "qwen3_vl"})
    monkeypatch.setattr(hub, "fetch", pytest.fail)
    assert Reader().model_name == SMALL_MODEL
    with pytest.raises(ModelUnavailableError, match=r'`torch` extra: run .+ -m pip install "torch>=2"$'):
        Reader(model=GPU_MODEL).model.encode([])
