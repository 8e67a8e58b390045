"""SmolVLM behind the model protocol."""

import json
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
from cachetools import LRUCache, cachedmethod
from PIL import Image
from tokenizers import Tokenizer

from readreel import progress
from readreel.errors import ContextOverflowError
from readreel.models.encodings import stored
from readreel.models.pictures import Prepared
from readreel.models.protocol import Picture, Prompt, Reply
from readreel.models.smolvlm.blobs import Graph, converted
from readreel.models.smolvlm.decoder import Decoder
from readreel.models.smolvlm.graphs import language_graph, vision_graph
from readreel.models.smolvlm.layers import Floats
from readreel.models.tokens import Step, greedy, option_tokens, shares

BATCH_TOKENS = 2400  # cached and new together; each holds 82 kB of keys and values
STEP_TOKENS = 512  # attention scores grow with the square of a step
LONGEST_RATED = 32  # tokens of a reply
PROMPTS_KEPT = 6  # those of one question
PREFIX_BYTES = 150_000_000
FEATURE_BYTES = 25_000_000


@dataclass
class _Sequence:
    """A prompt part of the way through the decoder."""

    tokens: list[int]
    past: Floats
    rest: Floats
    max_tokens: int
    key: object = None


class SmolVLM:
    def __init__(self, folder: Path) -> None:
        self._config = json.loads((folder / "config.json").read_bytes())
        graphs = {
            "vision": partial(vision_graph, config=self._config),
            "language": partial(language_graph, config=self._config),
        }
        self._graphs = converted(folder / "model.safetensors", graphs)
        self._embeddings = np.load(self._graphs / "embeddings.npy", mmap_mode="r")
        self._vision = Graph(self._graphs / "vision.blob")
        self._decoder = Decoder(Graph(self._graphs / "language.blob"), self._config)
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
        self._latest: LRUCache[object, tuple[Floats, Floats]] = LRUCache(PROMPTS_KEPT)  # as before their replies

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

    def openings(self, prompt: Prompt, replies: Sequence[str]) -> list[float]:
        first, _ = self._before_reply(prompt)
        rows = (self._tokenize(f" {reply}") for reply in replies)
        return [float(first[row[0]]) for row in rows]

    def likelihoods(self, prompt: Prompt, replies: Sequence[str]) -> list[float]:
        """Replies that begin alike share that part of the work."""
        (first, past), ends = self._before_reply(prompt), [*self._tokenize("."), self._stop]
        rows = [tuple(self._tokenize(f" {reply}")[:LONGEST_RATED]) for reply in replies]
        beginnings = sorted({row[:length] for row in rows for length in range(1, len(row) + 1)})
        numbers = {tokens: at for at, tokens in enumerate(beginnings)}
        parents = [numbers.get(tokens[:-1]) for tokens in beginnings]
        following = self._decoder.tree(past, self._embed([tokens[-1] for tokens in beginnings]), parents)

        def total(row: tuple[int, ...]) -> float:
            inner = sum(following[numbers[row[:at]], row[at]] for at in range(1, len(row)))
            return float(first[row[0]] + inner + np.logaddexp.reduce(following[numbers[row], ends]))

        return list(map(total, rows))

    def _before_reply(self, prompt: Prompt) -> tuple[Floats, Floats]:
        if (key := _key(prompt)) not in self._latest:
            sequence = self._sequence(prompt)
            self._latest[key] = self._read([sequence])[0], sequence.past
        return self._latest[key]

    def _continue(self, batch: list[_Sequence]) -> list[Reply]:
        def advance(tokens: list[int]) -> Step:
            following, added = self._decoder.step([self._embed([token]) for token in tokens])
            self._decoder.extend(added)
            return following.max(-1).tolist(), following.argmax(-1).tolist()

        first, limits = self._read(batch), [sequence.max_tokens for sequence in batch]
        self._latest.update({s.key: (row, s.past) for s, row in zip(batch, first, strict=True)})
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
        # Rounding depends on where a prompt is cut and on what shares the pass. So the part that is kept, the
        # pictures and the line after them, is cut by the prompt alone and read alone, whatever is in the cache.
        cut = len(tokens) - len(text) - len(self._closing) if prompt.pictures else 0
        if cut and self._newline in text and "?" not in prompt.text.partition("\n")[0]:  # a question will not recur
            cut += text.index(self._newline) + 1
        past = self._prefix(prompt.pictures, tokens[:cut]) if cut else self._decoder.nothing
        return _Sequence(tokens, past, self._embed(tokens[cut:]), prompt.max_tokens, _key(prompt))

    def _prefix(self, pictures: Sequence[Prepared], tokens: list[int]) -> Floats:
        key = *(picture.key for picture in pictures), *tokens
        past = self._prefixes.get(key)
        if past is None:
            sequence = _Sequence(tokens, self._decoder.nothing, self._embed(tokens), 0)
            seen = progress.counted(pictures, "Encoding pictures", len(pictures))
            sequence.rest[np.equal(tokens, self._image)] = np.concatenate([self._see(picture) for picture in seen])
            self._read([sequence])
            past = sequence.past
            with suppress(ValueError):  # it is larger than the whole cache
                self._prefixes[key] = past
        return past

    @cachedmethod(lambda self: self._features, lambda self, prepared: prepared.key)
    def _see(self, prepared: Prepared) -> Floats:
        name = f"{self._graphs.name}-{prepared.key}"
        return stored(name, lambda: self._vision([np.array(prepared.picture)])[0][0])

    def _embed(self, tokens: Sequence[int]) -> Floats:
        return np.asarray(self._embeddings[tokens], np.float32)

    def _tokenize(self, text: str) -> list[int]:
        return list(self._tokenizer.encode(text, add_special_tokens=False).ids)


def _key(prompt: Prompt) -> object:
    return prompt.text, *(picture.key for picture in prompt.pictures)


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
