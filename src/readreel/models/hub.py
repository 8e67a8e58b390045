"""A model's name to a folder on disk."""

import json
import logging
import math
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Any

import huggingface_hub  # it loads each name when first used, which the pinned models that are here do without
import psutil
from huggingface_hub import constants
from safetensors import safe_open

from readreel import cache
from readreel.errors import ModelUnavailableError, first_line

log = logging.getLogger(__name__)

# The models that readreel chooses itself, so that a change on the hub changes no answer.
REVISIONS = {
    "HuggingFaceTB/SmolVLM2-500M-Video-Instruct": "4cde9d208e19519c36917aa170fffc7e381aa0ad",
    "Xenova/all-MiniLM-L6-v2": "751bff37182d3f1213fa05d7196b954e230abad9",
    "facebook/detr-resnet-50": "1d5f47bd3bdd2c4bbfa585418ffe6da5028b4c0b",
    "google-bert/bert-base-uncased": "86b5e0934494bd15c9632b12f734a8a67f723594",
    "google/bert_uncased_L-2_H-128_A-2": "30b0a37ccaaa32f332884b96992754e246e48c5f",
    "google/vit-base-patch16-224": "3f49326eb077187dfe1c2a2bb15fbd74e6ab91e3",
}
_WANTED = ["*.json", "*.safetensors", "*.txt", "*.jinja", "*.model", "*.py"]
_UNWANTED = ["onnx/*", "openvino/*", "original/*"]


def _snapshot(name: str, ignore_patterns: list[str] = _UNWANTED, **options: Any) -> Any:
    return huggingface_hub.snapshot_download(name, allow_patterns=_WANTED, ignore_patterns=ignore_patterns, **options)


def fetch(name: str, memory: int | None = None) -> Path:
    """A downloaded model is used without touching the network. `memory` is what it must fit in, if not RAM."""
    if Path(name).expanduser().is_dir():
        folder = Path(name).expanduser()
    elif (pinned := _pinned(name)) and cache.remembers(_wholeness(pinned)):
        folder = pinned
    else:
        folder = _downloaded(name) or _download(name, memory)
        cache.remember(_wholeness(folder))
    if not (folder / "config.json").is_file():
        raise ModelUnavailableError(f"{name} has no config.json: name a transformers model")
    _check_fits(name, sum(path.stat().st_size for path in folder.glob("*.safetensors")), memory)
    return folder


def configuration(name: str) -> dict[str, Any]:
    """Its `config.json`, without downloading the weights."""
    folder = Path(name).expanduser()
    file = folder / "config.json" if folder.is_dir() else fetch_file(name, "config.json")
    return dict(json.loads(file.read_bytes()))


def check_fits_as_float32(name: str, folder: Path, memory: int | None) -> None:
    """Weights that are stored in 16 bits take twice as much."""
    size = 0
    for path in folder.glob("*.safetensors"):
        with safe_open(path, "np") as file:
            tensors = map(file.get_slice, file.keys())
            halves = sum(math.prod(each.get_shape()) for each in tensors if each.get_dtype() in ("F16", "BF16"))
        size += path.stat().st_size + 2 * halves
    _check_fits(f"{name} in float32", size, memory)


def fetch_file(name: str, file: str) -> Path:
    """One file of a model on the hub."""
    if (pinned := _pinned(name)) and (pinned / file).is_file():
        return pinned / file
    for revision in _revisions(name):
        if isinstance(downloaded := huggingface_hub.try_to_load_from_cache(name, file, revision=revision), str):
            return Path(downloaded)
    with _downloading(name):
        log.info("Downloading %s of %s (once)", file, name)
        return Path(huggingface_hub.hf_hub_download(name, file, revision=REVISIONS.get(name)))


def _pinned(name: str) -> Path | None:
    """Where the hub's cache keeps our revision of it, by that cache's documented layout."""
    snapshots = Path(constants.HF_HUB_CACHE, f"models--{name.replace('/', '--')}", "snapshots")
    return snapshots / REVISIONS[name] if name in REVISIONS else None


def _wholeness(folder: Path) -> str:
    return f"{folder} is whole with {sorted(str(file) for file in folder.rglob('*') if file.is_file())}"


def _revisions(name: str) -> list[str]:
    """A copy of the main branch that is already here serves too, since there may be no network to replace it."""
    return [REVISIONS[name], "main"] if name in REVISIONS else ["main"]


def _downloaded(name: str) -> Path | None:
    from huggingface_hub.errors import EntryNotFoundError, HFValidationError

    try:
        for revision in _revisions(name):
            with suppress(EntryNotFoundError):
                folder = Path(_snapshot(name, revision=revision, local_files_only=True))
                if any(folder.glob("*.safetensors")):  # another program may have fetched only its config
                    return folder
    except HFValidationError as error:
        raise ModelUnavailableError(f"{name} is neither a folder nor a hub id such as owner/model") from error
    return None


def _download(name: str, memory: int | None) -> Path:
    from huggingface_hub.utils.tqdm import disable_progress_bars

    snapshot = partial(_snapshot, name, revision=REVISIONS.get(name))
    with _downloading(name):
        with disable_progress_bars():
            files = snapshot(dry_run=True)
        size = sum(file.file_size or 0 for file in files)
        _check_fits(name, size, memory)
        log.info("Downloading %s (%.1f GB, once)", name, size / 1e9)
        with disable_progress_bars():  # this also notes the list of files, by which a broken-off download is known
            folder = Path(snapshot(ignore_patterns=[*_UNWANTED, "*.safetensors"]))
        for file in files:  # in a snapshot's threads, Ctrl-C would wait for gigabytes to arrive
            huggingface_hub.hf_hub_download(name, file.filename, revision=folder.name)
        return folder


@contextmanager
def _downloading(name: str) -> Iterator[None]:
    try:
        yield
    except ModelUnavailableError:
        raise
    except Exception as error:  # the hub client lets its HTTP library's errors through
        cause = first_line(error.__cause__ or error)
        remedy = "check the name, the connection and free disk space, or give a folder"
        raise ModelUnavailableError(f"cannot download {name} ({cause}): {remedy}") from error


def _check_fits(name: str, size: int, memory: int | None) -> None:
    memory = memory or psutil.virtual_memory().total
    if size > memory:
        raise ModelUnavailableError(
            f"{name} needs {size / 1e9:.1f} GB of memory and there is {memory / 1e9:.1f} GB: choose a smaller model"
        )
