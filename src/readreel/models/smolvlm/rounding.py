"""The vision encoder's activations in 8 bits, with scales that are fixed when it is converted."""

from collections.abc import Callable
from typing import Any

import numpy as np
import openvino as ov
import openvino.opset13 as op
from PIL import Image, ImageDraw, ImageFont

from readreel.frame import Pixels
from readreel.models.smolvlm.layers import Floats, Node, Weights, scalar

# What goes into the other layers has outliers of a hundred times the usual size, and rounding it loses a tenth.
ROUNDED = "q_proj", "k_proj", "v_proj", "out_proj", "fc1"
SAMPLES = 4


def rounded(weights: Weights, build: Callable[[Weights], Any], side: int) -> Any:
    """The graph, with ranges measured on drawn pictures of that size."""
    probe = _Probe(weights.checkpoint)
    inputs = build(probe).get_parameters()
    measure = ov.Core().compile_model(ov.Model([*probe.peaks.values()], inputs), "CPU")
    runs = [measure([_drawn(seed, side)]).to_tuple() for seed in range(SAMPLES)]
    del measure
    rounding = _Rounding(weights.checkpoint)
    rounding.peaks = {name: np.max([run[at] for run in runs], (0, 1)) for at, name in enumerate(probe.peaks)}
    return build(rounding)


class _Probe(Weights):
    def __init__(self, checkpoint: Any) -> None:
        super().__init__(checkpoint)
        self.peaks: dict[str, Node] = {}

    def linear(self, x: Node, name: str, exact: bool = False) -> Node:
        if name.endswith(ROUNDED):
            self.peaks[name] = op.reduce_max(op.absolute(x), [1])
        return super().linear(x, name, exact)


class _Rounding(Weights):
    peaks: dict[str, Floats]
    _latest: tuple[Node, Node] = None, None  # queries, keys and values share one input

    def linear(self, x: Node, name: str, exact: bool = False) -> Node:
        if name not in self.peaks:
            return super().linear(x, name, exact)
        # Half of each channel's size moves into the weights, as in SmoothQuant (Xiao et al., 2023).
        moved = np.sqrt(np.maximum(self.peaks[name].astype("f4"), 1e-3))
        if self._latest[0] is not x:
            low, high = scalar(-moved.max() * 128 / 127), scalar(moved.max())
            self._latest = x, op.fake_quantize(x * op.constant(1 / moved[None, None]), low, high, low, high, 256)
        return self.affine(self._latest[1], name, self[f"{name}.weight"] * moved)


def _drawn(seed: int, side: int) -> Pixels:
    """Lettering on a blank page for the first seed, and on boards over cloudy colours for the others."""
    random = np.random.default_rng(seed)
    picture = Image.new("RGB", (side, side), "white")
    for cells, share in ((2, 1.0), (8, 0.4), (48, 0.15), (256, 0.05)) if seed else ():
        noise = Image.fromarray(random.integers(0, 256, (cells, cells, 3), np.uint8))
        picture = Image.blend(picture, noise.resize(picture.size), share)
    pen = ImageDraw.Draw(picture)
    for _ in range(12):
        (x, y), size = random.integers(0, side, 2).tolist(), int(random.integers(10, 60))
        ground, ink = map(tuple, random.integers(0, 256, (2, 3)).tolist())
        pen.rectangle((x, y, x + 6 * size, y + 1.3 * size), ground if seed else "white")
        pen.text((x, y), "Exit 42 SALE", ink, ImageFont.load_default(size))
    return np.asarray(picture)
