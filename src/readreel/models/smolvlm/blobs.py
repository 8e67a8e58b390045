"""A checkpoint compiled once for this processor, into the cache, from where it loads several times faster."""

import hashlib
import mmap
import shutil
import sys
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
import openvino as ov
from filelock import FileLock

from readreel import cache, progress
from readreel.errors import ModelUnavailableError, VideoError, first_line
from readreel.index.identity import content_digest
from readreel.models.smolvlm.layers import Weights
from readreel.models.smolvlm.rounding import RoundedWeights
from readreel.processor import is_x86, openvino_identity, openvino_options
from readreel.safe_files import SCRATCH, replacing

GRAPH_VERSION = 3
WEIGHTS = RoundedWeights if is_x86() else Weights  # OpenVINO has few 8-bit kernels for Arm
# What is not rounded stays in float32, so that every processor gives much the same answers.
OPTIONS = openvino_options() | {"INFERENCE_PRECISION_HINT": "f32", "DYNAMIC_QUANTIZATION_GROUP_SIZE": "0"}


def converted(checkpoint: Path, graphs: Mapping[str, Callable[[Weights], Any]]) -> Path:
    """The folder that holds a `.blob` for each graph, and the tokens' embeddings as `embeddings.npy`."""
    status = checkpoint.stat()
    source = checkpoint.resolve(), status.st_size, status.st_mtime_ns
    identity = repr((source, GRAPH_VERSION, WEIGHTS.__name__, openvino_identity(), OPTIONS))
    folder = cache.folder("models") / f"smolvlm-{hashlib.sha256(identity.encode()).hexdigest()[:16]}"
    if not _is_sound(folder):
        try:
            with FileLock(folder.with_name(".lock")):
                for draft in folder.parent.glob(f"{SCRATCH}*"):  # left by a process that was killed
                    shutil.rmtree(draft)
                if not _is_sound(folder):
                    shutil.rmtree(folder, ignore_errors=True)
                    _convert(WEIGHTS(checkpoint), graphs, folder)
        except OSError as error:
            raise cache.unwritable(folder, error.strerror) from error
    cache.make_room([folder])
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


def _convert(weights: Weights, graphs: Mapping[str, Callable[[Weights], Any]], folder: Path) -> None:
    with progress.task("Preparing the model for this processor (once)"), replacing(folder) as draft:
        draft.mkdir()
        np.save(draft / "embeddings.npy", weights["model.text_model.embed_tokens.weight"].astype(np.float16))
        for name, build in graphs.items():
            with (draft / f"{name}.blob").open("wb") as file:
                file.write(ov.Core().compile_model(build(weights), "CPU", OPTIONS).export_model().getbuffer())
        (draft / "digests").write_text(_digests(draft))


class Graph:
    """A blob, ready to run. It loads in a thread, while the first pictures are being decoded."""

    def __init__(self, blob: Path) -> None:
        loader = ThreadPoolExecutor(1)
        self._request = loader.submit(self._load, blob)
        loader.shutdown(wait=False)

    def _load(self, blob: Path) -> Any:
        try:
            self._mapped = np.memmap(blob, np.uint8, "c")  # which OpenVINO reads in place, but does not keep alive
            weights = ov.Tensor(self._mapped, shared_memory=True)
            return ov.Core().import_model(weights, "CPU", OPTIONS).create_infer_request()
        except (OSError, RuntimeError, ValueError) as error:
            remedy = "run `readreel cache --clear`"
            raise ModelUnavailableError(f"cannot load {blob} ({first_line(error)}): {remedy}") from error

    def __call__(self, inputs: Sequence[Any]) -> Any:
        """The outputs hold until the next call."""
        outputs = self._request.result().infer(list(inputs), share_inputs=True, share_outputs=True)
        if sys.platform == "linux":  # OpenVINO now has the weights in its own order, and need not hold them twice
            self._mapped.base.madvise(mmap.MADV_DONTNEED)  # type: ignore[union-attr]
        return outputs
