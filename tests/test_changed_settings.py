"""A reader made from another, here or in another process, obeys its own settings."""

import os
import pickle

import pytest
from fakes import FakeModel, FixedSpotter, LastWord
from media import Caption, draw
from mock_server import mock_server

from readreel.errors import UsageError
from readreel.models.protocol import Prompt
from readreel.queries.hits import Found
from readreel.reader import Reader
from readreel.settings import Settings

ASK = [Prompt("What?")]


@pytest.fixture
def photo(tmp_path):
    draw([Caption("STOP")]).save(tmp_path / "sign.png")
    return tmp_path / "sign.png"


@pytest.mark.parametrize(
    "model_of",
    [lambda r: r.model, lambda r: r.method.scorer, lambda r: r.recipe().model],
    ids=["own", "scorer", "recipe"],
)
def test_another_server_gets_the_prompts_and_not_the_key(monkeypatch, model_of):
    monkeypatch.setenv("READREEL_API_KEY", "secret")
    with mock_server() as first, mock_server() as second:
        reader = Reader("sfa", "mock", base_url=first.url, scorer="mock")
        model_of(reader.with_settings(base_url=second.url, model="mock")).generate(ASK)
        assert (len(first.requests), len(second.requests)) == (0, 1)
        assert "secret" not in str(second.requests[0][0])
        model_of(reader).generate(ASK)
        assert first.requests[0][0]["Authorization"] == "Bearer secret"


def test_a_servers_model_is_dropped_with_it():
    reader = Reader(model="mock", base_url="http://127.0.0.1:1/v1").with_settings(base_url="http://127.0.0.1:2/v1")
    with pytest.raises(UsageError, match="which model"):
        reader.model  # noqa: B018


@pytest.mark.parametrize(
    ("changes", "remade"),
    [
        ({"tau": 0.1, "method": "sfa", "timeout": 1}, set()),
        ({"model": "another/model"}, {"model", "_judge", "_clips"}),
        ({"precision": "float32"}, {"model", "_judge", "_clips"}),
        ({"fast": True}, {"index", "_clips"}),
        ({"recogniser": "greek.onnx"}, {"spotter", "index", "_clips"}),
    ],
)
def test_only_the_parts_that_a_change_leaves_valid_are_shared(monkeypatch, changes, remade):
    monkeypatch.setattr("readreel.scan.ppocr.PPOCR", lambda _: FixedSpotter())
    reader = Reader(model="some/model")
    reader._judge = object()
    other = reader.with_settings(**changes)
    parts = "model", "spotter", "index", "_judge", "_clips"
    assert {part for part in parts if getattr(other, part) is not getattr(reader, part)} == remade


def test_a_callers_objects_stay_until_another_is_named(photo):
    reader = Reader(LastWord(), FakeModel(), FixedSpotter()).with_settings(device="cpu", fast=True)
    assert reader.ask(photo, "Which way?").text == "way"
    assert reader.with_settings(method="plain").ask(photo, "Which way?").model == "fake"
    assert reader.with_settings(model="some/model").recipe().model_name == "some/model"
    with pytest.raises(UsageError, match="no setting 'alfa'"):
        reader.with_settings(alfa=1)


def test_a_worker_runs_the_model_that_was_chosen_here(monkeypatch, photo):
    def on_a_large_gpu(recipe, work, videos):
        monkeypatch.setattr("readreel.models.registry._gpu_memory", lambda _: 80 * 10**9)
        names.append(recipe().model_name)
        return [(video, UsageError("no more is needed")) for video in videos]

    names, reader = [], Reader()
    monkeypatch.setattr("readreel.models.registry._gpu_memory", lambda _: None)
    monkeypatch.setattr("readreel.batch.on_ray", on_a_large_gpu)
    reader.find("stop signs", photo, ray=True)
    assert names == ["HuggingFaceTB/SmolVLM2-500M-Video-Instruct"]


def test_a_worker_gets_the_key_only_with_the_model(monkeypatch):
    monkeypatch.setenv("BOX_KEY", "secret")
    with mock_server() as server:
        reader = Reader(model="mock", base_url=server.url, api_key_env="BOX_KEY")
        assert b"secret" not in pickle.dumps(reader.recipe)
        assert reader.model_name == "mock"
        assert "secret" not in repr(reader.recipe)
        sent = pickle.dumps(reader.recipe)
        del os.environ["BOX_KEY"]
        pickle.loads(sent)().model.generate(ASK)
    assert server.requests[0][0]["Authorization"] == "Bearer secret"


@pytest.mark.parametrize("text", ["fps = " + "[" * 5000 + "]" * 5000, f"[fps{'.a' * 2000}]"], ids=["arrays", "tables"])
def test_a_deeply_nested_config_file_gets_one_line(monkeypatch, tmp_path, text):
    monkeypatch.setenv("READREEL_CONFIG", str(tmp_path / "config.toml"))
    (tmp_path / "config.toml").write_text(text)
    with pytest.raises(UsageError, match=r"^.{1,300}$"):
        Settings.load()


def test_a_result_without_hits_is_false(photo):
    reader = Reader(spotter=FixedSpotter((10, 10, 90, 40)))
    hits, warnings, errors = nothing = reader.search("harbour", photo)
    assert (bool(nothing), hits, warnings, errors) == (False, [], [], [])
    assert not Found([], ["cut short"], [])
    assert reader.search("stop", photo)
