"""Replacements for Qwen layers that compute the same thing with faster kernels."""

from typing import Any

import torch
from torch import Tensor, nn

ALIGNMENT = 64


class _PatchProjection(nn.Module):
    """A convolution whose kernel is its whole input, as a matrix product."""

    def __init__(self, convolution: nn.Conv3d) -> None:
        super().__init__()
        self.weight, self.bias = convolution.weight, convolution.bias

    def forward(self, patches: Tensor) -> Tensor:
        return nn.functional.linear(patches.flatten(1), self.weight.flatten(1), self.bias)


def replace_slow_layers(model: Any) -> None:
    for parent in list(model.modules()):
        for name, layer in parent.named_children():
            if type(layer).__name__.endswith("RMSNorm") and hasattr(layer, "variance_epsilon"):
                fused = nn.RMSNorm(layer.weight.shape, layer.variance_epsilon, device="meta")  # one kernel for eight
                fused.weight = layer.weight
                setattr(parent, name, fused)
            elif isinstance(layer, nn.Conv3d):
                setattr(parent, name, _PatchProjection(layer))
        if hasattr(parent, "gate_proj") and (missing := -parent.gate_proj.out_features % ALIGNMENT):
            _widen(parent, missing)


@torch.no_grad()
def _widen(mlp: Any, missing: int) -> None:
    """Qwen2.5-VL's encoder is 3,420 wide, which a GPU's fast matrix kernels do not take. Zeros change nothing."""
    for linear in (mlp.gate_proj, mlp.up_proj):
        linear.weight.data = nn.functional.pad(linear.weight, (0, 0, 0, missing))
        if linear.bias is not None:
            linear.bias.data = nn.functional.pad(linear.bias, (0, missing))
    mlp.down_proj.weight.data = nn.functional.pad(mlp.down_proj.weight, (0, missing))
