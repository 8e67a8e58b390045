"""A checkpoint's weights as the nodes of an OpenVINO graph, so that a transformer runs without torch."""

from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
import openvino.opset13 as op
from numpy.typing import NDArray
from safetensors import safe_open

Node: TypeAlias = Any
Config: TypeAlias = dict[str, Any]
Floats: TypeAlias = NDArray[np.float32]


class Weights:
    """They are stored in 8 bits, and multiplied as floats."""

    def __init__(self, checkpoint: Path) -> None:
        self._file = safe_open(checkpoint, "numpy")
        self._names = set(self._file.keys())

    def __getitem__(self, name: str) -> Floats:
        return np.asarray(self._file.get_tensor(name), np.float32)

    def __contains__(self, name: str) -> bool:
        return name in self._names

    def linear(self, x: Node, *names: str) -> Node:
        """[batch, tokens, width] through those layers, whose outputs are laid side by side."""
        weight = np.concatenate([self[f"{name}.weight"] for name in names])
        y = self._product(x, weight.reshape(len(weight), -1))
        return y + self._row(*(f"{name}.bias" for name in names)) if f"{names[0]}.bias" in self else y

    def exact_linear(self, x: Node, name: str) -> Node:
        weight = self[f"{name}.weight"]
        return op.matmul(x, weight.reshape(len(weight), -1), False, True) + self._row(f"{name}.bias")

    def attention(self, x: Node, names: list[str], heads: int) -> Node:
        """Every token to every other. `names` are the layers that give queries, keys and values."""
        parts = op.split(self.linear(x, *names), -1, 3).outputs()
        q, k, v = (rearranged(part, [0, 0, heads, -1], [0, 2, 1, 3]) for part in parts)
        return op.reshape(op.transpose(op.scaled_dot_product_attention(q, k, v), [0, 2, 1, 3]), [0, 0, -1], True)

    def layer_norm(self, x: Node, name: str) -> Node:
        normal = op.mvn(x, op.constant([-1]), True, 1e-6, "inside_sqrt")
        return normal * self._row(f"{name}.weight") + self._row(f"{name}.bias")

    def rms_norm(self, x: Node, name: str, epsilon: float) -> Node:
        mean_square = op.reduce_mean(op.power(x, scalar(2)), [-1], True)
        return x * op.power(op.sqrt(mean_square + scalar(epsilon)), scalar(-1)) * self._row(f"{name}.weight")

    def _product(self, x: Node, weight: Floats) -> Node:
        whole, steps = in_steps(weight, 127)
        return op.matmul(x, op.convert(op.constant(whole), "f32") * op.constant(steps), False, True)

    def _row(self, *names: str) -> Node:
        return op.constant(np.concatenate([self[name] for name in names]).reshape(1, 1, -1))


def in_steps(weight: Floats, most: int) -> tuple[NDArray[np.int8], Floats]:
    """Each row as whole numbers of at most that size, and what one of them is worth."""
    steps = np.maximum(np.abs(weight).max(1, keepdims=True), 1e-12) / most
    return np.rint(weight / steps).astype(np.int8), steps


def scalar(value: float) -> Node:
    return op.constant(np.float32(value))


def rearranged(x: Node, split: list[int], order: list[int], joined: list[int] | None = None) -> Node:
    """Reshape, transpose, and reshape again. A 0 keeps that axis as it is."""
    moved = op.transpose(op.reshape(x, split, True), order)
    return op.reshape(moved, joined, True) if joined else moved
