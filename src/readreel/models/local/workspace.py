"""One pass of packed sequences through the model, over keys and values that stay in place."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import Any

import torch
from torch import Tensor

from readreel.models.local.attention import Layout

GRAPH_TOKENS = 1024  # a longer pass keeps the GPU busy however slowly Python launches it


@dataclass
class Row:
    """A sequence in the workspace."""

    start: int
    length: int
    position: int  # of its next token; a picture takes fewer positions than tokens


class Workspace:
    """On CUDA a short pass is replayed as a graph, since launching its thousand kernels takes longer than they do."""

    def __init__(self, model: Any, slots: int) -> None:
        self._model, self.slots = model, slots
        text = model.config.get_text_config()
        head = getattr(text, "head_dim", None) or text.hidden_size // text.num_attention_heads
        shape = 2 * text.num_hidden_layers, slots + 1, text.num_key_value_heads, head  # filler goes to the last slot
        self.states = torch.zeros(shape, dtype=model.dtype, device=model.device)
        self._graphs: dict[tuple[int, int], tuple[torch.cuda.CUDAGraph, list[Tensor], Tensor]] = {}

    def advance(
        self, rows: Sequence[Row], tokens: Sequence[Sequence[int]], positions: Tensor, media: dict[str, Tensor]
    ) -> Tensor:
        """Adds tokens to each row, at `positions` [3, all tokens]. Returns the next tokens' log-probabilities."""
        slots = [row.start + row.length + n for row, new in zip(rows, tokens, strict=True) for n in range(len(new))]
        bounds = [0, *accumulate(map(len, tokens))]
        for row, new, position in zip(rows, tokens, positions[0, torch.tensor(bounds[1:]) - 1].tolist(), strict=True):
            row.length, row.position = row.length + len(new), position + 1
        replayed = self.states.is_cuda and not media and len(slots) <= GRAPH_TOKENS
        filler, empty = (_rounded(count) - count if replayed else 0 for count in (len(slots), len(rows)))
        inputs = [
            torch.tensor([[token for new in tokens for token in new] + [0] * filler]),
            torch.nn.functional.pad(positions, (0, filler))[:, None],
            torch.tensor(slots + [self.slots] * filler),
            torch.tensor(bounds + bounds[-1:] * empty, dtype=torch.int32),
            torch.tensor([row.start for row in rows] + [self.slots] * (empty + 1), dtype=torch.int32),
            torch.tensor([row.length for row in rows] + [0] * empty, dtype=torch.int32),
        ]
        if replayed:
            ends = self._replay(inputs)
        else:
            ends = self._forward([part.to(self.states.device) for part in inputs], max(map(len, tokens)), media)
        following: Tensor = self._model.lm_head(ends[: len(rows)]).float().log_softmax(-1)
        return following

    def _forward(self, inputs: Sequence[Tensor], longest: int, media: dict[str, Tensor]) -> Tensor:
        tokens, positions, slots, bounds, starts, lengths = inputs
        layout = Layout(self.states, slots, bounds, starts, lengths, longest)
        output = self._model.base_model(
            input_ids=tokens, position_ids=positions, use_cache=False, layout=layout, **media
        )
        ends: Tensor = output.last_hidden_state[0].index_select(0, bounds[1:] - 1)
        return ends

    def _replay(self, inputs: Sequence[Tensor]) -> Tensor:
        shape = inputs[0].numel(), inputs[-1].numel()
        if shape not in self._graphs:
            fixed = [part.to(self.states.device) for part in inputs]
            self._forward(fixed, shape[0], {})  # libraries set themselves up on first use, which cannot be recorded
            graph = torch.cuda.CUDAGraph()
            memory = next((other.pool() for other, _, _ in self._graphs.values()), None)
            with torch.cuda.graph(graph, memory, capture_error_mode="thread_local"):
                ends = self._forward(fixed, shape[0], {})
            self._graphs[shape] = graph, fixed, ends
        graph, fixed, ends = self._graphs[shape]
        for target, part in zip(fixed, inputs, strict=True):
            target.copy_(part)
        graph.replay()
        return ends


def _rounded(count: int) -> int:
    """Few sizes, so few graphs to record."""
    return next(size for size in (16, 64, *range(128, GRAPH_TOKENS + 1, 128)) if size >= count)
