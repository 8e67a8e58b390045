"""Running the language graph over a batch of sequences that each continue a cached prefix."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from readreel.models.smolvlm.blobs import Graph
from readreel.models.smolvlm.layers import Config, Floats

HIDDEN = -1e9
# A shape's first pass takes twice as long, to compile its kernels, so lengths are rounded up to these.
PAST_STEP, NEW_STEP = 48, 12


class Decoder:
    """A `past` is one sequence's keys and values: [2 × layers, groups, tokens, head]."""

    def __init__(self, graph: Graph, config: Config) -> None:
        text = config["text_config"]
        self._graph = graph
        head = text["head_dim"]
        self._frequencies = np.tile(float(text["rope_theta"]) ** -(np.arange(0, head, 2) / head), 2)
        self.nothing: Floats = np.zeros((2 * text["num_hidden_layers"], text["num_key_value_heads"], 0, head), "f4")
        self._buffer: Floats = np.zeros(0, "f4")

    def start(self, pasts: Sequence[Floats], room: int) -> None:
        """Begins a batch whose sequences may each grow to `room` tokens before their last step."""
        layers, groups, _, head = self.nothing.shape
        shape = layers, len(pasts), groups, _rounded(max(room, 1), PAST_STEP), head
        if self._buffer.size < np.prod(shape):
            self._buffer = np.zeros(np.prod(shape), "f4")  # kept, since fresh pages cost more than the copy
        self._past = self._buffer[: np.prod(shape)].reshape(shape)
        self._lengths = np.array([past.shape[2] for past in pasts])
        for row, past in enumerate(pasts):
            self._past[:, row, :, : past.shape[2]] = past

    def step(self, embeddings: Sequence[Floats]) -> tuple[Floats, list[Floats]]:
        """Each sequence's next-token log-probabilities after these embeddings, and the keys and values they add."""
        counts = np.array([len(tokens) for tokens in embeddings])
        rows, new = len(counts), _rounded(int(counts.max()), NEW_STEP if counts.max() > 1 else 1)
        padded = np.zeros((rows, new, embeddings[0].shape[1]), "f4")
        for row, tokens in enumerate(embeddings):
            padded[row, : len(tokens)] = tokens
        positions, sees = self._lengths[:, None] + np.arange(new), np.tri(new, dtype=bool)
        following, added = self._run(padded, positions, sees, counts[:, None] - 1)
        return following[:, 0], [added[:, row, :, :count].copy() for row, count in enumerate(counts)]

    def tree(self, past: Floats, embeddings: Floats, parents: Sequence[int | None]) -> Floats:
        """The log-probabilities after each token. It follows an earlier one, its parent, or else the `past` itself."""
        self.start([past], past.shape[2])
        count, new = len(parents), _rounded(len(parents), NEW_STEP)
        sees = np.eye(new, dtype=bool)
        for at, parent in enumerate(parents):
            if parent is not None:
                sees[at] |= sees[parent]
        padded, positions = np.pad(embeddings, ((0, new - count), (0, 0))), past.shape[2] + sees.sum(1) - 1
        return np.asarray(self._run(padded[None], positions[None], sees, np.arange(new)[None])[0][0, :count])

    def _run(self, embeddings: Floats, positions: Any, sees: Any, wanted: Any) -> tuple[Floats, Floats]:
        (rows, new, _), room = embeddings.shape, self._past.shape[3]
        angles = positions[:, None, :, None] * self._frequencies
        mask = np.empty((rows, 1, 1, new, room + new), "f4")
        mask[..., :room] = np.where(np.arange(room) < self._lengths[:, None], 0, HIDDEN)[:, None, None, None]
        mask[..., room:] = np.where(sees, 0, HIDDEN)
        turns = np.cos(angles).astype("f4"), np.sin(angles).astype("f4")
        inputs = [embeddings, *turns, mask, wanted.astype(np.int32), *self._past]
        outputs = self._graph(inputs)
        logits = outputs[0] - outputs[0].max(-1, keepdims=True)
        logits -= np.log(np.exp(logits).sum(-1, keepdims=True))
        return logits, outputs[1]

    def extend(self, added: Sequence[Floats]) -> None:
        for row, tokens in enumerate(added):
            self._past[:, row, :, self._lengths[row] : self._lengths[row] + tokens.shape[2]] = tokens
            self._lengths[row] += tokens.shape[2]


def _rounded(length: int, step: int) -> int:
    return -(-length // step) * step
