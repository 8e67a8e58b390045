"""PP-OCR's recogniser: the pixels of a line to its text."""

import zlib
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from readreel.errors import ModelUnavailableError
from readreel.frame import Pixels
from readreel.scan.networks import WEIGHTS, compiled, network
from readreel.scan.spotter import Quad, Recognition

LINE_HEIGHT = 48
LONGEST_LINE = 3200


class Recogniser:
    def __init__(self, name: str = "") -> None:
        self._custom = bool(name)
        self._path = Path(name).expanduser() if name else WEIGHTS / "PP-OCRv6_rec_small.onnx"
        if not self._path.is_file():
            raise ModelUnavailableError(f"there is no recogniser at {self._path}: name an .onnx file")

    @cached_property
    def identity(self) -> str:
        """A recogniser that was trained further keeps its name and its size."""
        named = f"{self._path.name}:{self._path.stat().st_size}"
        return f"{named} {zlib.crc32(self._path.read_bytes()):x}" if self._custom else named

    def read(self, pixels: Pixels, lines: Sequence[Quad]) -> list[Recognition]:
        if not lines:
            return []
        queue, alphabet = self._loaded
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
    def _loaded(self) -> tuple[Any, list[str]]:
        import openvino as ov
        import openvino.opset13 as op

        model = network(self._path)
        if not model.has_rt_info(["framework", "character"]):
            raise ModelUnavailableError(f"{self._path} lists no characters: use one converted by RapidOCR")
        alphabet = ["", *model.get_rt_info(["framework", "character"]).astype(str).splitlines(), " "]
        best = op.topk(model.get_results()[0].input_value(0), 1, -1, "max", "none")
        # A line is too small to share between cores, so each core takes its own.
        return ov.AsyncInferQueue(compiled(ov.Model(best.outputs(), model.get_parameters()), "THROUGHPUT")), alphabet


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
