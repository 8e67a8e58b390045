"""Products of whole numbers, which x86 processors work out two to four times as fast as those of floats."""

import math

import numpy as np
import openvino.opset13 as op

from readreel.models.smolvlm.layers import Floats, Node, Weights, in_steps, scalar

BLOCK = 64  # channels that are mixed
# Without VNNI, two products of a byte and a weight saturate at 16 bits. At these sizes that is very rare, since it
# takes two neighbours near their row's peak in both. Larger ones round less, and saturate more.
LARGEST_WEIGHT, LARGEST_ACTIVATION = 100, 100


class RoundedWeights(Weights):
    """Each token's activations are rounded to bytes, on a scale of its own.

    A few channels are a hundred times the others, and would leave those no bits. So a Hadamard matrix first spreads
    them over their block, and the weights undo it, as in QuaRot (Ashkboos et al., 2024). This needs no sample data.
    """

    def _product(self, x: Node, weight: Floats) -> Node:
        outputs, width = weight.shape
        mixer = _hadamard(math.gcd(width, BLOCK))
        whole, steps = in_steps((weight.reshape(-1, len(mixer)) @ mixer).reshape(outputs, width), LARGEST_WEIGHT)
        blocks = op.matmul(op.reshape(x, [-1, len(mixer)], False), mixer, False, True)
        mixed = op.reshape(blocks, [1, 1, -1, width], False)
        peak = op.maximum(op.reduce_max(op.absolute(mixed), [3], True), scalar(1e-12))
        ranges = map(scalar, (-1, 255 / LARGEST_ACTIVATION - 1, 0, 255))  # bytes are unsigned, so -1 becomes 0
        row = op.fake_quantize(op.transpose(mixed / peak, [0, 3, 1, 2]), *ranges, 256)
        kernel = op.convert(op.constant(whole[..., None, None]), "f32") * op.constant(
            steps[..., None, None] / LARGEST_ACTIVATION
        )
        offset = op.constant((whole.sum(1, keepdims=True) * -steps).astype("f4").reshape(1, -1, 1, 1))
        # As a convolution, since OpenVINO's own 8-bit matrix product is no quicker than floats without VNNI.
        y = op.convolution(row, kernel, [1, 1], [0, 0], [0, 0], [1, 1]) + offset
        tokens = op.gather(op.shape_of(x), [0, 1], 0)
        y = op.reshape(op.transpose(y, [0, 2, 3, 1]), op.concat([tokens, op.constant([outputs])], 0), False)
        return y * op.reshape(peak, op.concat([tokens, op.constant([1])], 0), False)


def _hadamard(size: int) -> Floats:
    """It is its own inverse."""
    matrix = np.ones((1, 1), "f4")
    while len(matrix) < size:
        matrix = np.block([[matrix, matrix], [matrix, -matrix]])
    return np.asarray(matrix / math.sqrt(size), np.float32)
