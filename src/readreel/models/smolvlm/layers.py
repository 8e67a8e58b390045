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
    def __init__(self, checkpoint: Path) -> None:
        self.checkpoint, self._file = checkpoint, safe_open(checkpoint, "numpy")
        self._names = set(self._file.keys())

    def __getitem__(self, name: str) -> Floats:
        return np.asarray(self._file.get_tensor(name), np.float32)

    def __contains__(self, name: str) -> bool:
        return name in self._names

    def linear(self, x: Node, name: str, exact: bool = False) -> Node:
        return self.affine(x, name, self[f"{name}.weight"], exact)

    def affine(self, x: Node, name: str, weight: Floats, exact: bool = False) -> Node:
        """With `weight` in 8 bits, unless it is to be `exact`."""
        weight = weight.reshape(len(weight), -1)
        if exact:
            matrix = op.constant(weight)
        else:
            scale = np.maximum(np.abs(weight).max(1, keepdims=True), 1e-12) / 127
            matrix = op.convert(op.constant(np.rint(weight / scale).astype(np.int8)), "f32") * op.constant(scale)
        y = op.matmul(x, matrix, False, True)
        return y + self._row(f"{name}.bias") if f"{name}.bias" in self else y

    def attention(self, x: Node, names: list[str], heads: int) -> Node:
        """Every token to every other. `names` are the layers that give queries, keys and values."""
        q, k, v = (rearranged(self.linear(x, name), [0, 0, heads, -1], [0, 2, 1, 3]) for name in names)
        return op.reshape(op.transpose(op.scaled_dot_product_attention(q, k, v), [0, 2, 1, 3]), [0, 0, -1], True)

    def layer_norm(self, x: Node, name: str) -> Node:
        normal = op.mvn(x, op.constant([-1]), True, 1e-6, "inside_sqrt")
        return normal * self._row(f"{name}.weight") + self._row(f"{name}.bias")

    def rms_norm(self, x: Node, name: str, epsilon: float) -> Node:
        mean_square = op.reduce_mean(op.power(x, scalar(2)), [-1], True)
        return x * op.power(op.sqrt(mean_square + scalar(epsilon)), scalar(-1)) * self._row(f"{name}.weight")

    def _row(self, name: str) -> Node:
        return op.constant(self[name].reshape(1, 1, -1))


def scalar(value: float) -> Node:
    return op.constant(np.float32(value))


def rearranged(x: Node, split: list[int], order: list[int], joined: list[int] | None = None) -> Node:
    """Reshape, transpose, and reshape again. A 0 keeps that axis as it is."""
    moved = op.transpose(op.reshape(x, split, True), order)
    return op.reshape(moved, joined, True) if joined else moved
