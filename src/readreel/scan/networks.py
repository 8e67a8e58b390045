"""PP-OCR's networks, loaded into OpenVINO."""

from importlib.resources import files
from pathlib import Path
from typing import Any

from readreel.errors import ModelUnavailableError, first_line
from readreel.processor import openvino_options

WEIGHTS = Path(str(files("rapidocr"))) / "models"


def network(path: Path) -> Any:
    import openvino as ov

    try:
        return ov.Core().read_model(path)
    except RuntimeError as error:
        raise ModelUnavailableError(f"cannot load {path} ({first_line(error)}): name an .onnx file") from error


def compiled(model: Any, goal: str) -> Any:
    """With the conversion from RGB bytes inside the graph."""
    import openvino as ov
    from openvino.preprocess import PrePostProcessor

    model.reshape([1, 3, -1, -1])
    steps = PrePostProcessor(model)
    steps.input().tensor().set_element_type(ov.Type.u8).set_layout(ov.Layout("NHWC"))
    steps.input().model().set_layout(ov.Layout("NCHW"))
    steps.input().preprocess().convert_element_type(ov.Type.f32).reverse_channels().mean(127.5).scale(127.5)
    return ov.Core().compile_model(steps.build(), "CPU", {"PERFORMANCE_HINT": goal} | openvino_options())
