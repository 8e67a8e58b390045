"""PP-OCR's networks, compiled by OpenVINO and kept in the cache, from where they load three times faster."""

import hashlib
import inspect
import io
import json
from collections.abc import Callable
from contextlib import suppress
from importlib.resources import files
from pathlib import Path
from typing import Any, NamedTuple

from readreel import cache
from readreel.errors import ModelUnavailableError, StorageError, first_line
from readreel.processor import openvino_identity, openvino_options
from readreel.safe_files import replacing

WEIGHTS = Path(str(files("rapidocr"))) / "models"


class Network(NamedTuple):
    """`characters` are those that a recogniser's file lists."""

    compiled: Any
    characters: list[str]


def network(path: Path, goal: str, adapt: Callable[..., Any], *arguments: object) -> Network:
    """`adapt(model, characters, *arguments)` gives the graph to run. Its file's source is part of the cache's key."""
    import openvino as ov

    options, status = {"PERFORMANCE_HINT": goal} | openvino_options(), path.stat()
    weights = path.resolve(), status.st_size, status.st_mtime_ns, status.st_ctime_ns
    code = [Path(file).read_bytes() for file in (__file__, inspect.getfile(adapt))]
    identity = repr((weights, code, adapt.__name__, arguments, options, openvino_identity()))
    folder = cache.root() / "models" / f"ocr-{_digest(identity.encode())}"
    if not (result := _stored(folder, options)):
        model, characters = read(path)
        graph = _taking_rgb_bytes(adapt(model, characters, *arguments))
        result = Network(ov.Core().compile_model(graph, "CPU", options), characters)
        with suppress(OSError, StorageError):  # a cache that cannot be written only costs time
            _store(result, cache.made(folder))
    cache.make_room([folder])
    return result


def read(path: Path) -> tuple[Any, list[str]]:
    """The graph as it is in the file, and the characters listed there."""
    import openvino as ov

    try:
        model = ov.Core().read_model(path)
    except RuntimeError as error:
        raise ModelUnavailableError(f"cannot load {path} ({first_line(error)}): name an .onnx file") from error
    entry = ["framework", "character"]
    return model, model.get_rt_info(entry).astype(str).splitlines() if model.has_rt_info(entry) else []


def _taking_rgb_bytes(model: Any) -> Any:
    import openvino as ov
    from openvino.preprocess import PrePostProcessor

    model.reshape([1, 3, -1, -1])
    steps = PrePostProcessor(model)
    steps.input().tensor().set_element_type(ov.Type.u8).set_layout(ov.Layout("NHWC"))
    steps.input().model().set_layout(ov.Layout("NCHW"))
    steps.input().preprocess().convert_element_type(ov.Type.f32).reverse_channels().mean(127.5).scale(127.5)
    return steps.build()


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:16]


def _store(network: Network, folder: Path) -> None:
    """The file is named by its digest, since damaged weights would load, and read other text."""
    data = json.dumps(network.characters).encode() + b"\n" + network.compiled.export_model().getvalue()
    with replacing(folder / f"{_digest(data)}.blob") as draft:
        draft.write_bytes(data)


def _stored(folder: Path, options: dict[str, str]) -> Network | None:
    import openvino as ov

    with suppress(OSError, RuntimeError):
        for file in folder.glob("*.blob"):
            if _digest(data := file.read_bytes()) == file.stem:
                characters, _, blob = data.partition(b"\n")
                return Network(ov.Core().import_model(io.BytesIO(blob), "CPU", options), json.loads(characters))
    return None
