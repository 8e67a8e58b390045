"""A model's name to a folder on disk."""

import logging
import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

import psutil
from huggingface_hub import hf_hub_download, snapshot_download, try_to_load_from_cache
from huggingface_hub.errors import EntryNotFoundError, HFValidationError
from huggingface_hub.utils.tqdm import disable_progress_bars
from safetensors import safe_open

from readreel.errors import ModelUnavailableError, first_line

log = logging.getLogger(__name__)

_WANTED = ["*.json", "*.safetensors", "*.txt", "*.jinja", "*.model", "*.py"]
_UNWANTED = ["onnx/*", "openvino/*", "original/*"]
_snapshot: Callable[..., Any] = partial(snapshot_download, allow_patterns=_WANTED, ignore_patterns=_UNWANTED)


def fetch(name: str, memory: int | None = None) -> Path:
    """A downloaded model is used without touching the network. `memory` is what it must fit in, if not RAM."""
    if Path(name).expanduser().is_dir():
        folder = Path(name).expanduser()
    else:
        try:
            folder = Path(_snapshot(name, local_files_only=True))
        except HFValidationError as error:
            raise ModelUnavailableError(f"{name} is neither a folder nor a hub id such as owner/model") from error
        except EntryNotFoundError:
            folder = _download(name, memory)
        if not any(folder.glob("*.safetensors")):  # another program fetched only its config
            folder = _download(name, memory)
    if not (folder / "config.json").is_file():
        raise ModelUnavailableError(f"{name} has no config.json: name a transformers model")
    _check_fits(name, sum(path.stat().st_size for path in folder.glob("*.safetensors")), memory)
    return folder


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
    if isinstance(downloaded := try_to_load_from_cache(name, file), str):
        return Path(downloaded)
    with _downloading(name):
        log.info("Downloading %s of %s (once)", file, name)
        return Path(hf_hub_download(name, file))


def _download(name: str, memory: int | None) -> Path:
    with _downloading(name):
        with disable_progress_bars():
            files = _snapshot(name, dry_run=True)
        size = sum(file.file_size or 0 for file in files)
        _check_fits(name, size, memory)
        log.info("Downloading %s (%.1f GB, once)", name, size / 1e9)
        with disable_progress_bars():  # this also notes the list of files, by which a broken-off download is known
            folder = Path(_snapshot(name, ignore_patterns=[*_UNWANTED, "*.safetensors"]))
        for file in files:  # in a snapshot's threads, Ctrl-C would wait for gigabytes to arrive
            hf_hub_download(name, file.filename, revision=folder.name)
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
