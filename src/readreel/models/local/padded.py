"""The general path: prompts as the padded rows of a batch, which every transformers model takes."""

import inspect
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import torch
from cachetools import LRUCache
from torch import Tensor
from transformers import DynamicCache
from transformers.cache_utils import DynamicLayer

from readreel.models.local.chat import Chat
from readreel.models.protocol import Prompt


@dataclass(frozen=True)
class Prefix:
    """One sequence's keys and values, [2 × layers, heads, tokens, head], and the position of its next token.

    With Qwen's multimodal positions a picture takes fewer positions than tokens, so the two differ.
    """

    states: Tensor
    position: int


def has_separable_cache(model: Any) -> bool:
    """Whether a sequence's past is plain keys and values. Recurrent and sliding layers cannot skip padding."""
    return all(type(layer) is DynamicLayer for layer in DynamicCache(config=model.config).layers)


class Padded:
    def __init__(self, model: Any, chat: Chat, cache_bytes: int) -> None:
        self._model, self._chat = model, chat
        self._shares_prefixes = has_separable_cache(model)
        self._prefixes: LRUCache[object, Prefix] = LRUCache(cache_bytes, lambda prefix: prefix.states.nbytes)

    def read(self, prompts: Sequence[Prompt]) -> "Batch":
        """The batch at the end of its prompts."""
        heads, tails = zip(*map(self._chat.split, prompts), strict=True)
        if not (self._shares_prefixes and prompts[0].pictures):
            return self._fresh(prompts, [head + tail for head, tail in zip(heads, tails, strict=True)])
        keys = [self._chat.pictures_key(prompt) for prompt in prompts]
        known = {key: prefix for key in keys if (prefix := self._prefixes.get(key))}
        if missing := {key: row for row, key in enumerate(keys) if key not in known}:
            seen = self._fresh([prompts[row] for row in missing.values()], [heads[row] for row in missing.values()])
            for key, prefix in zip(missing, seen.prefixes(), strict=True):
                known[key] = prefix
                with suppress(ValueError):  # it is larger than the whole cache
                    self._prefixes[key] = prefix
        tokens = [self._chat.tokenize(tail) for tail in tails]
        for key, tail, prompt in zip(keys, tokens, prompts, strict=True):
            self._chat.check_length(known[key].states.shape[2] + len(tail), prompt)
        batch = Batch.resumed(self._model, [known[key] for key in keys])
        batch.add(tokens)
        return batch

    def forget(self) -> None:
        self._prefixes.clear()

    def _fresh(self, prompts: Sequence[Prompt], texts: Sequence[str]) -> "Batch":
        return Batch.fresh(self._model, self._chat.tensors(prompts, texts))


class Batch:
    """Rows are padded on the left of each addition, and the mask hides the holes."""

    following: Tensor  # log-probabilities of each row's next token

    def __init__(self, model: Any, cache: Any, mask: Tensor, positions: Tensor) -> None:
        self._model, self._cache, self._mask, self._positions = model, cache, mask, positions
        self._cache_argument = "cache" if "cache" in inspect.signature(model.forward).parameters else "past_key_values"

    @classmethod
    def fresh(cls, model: Any, inputs: Any) -> "Batch":
        inputs = dict(inputs.to(model.device))
        inputs |= {name: inputs[name].to(model.dtype) for name in inputs if name.startswith("pixel_values")}
        mask = inputs.pop("attention_mask")
        batch = cls(model, DynamicCache(config=model.config), mask, mask.sum(-1))
        if "image_grid_thw" in inputs or "video_grid_thw" in inputs:
            model.base_model.rope_deltas = None  # left by the last call; the model works positions out from the grids
            batch._forward(**inputs)
            batch._positions += model.base_model.rope_deltas.flatten()
        else:
            batch._forward(**inputs, position_ids=(mask.cumsum(-1) - 1).clamp(min=0))
        return batch

    @classmethod
    def resumed(cls, model: Any, prefixes: Sequence[Prefix]) -> "Batch":
        lengths = [prefix.states.shape[2] for prefix in prefixes]
        layers, heads, _, head = prefixes[0].states.shape
        states = prefixes[0].states.new_zeros(layers, len(prefixes), heads, max(lengths), head)
        for row, prefix in enumerate(prefixes):
            states[:, row, :, -lengths[row] :] = prefix.states
        cache = DynamicCache(config=model.config)
        for layer in range(layers // 2):
            cache.update(states[2 * layer], states[2 * layer + 1], layer)
        mask = _left_padded([[1] * length for length in lengths], model.device)
        return cls(model, cache, mask, torch.tensor([prefix.position for prefix in prefixes], device=model.device))

    def prefixes(self) -> list[Prefix]:
        states = torch.stack([part for layer in self._cache.layers for part in (layer.keys, layer.values)])
        rows = zip(self._mask.sum(-1).tolist(), self._positions.tolist(), strict=True)
        return [Prefix(states[:, row, :, -length:].clone(), position) for row, (length, position) in enumerate(rows)]

    def add(self, tokens: Sequence[Sequence[int]]) -> None:
        real = _left_padded([[1] * len(row) for row in tokens], self._model.device)
        positions = self._positions[:, None] + (real.cumsum(-1) - 1).clamp(min=0)
        self._mask = torch.cat([self._mask, real], -1)
        self._positions = positions[:, -1] + 1
        self._forward(input_ids=_left_padded(tokens, self._model.device), position_ids=positions)

    def _forward(self, **inputs: Any) -> None:
        inputs[self._cache_argument] = self._cache
        output = self._model(**inputs, attention_mask=self._mask, use_cache=True, logits_to_keep=1)
        self.following = output.logits[:, -1].float().log_softmax(-1)


def _left_padded(rows: Sequence[Sequence[int]], device: torch.device) -> Tensor:
    longest = max(map(len, rows))
    return torch.tensor([[0] * (longest - len(row)) + list(row) for row in rows], device=device)
