"""The fast path for Qwen: prompts laid end to end, so that a small crop is never padded to a whole frame's length."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import accumulate, takewhile
from operator import eq
from typing import Any

import torch
from cachetools import LRUCache
from torch import Tensor

from readreel.models.local import attention
from readreel.models.local.chat import Chat
from readreel.models.local.layers import replace_slow_layers
from readreel.models.local.padded import has_separable_cache
from readreel.models.local.workspace import Row, Workspace
from readreel.models.protocol import Prompt

FAMILIES = "qwen2_5_vl", "qwen3_vl"
SLOT_STEP = 2048  # the workspace grows in steps, since growing loses its graphs
_MEDIA = "pixel_values", "pixel_values_videos", "image_grid_thw", "video_grid_thw"


def can_pack(model: Any) -> bool:
    has_attention = model.device.type == "cpu" or attention.has_kernel(model.device, model.dtype)
    return model.config.model_type in FAMILIES and has_attention and has_separable_cache(model)


@dataclass(frozen=True)
class _Opening:
    """A prompt's tokens up to the end of its pictures, and their positions [3, tokens]."""

    tokens: list[int]
    positions: Tensor


@dataclass(frozen=True)
class _Past:
    """The last prompt about some pictures. The next one resumes where its text starts to differ."""

    opening: _Opening
    text: list[int]
    states: Tensor


class Batch:
    def __init__(self, workspace: Workspace, rows: list[Row], following: Tensor) -> None:
        self._workspace, self._rows, self.following = workspace, rows, following

    def add(self, tokens: Sequence[Sequence[int]]) -> None:
        positions = [row.position + n for row, new in zip(self._rows, tokens, strict=True) for n in range(len(new))]
        self.following = self._workspace.advance(self._rows, tokens, torch.tensor(positions).expand(3, -1), {})


class Packed:
    def __init__(self, model: Any, chat: Chat, cache_bytes: int) -> None:
        self._model, self._chat = model, chat
        replace_slow_layers(model)
        model.config.text_config._attn_implementation = attention.TEXT
        model.config.vision_config._attn_implementation = attention.VISION
        self._pasts: LRUCache[object, _Past] = LRUCache(cache_bytes, lambda past: past.states.nbytes)
        self._workspace: Workspace | None = None

    def read(self, prompts: Sequence[Prompt]) -> Batch:
        """The batch at the end of its prompts. Only what is not cached goes through the model."""
        keys = [self._chat.pictures_key(prompt) for prompt in prompts]
        unseen = [(key, prompt) for key, prompt in zip(keys, prompts, strict=True) if key and not self._pasts.get(key)]
        if len(dict(unseen)) < len(unseen):
            self.read(list(dict(unseen).values()))  # so that prompts which share new pictures encode them once
        pasts = [self._pasts.get(key) for key in keys]
        fresh, media = self._open([prompt for prompt, past in zip(prompts, pasts, strict=True) if not past])
        openings = [past.opening if past else fresh.pop(0) for past in pasts]
        texts = [self._text(prompt) for prompt in prompts]
        lengths = [len(opening.tokens) + len(text) for opening, text in zip(openings, texts, strict=True)]
        for length, prompt in zip(lengths, prompts, strict=True):
            self._chat.check_length(length, prompt)
        reply = max(prompt.max_tokens for prompt in prompts)
        *starts, slots = accumulate((length + reply for length in lengths), initial=0)
        workspace = self._with_room(slots)

        rows, tokens, positions = [], [], []
        for start, past, opening, text in zip(starts, pasts, openings, texts, strict=True):
            known = 0
            if past:
                known = len(opening.tokens) + sum(takewhile(bool, map(eq, past.text, text[:-1])))
                workspace.states[:, start : start + known] = past.states[:, :known]
            first = int(opening.positions[0, -1]) + 1 if opening.tokens else 0
            of_text = torch.arange(first, first + len(text)).expand(3, -1)
            rows.append(Row(start, known, 0))
            tokens.append((opening.tokens + text)[known:])
            positions.append(torch.cat([opening.positions, of_text], 1)[:, known:])
        following = workspace.advance(rows, tokens, torch.cat(positions, 1), media)

        for key, row, opening, text in zip(keys, rows, openings, texts, strict=True):
            states = workspace.states[:, row.start : row.start + row.length].clone()
            with suppress(ValueError):  # it is larger than the whole cache
                self._pasts[key] = _Past(opening, text, states)
        return Batch(workspace, rows, following)

    def forget(self) -> None:
        self._pasts.clear()
        self._workspace = None

    def _text(self, prompt: Prompt) -> list[int]:
        head, tail = self._chat.split(prompt)
        return self._chat.tokenize(tail if prompt.pictures else head + tail)

    def _open(self, prompts: Sequence[Prompt]) -> tuple[list[_Opening], dict[str, Tensor]]:
        """Each prompt's opening, and the pixels of them all."""
        if not (prompts and prompts[0].pictures):
            return [_Opening([], torch.zeros(3, 0, dtype=torch.long))] * len(prompts), {}
        inputs = self._chat.tensors(prompts, [self._chat.split(prompt)[0] for prompt in prompts])
        small = {name: torch.as_tensor(part).cpu() for name, part in inputs.items() if not name.startswith("pixel")}
        positions, _ = self._model.base_model.get_rope_index(**small)
        openings = [
            _Opening(small["input_ids"][row, real].tolist(), positions[:, row, real])
            for row, real in enumerate(small["attention_mask"].bool())
        ]
        return openings, {name: inputs[name].to(self._model.device) for name in _MEDIA if name in inputs}

    def _with_room(self, slots: int) -> Workspace:
        if not self._workspace or self._workspace.slots < slots:
            self._workspace = None  # freed before the larger one is made
            self._workspace = Workspace(self._model, -(-slots // SLOT_STEP) * SLOT_STEP)
        return self._workspace
