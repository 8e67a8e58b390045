"""PP-OCR's detector and recogniser, from RapidOCR's weights, run on OpenVINO.

RapidOCR's own pipeline spends most of its time outside the networks and hides character confidences.
"""

import zlib
from collections.abc import Sequence
from functools import cached_property
from importlib.resources import files
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from readreel.errors import ModelUnavailableError, first_line
from readreel.frame import Pixels
from readreel.scan.spotter import Quad, Recognition

INK_THRESHOLD = 0.2
LINE_THRESHOLD = 0.35
GROWTH = 1.6  # the detector marks a shrunken core of each line
LINE_HEIGHT = 48
LONGEST_LINE = 3200


class PPOCR:
    def __init__(self, recogniser: str = "") -> None:
        weights = Path(str(files("rapidocr"))) / "models"
        self._custom, self._detector_path = bool(recogniser), weights / "PP-OCRv6_det_small.onnx"
        self._recogniser_path = Path(recogniser).expanduser() if recogniser else weights / "PP-OCRv6_rec_small.onnx"
        if not self._recogniser_path.is_file():
            raise ModelUnavailableError(f"there is no recogniser at {self._recogniser_path}: name an .onnx file")

    @cached_property
    def identity(self) -> str:
        """What a stored scan depends on. A recogniser that was trained further keeps its name and its size."""
        named = " ".join(f"{path.name}:{path.stat().st_size}" for path in (self._detector_path, self._recogniser_path))
        return f"{named} {zlib.crc32(self._recogniser_path.read_bytes()):x}" if self._custom else named

    def detect(self, pixels: Pixels, scale: float) -> list[Quad]:
        height, width = pixels.shape[:2]
        size = max(32, round(width * scale / 32) * 32), max(32, round(height * scale / 32) * 32)
        resized = cv2.resize(pixels, size, interpolation=cv2.INTER_AREA if scale < 0.6 else cv2.INTER_LINEAR)
        ink = self._detector(resized[None], share_outputs=True)[0][0, 0]
        to_pixels = np.array([width / size[0], height / size[1]], np.float32)
        return [np.clip(quad * to_pixels, 0, (width, height)).astype(np.float32) for quad in _lines_in(ink)]

    def read(self, pixels: Pixels, lines: Sequence[Quad]) -> list[Recognition]:
        if not lines:
            return []
        queue, alphabet = self._recogniser
        readings: dict[int, Recognition] = {}

        def keep(request: Any, index: int) -> None:
            probabilities, symbols = (tensor.data.ravel() for tensor in request.output_tensors)
            readings[index] = _collapse(symbols, probabilities, alphabet)

        queue.set_callback(keep)
        try:
            for index, line in enumerate(lines):
                queue.start_async(_straightened(pixels, line)[None], index)
        finally:
            queue.wait_all()
        return [readings[index] for index in range(len(lines))]

    @cached_property
    def _detector(self) -> Any:
        return _compile(_read(self._detector_path), "LATENCY")

    @cached_property
    def _recogniser(self) -> tuple[Any, list[str]]:
        import openvino as ov
        import openvino.opset13 as op

        model = _read(self._recogniser_path)
        if not model.has_rt_info(["framework", "character"]):
            raise ModelUnavailableError(f"{self._recogniser_path} lists no characters: use one converted by RapidOCR")
        alphabet = ["", *model.get_rt_info(["framework", "character"]).astype(str).splitlines(), " "]
        best = op.topk(model.get_results()[0].input_value(0), 1, -1, "max", "none")
        # A line is too small to share between cores, so each core takes its own.
        return ov.AsyncInferQueue(_compile(ov.Model(best.outputs(), model.get_parameters()), "THROUGHPUT")), alphabet


def _read(path: Path) -> Any:
    import openvino as ov

    try:
        return ov.Core().read_model(path)
    except RuntimeError as error:
        raise ModelUnavailableError(f"cannot load {path} ({first_line(error)}): name an .onnx file") from error


