"""A checkpoint converted once into the cache, and compiled from there."""

import hashlib
import shutil
from pathlib import Path
from typing import Any

import numpy as np
import openvino as ov
from filelock import FileLock

from readreel import cache, progress
from readreel.errors import ModelUnavailableError, first_line
from readreel.models.smolvlm.graphs import Config, Weights, language_graph, vision_graph
from readreel.saving import SCRATCH, replacing

GRAPH_VERSION = 1
# Groups of 64 keep one outlying activation from flattening its whole row. Larger ones gain little, and lose answers.
OPTIONS = {"DYNAMIC_QUANTIZATION_GROUP_SIZE": "64", "ENABLE_CPU_PINNING": "NO"}


def converted(checkpoint: Path, config: Config) -> Path:
    """The folder that holds `vision.xml`, `language.xml` and `embeddings.npy` for this checkpoint."""
    status = checkpoint.stat()
    identity = f"{checkpoint.resolve()} {status.st_size} {status.st_mtime_ns} {GRAPH_VERSION} {ov.__version__}"
    folder = cache.folder("models") / f"smolvlm-{hashlib.sha256(identity.encode()).hexdigest()[:16]}"
    if not folder.exists():
        try:
            with FileLock(folder.with_name(".lock")):
                for draft in folder.parent.glob(f"{SCRATCH}*"):  # left by a process that was killed
                    shutil.rmtree(draft)
                if not folder.exists():
                    _convert(Weights(checkpoint), config, folder)
        except OSError as error:
            raise cache.unwritable(folder, error.strerror) from error
        except RuntimeError as error:  # OpenVINO does not say why a write failed
            free = shutil.disk_usage(folder.parent).free
            raise cache.unwritable(folder, f"{first_line(error)}, with {free / 1e9:.1f} GB free") from error
    return folder


def _convert(weights: Weights, config: Config, folder: Path) -> None:
    with progress.task("Preparing the model for this processor (once)"), replacing(folder) as draft:
        draft.mkdir()
        np.save(draft / "embeddings.npy", weights["model.text_model.embed_tokens.weight"].astype(np.float16))
        for name, build in (("vision", vision_graph), ("language", language_graph)):
            ov.save_model(build(weights, config), draft / f"{name}.xml", compress_to_fp16=False)


def compiled(graph: Path) -> Any:
    """A request to run. OpenVINO picks bf16 on processors that have it, and 8-bit products on the others."""
    try:
        return ov.Core().compile_model(graph, "CPU", OPTIONS).create_infer_request()
    except RuntimeError as error:
        raise ModelUnavailableError(
            f"cannot load {graph} ({first_line(error)}): run `readreel cache --clear`"
        ) from error
