"""Which device, model and revision readreel takes when it is left to choose."""

import sys
from unittest.mock import MagicMock

import pytest
import torch
from huggingface_hub.errors import LocalEntryNotFoundError

from readreel.cluster import on_ray
from readreel.errors import ModelUnavailableError
from readreel.models import hub
from readreel.models.embedder import EMBEDDING_MODEL
from readreel.models.local import hardware
from readreel.models.registry import GPU_MODEL, SMALL_MODEL
from readreel.reader import Reader
from readreel.trained import recipes

GB = 10**9


@pytest.fixture
def gpu(monkeypatch):
    """Stands in for an idle card of 24 GB."""
    card = MagicMock()
    card.mem_get_info.return_value = 23 * GB, 24 * GB
    monkeypatch.setattr("shutil.which", lambda name: name)
    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(torch.cuda, "mem_get_info", card.mem_get_info)
    monkeypatch.setattr(torch.backends.mps, "is_available", lambda: False)
    monkeypatch.setattr(torch, "ones", card.kernel)
    if probe := getattr(hardware, "_runs_a_kernel", None):
        monkeypatch.setattr(hardware, "_runs_a_kernel", probe.__wrapped__)  # or its verdict would outlive the test
    return card


def test_a_gpu_without_kernels_is_passed_over(gpu):
    assert hardware.pick_device("auto").type == "cuda"
    gpu.kernel.side_effect = RuntimeError("CUDA error: no kernel image is available for execution on the device")
    assert (hardware.pick_device("auto").type, Reader().model_name) == ("cpu", SMALL_MODEL)
    with pytest.raises(ModelUnavailableError, match="leave --device out"):
        hardware.pick_device("cuda")


def test_the_default_model_goes_by_free_memory(gpu):
    assert Reader().model_name == GPU_MODEL
    gpu.mem_get_info.return_value = 5 * GB, 24 * GB
    assert Reader().model_name == SMALL_MODEL


@pytest.mark.parametrize(("machines", "cores"), [([(32, 2)], 4), ([(64, 0), (16, 1), (8, 4)], 2), ([(1, 2)], 1)])
def test_a_gpu_worker_gets_the_cores_that_every_node_can_spare(monkeypatch, machines, cores):
    ray = MagicMock()
    ray.nodes.return_value = [{"Alive": True, "Resources": {"CPU": cpus, "GPU": gpus}} for cpus, gpus in machines]
    ray.cluster_resources.return_value = dict(zip(("CPU", "GPU"), map(sum, zip(*machines, strict=True)), strict=True))
    for name in ("ray", "ray.data"):
        monkeypatch.setitem(sys.modules, name, ray)
    list(on_ray(dict, print, ["video"]))
    assert ray.data.from_items.return_value.map.call_args.kwargs["num_cpus"] == cores


@pytest.fixture
def downloads(tmp_path, monkeypatch):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path))
    return tmp_path


@pytest.mark.parametrize(
    "name", [SMALL_MODEL, EMBEDDING_MODEL, recipes.BERT, recipes.TINY_BERT, recipes.VIT, recipes.DETR]
)
def test_a_default_is_downloaded_at_a_fixed_revision(downloads, monkeypatch, name):
    def refuse(name, *_, revision=None, local_files_only=False, **__):
        if not local_files_only:
            asked.append(revision or "main")
        raise LocalEntryNotFoundError("offline")

    asked = []
    monkeypatch.setattr(hub, "_snapshot", refuse)
    monkeypatch.setattr("huggingface_hub.hf_hub_download", refuse)
    for fetch in (hub.fetch, lambda name: hub.fetch_file(name, "tokenizer.json")):
        with pytest.raises(ModelUnavailableError):
            fetch(name)
    assert [len(revision) for revision in asked] == [40, 40]


def test_a_pinned_model_is_checked_by_the_hubs_client_only_when_its_files_change(downloads, monkeypatch):
    folder = downloads / f"models--{SMALL_MODEL.replace('/', '--')}" / "snapshots" / hub.REVISIONS[SMALL_MODEL]
    folder.mkdir(parents=True)
    for file in ("config.json", "tokenizer.json", "model.safetensors"):
        (folder / file).write_text("{}")
    monkeypatch.setattr(hub, "_snapshot", client := MagicMock(return_value=folder))
    assert (hub.fetch(SMALL_MODEL), hub.fetch(SMALL_MODEL), client.call_count) == (folder, folder, 1)
    (folder / "tokenizer.json").unlink()
    assert (hub.fetch(SMALL_MODEL), client.call_count) == (folder, 2)


def test_a_copy_that_is_here_works_offline_and_the_pinned_one_comes_first(downloads, monkeypatch):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    model = downloads / f"models--{SMALL_MODEL.replace('/', '--')}"
    (model / "refs").mkdir(parents=True)
    (model / "refs/main").write_text("a" * 40)
    for revision in ("a" * 40, hub.REVISIONS[SMALL_MODEL]):
        (folder := model / "snapshots" / revision).mkdir(parents=True)
        for file in ("config.json", "model.safetensors"):
            (folder / file).write_text("{}")
        assert hub.fetch(SMALL_MODEL).name == hub.fetch_file(SMALL_MODEL, "config.json").parent.name == revision
