"""Attention over sequences laid end to end, as functions that transformers calls in place of its own."""

from itertools import pairwise
from typing import Any, NamedTuple

import torch
from torch import Tensor
from transformers import AttentionInterface

TEXT = "readreel_packed"
VISION = "readreel_flash"  # with "flash" in the name, an encoder passes all its windows at once and not one by one


class Layout(NamedTuple):
    """Where the sequences of one pass keep their keys and values."""

    states: Tensor  # [2 × layers, slots, heads, head]
    slots: Tensor  # of each new token
    bounds: Tensor  # of each sequence's new tokens
    starts: Tensor  # each sequence's first slot
    lengths: Tensor  # each sequence's tokens, the new ones included
    longest: int  # no sequence has more new tokens


def has_kernel(device: torch.device, dtype: torch.dtype) -> bool:
    """Whether torch's own FlashAttention runs here."""
    return (
        device.type == "cuda"
        and dtype in (torch.bfloat16, torch.float16)
        and torch.version.hip is None
        and torch.backends.cuda.is_flash_attention_available()
        and torch.cuda.get_device_capability(device) >= (8, 0)
    )


def _text(module: Any, query: Tensor, key: Tensor, value: Tensor, mask: None, **given: Any) -> tuple[Tensor, None]:
    layout: Layout = given["layout"]
    keys, values = layout.states[2 * module.layer_idx], layout.states[2 * module.layer_idx + 1]
    keys.index_copy_(0, layout.slots, _by_token(key))
    values.index_copy_(0, layout.slots, _by_token(value))
    spans = layout.bounds, layout.starts, layout.lengths, layout.longest
    return _attend(_by_token(query), keys, values, *spans, given["scaling"]), None


def _vision(module: Any, query: Tensor, key: Tensor, value: Tensor, **given: Any) -> tuple[Tensor, None]:
    spans = given["cu_seq_lens_q"], given["cu_seq_lens_k"], None, int(given["max_length_q"])
    return _attend(_by_token(query), _by_token(key), _by_token(value), *spans, given["scaling"]), None


def _by_token(states: Tensor) -> Tensor:
    return states[0].transpose(0, 1)


def _attend(
    query: Tensor,
    keys: Tensor,
    values: Tensor,
    bounds: Tensor,
    starts: Tensor,
    lengths: Tensor | None,
    longest: int,
    scale: float,
) -> Tensor:
    """With `lengths`, queries are the last tokens of their sequences and look only back. Without, they see all."""
    causal = lengths is not None
    if query.is_cuda:
        # The public wrapper, varlen_attn, takes no `seqused_k` in the oldest torch that we support.
        sizes = bounds, starts, longest, len(keys) if causal else longest
        attended: Tensor = torch.ops.aten._flash_attention_forward(
            query, keys, values, *sizes, 0.0, causal, False, scale=scale, seqused_k=lengths
        )[0]
        return attended[None]
    attended = torch.zeros_like(query)
    counts = (starts.diff() if lengths is None else lengths).tolist()
    for (first, last), start, length in zip(pairwise(bounds.tolist()), starts.tolist(), counts, strict=False):
        new, own = last - first, slice(start, start + length)
        mask = torch.ones(new, length, dtype=torch.bool).tril(length - new) if causal and new < length else None
        parts = (part.transpose(0, 1)[None] for part in (query[first:last], keys[own], values[own]))
        attended[first:last] = _by_token(
            torch.nn.functional.scaled_dot_product_attention(
                next(parts), next(parts), next(parts), mask, 0.0, causal and mask is None, scale=scale, enable_gqa=True
            )
        )
    return attended[None]


AttentionInterface.register(TEXT, _text)
AttentionInterface.register(VISION, _vision)