def _compile(model: Any, goal: str) -> Any:
    """With the conversion from RGB bytes inside the graph."""
    import openvino as ov
    from openvino.preprocess import PrePostProcessor

    model.reshape([1, 3, -1, -1])
    steps = PrePostProcessor(model)
    steps.input().tensor().set_element_type(ov.Type.u8).set_layout(ov.Layout("NHWC"))
    steps.input().model().set_layout(ov.Layout("NCHW"))
    steps.input().preprocess().convert_element_type(ov.Type.f32).reverse_channels().mean(127.5).scale(127.5)
    return ov.Core().compile_model(steps.build(), "CPU", {"PERFORMANCE_HINT": goal, "ENABLE_CPU_PINNING": "NO"})


def _lines_in(ink: Any) -> list[Quad]:
    mask = cv2.dilate((ink > INK_THRESHOLD).view(np.uint8), np.ones((2, 2), np.uint8))
    lines = []
    for contour in cv2.findContours(mask, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0]:
        centre, (across, down), angle = cv2.minAreaRect(contour)
        if min(across, down) < 3:
            continue
        x, y, width, height = cv2.boundingRect(contour)
        inside = cv2.fillPoly(np.zeros((height, width), np.uint8), [contour - (x, y)], 1)
        if cv2.mean(ink[y : y + height, x : x + width], inside)[0] >= LINE_THRESHOLD:
            margin = GROWTH * across * down / (across + down)
            lines.append(_clockwise(cv2.boxPoints((centre, (across + margin, down + margin), angle))))
    return lines


def _clockwise(corners: Quad) -> Quad:
    by_x = corners[np.argsort(corners[:, 0])]
    (top_left, bottom_left), (top_right, bottom_right) = (pair[np.argsort(pair[:, 1])] for pair in (by_x[:2], by_x[2:]))
    return np.array([top_left, top_right, bottom_right, bottom_left])


def _straightened(pixels: Pixels, quad: Quad) -> Any:
    """The line at the recogniser's height, padded to one of a few widths so that few kernels are compiled."""
    across, down = (max(1.0, float(np.linalg.norm(quad[corner] - quad[0]))) for corner in (1, 3))
    if down > 2 * across:  # runs down the picture
        quad, across, down = np.roll(quad, -1, 0), down, across
    width = int(np.clip(LINE_HEIGHT * across / down, 8, LONGEST_LINE))
    oversampling = max(1, int(down / LINE_HEIGHT + 0.5))  # warping alone would alias large text
    w, h = width * oversampling, LINE_HEIGHT * oversampling
    warp = cv2.getPerspectiveTransform(quad, np.array([[0, 0], [w, 0], [w, h], [0, h]], np.float32))
    line = cv2.warpPerspective(pixels, warp, (w, h), flags=cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE)
    line = cv2.resize(line, (width, LINE_HEIGHT), interpolation=cv2.INTER_AREA)
    step = 32 if width < 512 else 128
    return cv2.copyMakeBorder(line, 0, 0, 0, -(width + 8) % step + 8, cv2.BORDER_CONSTANT, value=(128, 128, 128))


def _collapse(symbols: Any, probabilities: Any, alphabet: list[str]) -> Recognition:
    """CTC decoding: repeats merge, and blanks go."""
    letters: list[tuple[str, float]] = []
    previous = 0
    for symbol, probability in zip(symbols.tolist(), probabilities.tolist(), strict=True):
        if symbol and symbol == previous:
            letters[-1] = letters[-1][0], max(letters[-1][1], probability)
        elif symbol:
            letters += [(letter, probability) for letter in alphabet[symbol]]
        previous = symbol
    text = "".join(letter for letter, _ in letters)
    start, stop = len(text) - len(text.lstrip()), len(text.rstrip())
    return Recognition(text[start:stop], tuple(probability for _, probability in letters[start:stop]))
