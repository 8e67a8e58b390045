"""SmolVLM behind the model protocol."""

import json
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
import openvino as ov
from cachetools import LRUCache, cachedmethod
from PIL import Image
from tokenizers import Tokenizer

from readreel import progress
from readreel.errors import ContextOverflowError
from readreel.models.blobs import converted, loaded
from readreel.models.encodings import stored
from readreel.models.layers import Floats, Weights
from readreel.models.pictures import Prepared
from readreel.models.protocol import Picture, Prompt, Reply
from readreel.models.smolvlm.decoder import Decoder
from readreel.models.smolvlm.graphs import language_graph, vision_graph
from readreel.models.smolvlm.rounding import rounded
from readreel.models.tokens import Step, greedy, option_tokens, shares

BATCH_TOKENS = 2400  # cached and new together; each holds 82 kB of keys and values
STEP_TOKENS = 512  # attention scores grow with the square of a step
PREFIX_BYTES = 500_000_000
FEATURE_BYTES = 100_000_000


@dataclass
class _Sequence:
    """A prompt part of the way through the decoder."""

    tokens: list[int]
    past: Floats
    rest: Floats
    max_tokens: int


class SmolVLM:
    def __init__(self, folder: Path) -> None:
        self._config = json.loads((folder / "config.json").read_bytes())
        graphs = {"vision": self._vision_graph, "language": partial(language_graph, config=self._config)}
        self._graphs = converted(
            "smolvlm", folder / "model.safetensors", "model.text_model.embed_tokens.weight", graphs
        )
        self._embeddings = np.load(self._graphs / "embeddings.npy", mmap_mode="r")
        self._decoder = Decoder(loaded(self._graphs / "language.blob"), self._config)
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._tokenizer.encode_special_tokens = True  # "<image>" on a slide stays text
        start, fence, whole, self._image, self._stop = map(
            self._tokenizer.token_to_id,
            ("<|im_start|>", "<fake_token_around_image>", "<global-img>", "<image>", "<end_of_utterance>"),
        )
        vision = self._config["vision_config"]
        self._side = vision["image_size"]
        cells = self._side // vision["patch_size"] // self._config["scale_factor"]
        self._opening = [start, *self._tokenize("User:")]
        self._picture_tokens = [fence, whole, *[self._image] * cells**2, fence]
        self._closing = [self._stop, *self._tokenize("\nAssistant:")]
        [self._newline] = self._tokenize("\n")
        self._features: LRUCache[str, Floats] = LRUCache(FEATURE_BYTES, lambda array: array.nbytes)
        self._prefixes: LRUCache[object, Floats] = LRUCache(PREFIX_BYTES, lambda array: array.nbytes)

    def encode(self, pictures: Sequence[Picture]) -> list[Prepared]:
        size = self._side, self._side
        return [Prepared.of(picture.convert("RGB").resize(size, Image.Resampling.LANCZOS)) for picture in pictures]

    def choose(self, prompts: Sequence[Prompt], options: Sequence[str]) -> list[list[float]]:
        groups = option_tokens(options, self._tokenize)
        return [
            shares(options, [float(np.exp(row[tokens].astype(float)).sum()) for tokens in groups])
            for batch in self._batches(prompts)
            for row in self._read(batch)
        ]

    def generate(self, prompts: Sequence[Prompt]) -> list[Reply]:
        return [reply for batch in self._batches(prompts) for reply in self._continue(batch)]

    def likelihoods(self, prompt: Prompt, replies: Sequence[str]) -> list[float]:
        sequence, [stop] = self._sequence(prompt), self._tokenize(".")
        while len(sequence.rest) > STEP_TOKENS:
            self._advance([sequence])
        tokens = [self._tokenize(f" {reply}")[: prompt.max_tokens] for reply in replies]
        following = self._decoder.branches(sequence.past, sequence.rest, list(map(self._embed, tokens)))
        totals, at = [], 0
        for first, *rest in tokens:
            inner = following[np.arange(len(rest)) + at + 1, rest].sum()
            at += 1 + len(rest)
            totals.append(float(following[0, first] + inner + np.logaddexp(*following[at, [stop, self._stop]])))
        return totals

    def _vision_graph(self, weights: Weights) -> Any:
        """Processors that have bf16 also have the 8-bit products that cannot overflow."""
        build = partial(vision_graph, config=self._config)
        has_bf16 = "BF16" in ov.Core().get_property("CPU", "OPTIMIZATION_CAPABILITIES")
        return rounded(weights, build, self._config["vision_config"]["image_size"]) if has_bf16 else build(weights)

    def _continue(self, batch: list[_Sequence]) -> list[Reply]:
        def advance(tokens: list[int]) -> Step:
            following, added = self._decoder.step([self._embed([token]) for token in tokens])
            self._decoder.extend(added)
            return following.max(-1).tolist(), following.argmax(-1).tolist()

        first, limits = self._read(batch), [sequence.max_tokens for sequence in batch]
        self._decoder.start([s.past for s in batch], max(len(s.tokens) for s in batch) + max(limits))
        replies, totals = greedy((first.max(-1).tolist(), first.argmax(-1).tolist()), advance, limits, [self._stop])
        return [Reply(self._tokenizer.decode(row).strip(), total) for row, total in zip(replies, totals, strict=True)]

    def _read(self, batch: list[_Sequence]) -> Floats:
        """Takes each sequence to the end of its prompt, and returns the next token's log-probabilities."""
        for sequence in batch:
            while len(sequence.rest) > STEP_TOKENS:
                self._advance([sequence])
        following = np.empty((len(batch), len(self._embeddings)), "f4")
        for group in _of_like_length(batch):
            following[group] = self._advance([batch[row] for row in group])
        return following

    def _advance(self, batch: list[_Sequence]) -> Floats:
        self._decoder.start([s.past for s in batch], max(s.past.shape[2] for s in batch))
        following, added = self._decoder.step([sequence.rest[:STEP_TOKENS] for sequence in batch])
        for sequence, more in zip(batch, added, strict=True):
            sequence.past, sequence.rest = np.concatenate([sequence.past, more], 2), sequence.rest[STEP_TOKENS:]
        return following

    def _batches(self, prompts: Sequence[Prompt]) -> Iterator[list[_Sequence]]:
        batch: list[_Sequence] = []
        for prompt in progress.counted(prompts, "Looking", len(prompts)):
            sequence = self._sequence(prompt)
            if batch and (len(batch) + 1) * max(len(s.tokens) for s in [*batch, sequence]) > BATCH_TOKENS:
                yield batch
                batch = []
            batch.append(sequence)
        if batch:
            yield batch

    def _sequence(self, prompt: Prompt) -> _Sequence:
        text = self._tokenize(prompt.text if prompt.pictures else f" {prompt.text}")
        tokens = self._opening + self._picture_tokens * len(prompt.pictures) + text + self._closing
        context = self._config["text_config"]["max_position_embeddings"]
        if len(tokens) + prompt.max_tokens > context:
            raise ContextOverflowError(f"the prompt has {len(tokens)} tokens and the model takes {context}: shorten it")
        # Rounding depends on where a prompt is cut and on what shares the pass. So the parts that are kept, the
        # pictures and the line after them, are cut by the prompt alone and read alone, whatever is in the cache.
        cuts = [0]
        if prompt.pictures:
            cuts.append(len(tokens) - len(text) - len(self._closing))
            if self._newline in text and "?" not in prompt.text.partition("\n")[0]:  # a question will not recur
                cuts.append(cuts[-1] + text.index(self._newline) + 1)
        past = self._decoder.nothing
        for start, end in pairwise(cuts):
            past = np.concatenate([past, self._part(prompt.pictures, tokens[:end], start, past)], 2)
        return _Sequence(tokens, past, self._embed(tokens[cuts[-1] :]), prompt.max_tokens)

    def _part(self, pictures: Sequence[Prepared], tokens: list[int], start: int, past: Floats) -> Floats:
        """The keys and values of the tokens from `start` on."""
        key = *(picture.key for picture in pictures), *tokens
        added = self._prefixes.get(key)
        if added is None:
            sequence = _Sequence(tokens, past, self._embed(tokens[start:]), 0)
            if not start:
                seen = progress.counted(pictures, "Encoding pictures", len(pictures))
                sequence.rest[np.equal(tokens, self._image)] = np.concatenate([self._see(picture) for picture in seen])
            self._read([sequence])
            added = np.ascontiguousarray(sequence.past[:, :, start:])
            with suppress(ValueError):  # it is larger than the whole cache
                self._prefixes[key] = added
        return added

    @cachedmethod(lambda self: self._features, lambda self, prepared: prepared.key)
    def _see(self, prepared: Prepared) -> Floats:
        name = f"{self._graphs.name}-{prepared.key}"
        return stored(name, lambda: self._vision.infer([np.asarray(prepared.picture)])[0][0])

    @cached_property
    def _vision(self) -> Any:
        return loaded(self._graphs / "vision.blob")

    def _embed(self, tokens: Sequence[int]) -> Floats:
        return np.asarray(self._embeddings[tokens], np.float32)

    def _tokenize(self, text: str) -> list[int]:
        return list(self._tokenizer.encode(text, add_special_tokens=False).ids)


def _of_like_length(batch: list[_Sequence]) -> list[list[int]]:
    """Rows grouped so that padding each group to its longest wastes little."""
    groups: list[list[int]] = []
    for row in sorted(range(len(batch)), key=lambda row: -len(batch[row].rest)):
        longest = len(batch[groups[-1][0]].rest) if groups else 0
        if groups and longest - len(batch[row].rest) <= 16 and longest * (len(groups[-1]) + 1) <= STEP_TOKENS:
            groups[-1].append(row)
        else:
            groups.append([row])
    return groups
