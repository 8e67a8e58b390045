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
from readreel.scan.ctc import MARKS, Steps, letters_in
from readreel.scan.displays import with_display_marks
from readreel.scan.foreign import is_foreign
from readreel.scan.networks import network
from readreel.scan.right_to_left import in_reading_order
from readreel.scan.scripts import recogniser_file
from readreel.scan.spaces import with_spaces
from readreel.scan.spotter import Quad, Recognition
from readreel.scan.vietnamese import as_vietnamese, may_be_vietnamese
from readreel.threads import Turn

LINE_HEIGHT = 48
LONGEST_LINE = 3200


class Recogniser:
    def __init__(self, name: str = "") -> None:
        self._custom = bool(name)
        self._path, self._reading = recogniser_file(name), Turn()

    @cached_property
    def identity(self) -> str:
        """A recogniser that was trained further keeps its name and its size."""
        named = f"{self._path.name}:{self._path.stat().st_size}"
        return f"{named} {zlib.crc32(self._path.read_bytes()):x}" if self._custom else named

    @property
    def alphabet(self) -> list[str]:
        return self._loaded[1]

    def read(self, pixels: Pixels, lines: Sequence[Quad]) -> list[Recognition]:
        return [self._recognition(steps) for steps in self.steps([straightened(pixels, line) for line in lines])]

    def steps(self, lines: Sequence[Pixels]) -> list[Steps]:
        """The network's output for straightened lines."""
        with self._reading.lock:
            return self._run(lines) if lines else []

    def _run(self, lines: Sequence[Pixels]) -> list[Steps]:
        (queue, _, known), outputs = self._loaded, {}

        def keep(request: Any, index: int) -> None:
            probabilities, symbols, marks, *inner = (tensor.data[0].copy() for tensor in request.output_tensors)
            features, shapes = (inner[0], inner[1][:, 0].T) if inner else (marks[:, :0], marks[:, :0])
            by_mark = dict(zip(known, marks.T, strict=True))
            outputs[index] = Steps(lines[index], symbols.ravel(), probabilities.ravel(), by_mark, features, shapes)

        queue.set_callback(keep)
        try:
            for index, line in enumerate(lines):
                queue.start_async(_padded(line)[None], index)
        finally:
            queue.wait_all()
        return [outputs[index] for index in range(len(lines))]

    def _recognition(self, steps: Steps) -> Recognition:
        letters, foreign = letters_in(steps, self.alphabet), False
        if not self._custom:  # the second heads know only the built-in network's features
            foreign = is_foreign(steps)
            if (foreign or may_be_vietnamese(letters)) and (respelt := as_vietnamese(steps)):
                letters, foreign = respelt, False
        letters = in_reading_order(with_display_marks(with_spaces(letters, steps), steps))
        text = "".join(letter.text for letter in letters)
        return Recognition(text, tuple(letter.confidence for letter in letters), foreign)

    @cached_property
    def _loaded(self) -> tuple[Any, list[str], list[str]]:
        import openvino as ov

        # A line is too small to share between cores, so each core takes its own.
        compiled, characters = network(self._path, "THROUGHPUT", _with_our_outputs, self._path, MARKS, self._custom)
        alphabet = _alphabet(characters)
        return ov.AsyncInferQueue(compiled), alphabet, [mark for mark in MARKS if mark in alphabet]


def _alphabet(characters: list[str]) -> list[str]:
    return ["", *characters, " "]


def _with_our_outputs(model: Any, characters: list[str], path: Path, marks: Sequence[str], custom: bool) -> Any:
    """Each step's likeliest symbol and its probability, those of the marks, and what the second heads read."""
    import openvino as ov
    import openvino.opset13 as op

    if not characters:
        raise ModelUnavailableError(f"{path} lists no characters: use one converted by RapidOCR")
    alphabet, probabilities = _alphabet(characters), model.get_results()[0].input_value(0)
    best = op.topk(probabilities, 1, -1, "max", "none")
    of_marks = op.gather(probabilities, [alphabet.index(mark) for mark in marks if mark in alphabet], -1)
    last = {node.get_type_name(): node for node in model.get_ordered_ops()}
    inner = [] if custom else [last["MatMul"].input_value(0), last["AvgPool"].output(0)]
    return ov.Model([*best.outputs(), of_marks.output(0), *inner], model.get_parameters())


def straightened(pixels: Pixels, quad: Quad) -> Any:
    """The line at the recogniser's height."""
    across, down = (max(1.0, float(np.linalg.norm(quad[corner] - quad[0]))) for corner in (1, 3))
    if down > 2 * across:  # runs down the picture
        quad, across, down = np.roll(quad, -1, 0), down, across
    width = int(np.clip(LINE_HEIGHT * across / down, 8, LONGEST_LINE))
    oversampling = max(1, int(down / LINE_HEIGHT + 0.5))  # warping alone would alias large text
    w, h = width * oversampling, LINE_HEIGHT * oversampling
    warp = cv2.getPerspectiveTransform(quad, np.array([[0, 0], [w, 0], [w, h], [0, h]], np.float32))
    line = cv2.warpPerspective(pixels, warp, (w, h), flags=cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE)
    return cv2.resize(line, (width, LINE_HEIGHT), interpolation=cv2.INTER_AREA)


def _padded(line: Pixels) -> Any:
    """To one of a few widths, so that few kernels are compiled."""
    width = line.shape[1]
    step = 32 if width < 512 else 128
    return cv2.copyMakeBorder(line, 0, 0, 0, -(width + 8) % step + 8, cv2.BORDER_CONSTANT, value=(128, 128, 128))
