"""A checkpoint compiled once for this processor, into the cache, from where it loads several times faster."""

import hashlib
import shutil
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import numpy as np
import openvino as ov
from filelock import FileLock

from readreel import cache, progress
from readreel.errors import ModelUnavailableError, VideoError, first_line
from readreel.index.identity import content_digest
from readreel.models.layers import Weights
from readreel.safe_files import SCRATCH, replacing

GRAPH_VERSION = 2
# Groups of 64 keep one outlying activation from flattening its whole row. Larger ones gain little, and lose answers.
OPTIONS = {"DYNAMIC_QUANTIZATION_GROUP_SIZE": "64", "ENABLE_CPU_PINNING": "NO"}


def converted(name: str, checkpoint: Path, embeddings: str, graphs: Mapping[str, Callable[[Weights], Any]]) -> Path:
    """The folder that holds a `.blob` for each graph, and the tensor called `embeddings` as `embeddings.npy`."""
    status, core = checkpoint.stat(), ov.Core()
    processor = [core.get_property("CPU", name) for name in ("FULL_DEVICE_NAME", "OPTIMIZATION_CAPABILITIES")]
    identity = repr(
        (checkpoint.resolve(), status.st_size, status.st_mtime_ns, GRAPH_VERSION, ov.__version__, processor, OPTIONS)
    )
    folder = cache.folder("models") / f"{name}-{hashlib.sha256(identity.encode()).hexdigest()[:16]}"
    if not _is_sound(folder):
        try:
            with FileLock(folder.with_name(".lock")):
                for draft in folder.parent.glob(f"{SCRATCH}*"):  # left by a process that was killed
                    shutil.rmtree(draft)
                if not _is_sound(folder):
                    shutil.rmtree(folder, ignore_errors=True)
                    _convert(Weights(checkpoint), embeddings, graphs, folder)
        except OSError as error:
            raise cache.unwritable(folder, error.strerror) from error
    return folder


def _digests(folder: Path) -> str:
    files = sorted([*folder.glob("*.blob"), folder / "embeddings.npy"])
    return " ".join(content_digest(file, cache.folder("index")) for file in files)


def _is_sound(folder: Path) -> bool:
    """Damaged weights would load, and give other answers."""
    try:
        return (folder / "digests").read_bytes() == _digests(folder).encode()
    except (OSError, VideoError):
        return False


def _convert(weights: Weights, embeddings: str, graphs: Mapping[str, Callable[[Weights], Any]], folder: Path) -> None:
    with progress.task("Preparing the model for this processor (once)"), replacing(folder) as draft:
        draft.mkdir()
        np.save(draft / "embeddings.npy", weights[embeddings].astype(np.float16))
        for name, build in graphs.items():
            with (draft / f"{name}.blob").open("wb") as file:
                file.write(ov.Core().compile_model(build(weights), "CPU", OPTIONS).export_model().getbuffer())
        (draft / "digests").write_text(_digests(draft))


def loaded(blob: Path) -> Any:
    """A request to run. OpenVINO picks bf16 on processors that have it, and 8-bit products on the others."""
    try:
        mapped = ov.Tensor(np.memmap(blob, np.uint8, "c"), shared_memory=True)
        request = ov.Core().import_model(mapped, "CPU", OPTIONS).create_infer_request()
    except (OSError, RuntimeError, ValueError) as error:
        remedy = "run `readreel cache --clear`"
        raise ModelUnavailableError(f"cannot load {blob} ({first_line(error)}): {remedy}") from error
    request.weights = mapped  # which it reads in place, but does not keep alive
    return request
