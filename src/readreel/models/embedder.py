"""Short texts as vectors whose dot product says how near their meanings are."""

import hashlib
import json
import threading
from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from readreel.models.encodings import stored
from readreel.processor import openvino_options

EMBEDDING_MODEL = "Xenova/all-MiniLM-L6-v2"  # sentence-transformers' model as ONNX, which needs no torch
BATCH = 64
LONGEST = 48  # tokens


class Embedder:
    """Loads when first used. Threads may share one."""

    def fetch(self) -> tuple[Path, Path]:
        """Its tokenizer and its network, downloaded if they are missing."""
        from readreel.models.hub import fetch_file

        return fetch_file(EMBEDDING_MODEL, "tokenizer.json"), fetch_file(EMBEDDING_MODEL, "onnx/model.onnx")

    def vectors(self, texts: Sequence[str]) -> NDArray[np.float32]:
        """A row of length 1 for each text."""
        distinct = sorted(dict.fromkeys(texts), key=len)  # so that a batch needs little padding
        sums = {text: states.sum(0) for text, (_, states) in zip(distinct, self._read(distinct), strict=True)}
        return np.array([sums[text] / np.linalg.norm(sums[text]) for text in texts], np.float32)

    def word_vectors(self, texts: Sequence[Sequence[str]]) -> list[NDArray[np.float32]]:
        """For each text, given as its words, what each word means there. It is zero past what the network reads."""
        return [
            np.array([[owner == at for owner in owners] for at in range(len(text))], "f4").reshape(-1, len(owners))
            @ states
            for text, (owners, states) in zip(texts, self._read(texts, is_split=True), strict=True)
        ]

    def _read(self, texts: Sequence[Sequence[str]], is_split: bool = False) -> Iterator[tuple[list[int | None], Any]]:
        """For each text, the word that each of its tokens is part of, and the tokens' states."""
        tokenizer, network, turn = self._loaded
        for first in range(0, len(texts), BATCH):
            rows = tokenizer.encode_batch(texts[first : first + BATCH], is_pretokenized=is_split)
            tokens, mask = np.array([row.ids for row in rows]), np.array([row.attention_mask for row in rows])
            with turn:
                states = network({"input_ids": tokens, "attention_mask": mask, "token_type_ids": 0 * mask})[0]
            yield from zip((row.word_ids for row in rows), states * mask[..., None], strict=True)

    def stored_vectors(self, texts: Sequence[str]) -> NDArray[np.float32]:
        """`vectors`, kept in the cache: an hour of video has thousands of texts."""
        digest = hashlib.sha256(json.dumps([EMBEDDING_MODEL, *texts]).encode()).hexdigest()[:32]
        return stored(f"texts-{digest}", lambda: self.vectors(texts))

    def __getstate__(self) -> dict[str, Any]:
        return {}  # another process loads its own

    @cached_property
    def _loaded(self) -> tuple[Any, Any, threading.Lock]:
        import openvino as ov
        from tokenizers import Tokenizer

        vocabulary, weights = self.fetch()
        tokenizer = Tokenizer.from_file(str(vocabulary))
        tokenizer.enable_truncation(LONGEST)
        tokenizer.enable_padding(pad_to_multiple_of=8)
        return tokenizer, ov.Core().compile_model(weights, "CPU", openvino_options()), threading.Lock()
