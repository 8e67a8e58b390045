"""PP-OCR's detector and recogniser, from RapidOCR's weights, run on OpenVINO.

RapidOCR's own pipeline spends most of its time outside the networks and hides character confidences.
"""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import cv2
import numpy as np

from readreel.frame import Pixels
from readreel.scan.networks import WEIGHTS, network
from readreel.scan.recogniser import Recogniser
from readreel.scan.spotter import Quad, Recognition
from readreel.threads import Turn

INK_THRESHOLD = 0.2
LINE_THRESHOLD = 0.35
GROWTH = 1.6  # the detector marks a shrunken core of each line


class PPOCR:
    is_thread_safe = True  # threads take turns at each network, which uses every core and holds its memory once

    def __init__(self, recogniser: str = "") -> None:
        self._recogniser, self._detector_path = Recogniser(recogniser), WEIGHTS / "PP-OCRv6_det_small.onnx"
        self._detecting = Turn()

    @property
    def identity(self) -> str:
        """What a stored scan depends on."""
        return f"{self._detector_path.name}:{self._detector_path.stat().st_size} {self._recogniser.identity}"

    def read(self, pixels: Pixels, lines: Sequence[Quad]) -> list[Recognition]:
        return self._recogniser.read(pixels, lines)

    def detect(self, pixels: Pixels, scale: float) -> list[Quad]:
        height, width = pixels.shape[:2]
        size = max(32, round(width * scale / 32) * 32), max(32, round(height * scale / 32) * 32)
        resized = cv2.resize(pixels, size, interpolation=cv2.INTER_AREA if scale < 0.6 else cv2.INTER_LINEAR)
        with self._detecting.lock:
            ink = self._detector(resized[None])[0][0, 0]
        to_pixels = np.array([width / size[0], height / size[1]], np.float32)
        return [np.clip(quad * to_pixels, 0, (width, height)).astype(np.float32) for quad in _lines_in(ink)]

    @cached_property
    def _detector(self) -> Any:
        return network(self._detector_path, "LATENCY", _with_quick_head).compiled


def _with_quick_head(model: Any, _: list[str]) -> Any:
    """The last two layers each double the size. The same sums are far quicker if the pixels are shuffled afterwards."""
    import openvino as ov
    import openvino.opset13 as op

    def constant(node: Any) -> Any:
        source = node.input_value(1).get_node()
        while source.get_type_name() != "Constant":
            source = source.input_value(0).get_node()
        return source.data.reshape(node.input_value(1).shape)

    nodes = model.get_ordered_ops()
    first, last = (node for node in nodes if node.get_type_name() == "ConvolutionBackpropData")
    inner, outer = [node for node in nodes if node.get_type_name() == "Add"][-2:]
    widen = constant(first).transpose(2, 3, 1, 0).reshape(-1, constant(first).shape[0])
    spread = np.einsum("ai,bj,cde->adbeijc", np.eye(2), np.eye(2), constant(last)[:, 0]).reshape(16, -1)
    x = first.input_value(0)
    for weights, bias, rest in (
        (widen, np.tile(constant(inner), (1, 4, 1, 1)), op.relu),
        (spread, constant(outer), op.sigmoid),
    ):
        x = op.convolution(x, weights[..., None, None].astype("f4"), [1, 1], [0, 0], [0, 0], [1, 1])
        x = rest(op.add(x, bias.astype("f4")))
    return ov.Model([op.depth_to_space(x, "blocks_first", 4)], model.get_parameters())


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
