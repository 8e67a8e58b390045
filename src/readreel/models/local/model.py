"""A transformers model behind the model protocol."""

import math
from bisect import bisect
from collections.abc import Callable, Sequence
from itertools import accumulate, takewhile
from pathlib import Path
from typing import Any, TypeVar

import torch
import transformers

from readreel import progress
from readreel.errors import ModelError, ModelUnavailableError
from readreel.models.local.chat import Chat
from readreel.models.local.hardware import is_out_of_memory, pick_device, pick_dtype
from readreel.models.local.packed import Packed, can_pack
from readreel.models.local.padded import Padded
from readreel.models.pictures import PICTURE_PIXELS, Prepared, within
from readreel.models.protocol import Picture, Prompt, Reply
from readreel.models.tokens import Step, greedy, option_tokens, shares

Result = TypeVar("Result")

CHARACTER_PIXELS = 200  # a token is about four characters, or 28 × 28 pixels


class LocalModel:
    """Takes `model` over, and may replace its layers. With `general` it never takes the faster, packed path."""

    def __init__(self, model: Any, processor: Any, general: bool = False) -> None:
        self._chat = Chat(model.eval(), processor)
        on_gpu = model.device.type == "cuda"
        self._rows = 64 if on_gpu else 8
        self._batch_pixels = self._rows * PICTURE_PIXELS
        path = Packed if can_pack(model) and not general else Padded
        self._path = path(model, self._chat, torch.cuda.mem_get_info()[0] // 4 if on_gpu else 10**9)
        stops = model.generation_config.eos_token_id
        self._stops = {self._chat.tokenizer.eos_token_id, *(stops if isinstance(stops, list) else [stops])}

    @classmethod
    def load(cls, folder: Path, device: str, precision: str, trust_remote_code: bool) -> "LocalModel":
        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        place = pick_device(device)
        text_only = not any(folder.glob("*processor_config.json"))
        kind = transformers.AutoModelForCausalLM if text_only else transformers.AutoModelForImageTextToText
        reader = transformers.AutoTokenizer if text_only else transformers.AutoProcessor
        try:
            with progress.task("Loading the model"):
                dtype = pick_dtype(precision, place)
                model = kind.from_pretrained(folder, dtype=dtype, device_map=place, trust_remote_code=trust_remote_code)
        except RuntimeError as error:
            if is_out_of_memory(error):
                raise MemoryError from error
            raise
        except ValueError as error:
            if "trust_remote_code" in str(error):
                raise ModelUnavailableError(
                    "this model runs code of its own: allow it with --trust-remote-code"
                ) from error
            raise
        return cls(model, reader.from_pretrained(folder, trust_remote_code=trust_remote_code))

    def encode(self, pictures: Sequence[Picture]) -> list[Prepared]:
        if not self._chat.takes_pictures:
            raise ModelUnavailableError("this model reads only text: choose a vision-language model")
        return [Prepared.of(within(picture.convert("RGB"), PICTURE_PIXELS)) for picture in pictures]

    def choose(self, prompts: Sequence[Prompt], options: Sequence[str]) -> list[list[float]]:
        groups = option_tokens(options, self._chat.tokenize)

        def decide(batch: Sequence[Prompt]) -> list[list[float]]:
            following = self._path.read(batch).following
            masses = torch.stack([following[:, tokens].exp().sum(-1) for tokens in groups], -1)
            return [shares(options, _numbers(row)) for row in masses.tolist()]

        return self._in_batches(prompts, decide)

    def generate(self, prompts: Sequence[Prompt]) -> list[Reply]:
        return self._in_batches(prompts, self._continue)

    def _continue(self, prompts: Sequence[Prompt]) -> list[Reply]:
        def advance(tokens: list[int]) -> Step:
            if tokens:
                batch.add([[token] for token in tokens])
            scores, best = batch.following.max(-1)
            return scores.tolist(), best.tolist()

        batch = self._path.read(prompts)
        replies, totals = greedy(advance([]), advance, [prompt.max_tokens for prompt in prompts], self._stops)
        texts = self._chat.tokenizer.batch_decode(replies, skip_special_tokens=True)
        return [Reply(text.strip(), total) for text, total in zip(texts, _numbers(totals), strict=True)]

    def _in_batches(self, prompts: Sequence[Prompt], run: Callable[[Sequence[Prompt]], list[Result]]) -> list[Result]:
        results: list[Result] = []
        failed_alone = None
        with torch.inference_mode(), progress.task("Looking", len(prompts)) as report:
            while len(results) < len(prompts):
                batch = self._next_batch(prompts[len(results) :])
                try:
                    results += run(batch)
                except (RuntimeError, MemoryError) as error:
                    if not is_out_of_memory(error):
                        raise
                    self._path.forget()
                    if len(batch) > 1:
                        self._batch_pixels = sum(map(_pixels, batch)) * 2 // 3
                    elif failed_alone != len(results):
                        failed_alone = len(results)  # it may fit now that the cache is empty
                    else:
                        remedy = "lower --max-frames or choose a smaller model"
                        raise ModelError(f"one prompt does not fit in memory: {remedy}") from error
                report(len(results))
        return results

    def _next_batch(self, prompts: Sequence[Prompt]) -> list[Prompt]:
        """The first few prompts, of one kind since a processor cannot mix them."""

        def kind(prompt: Prompt) -> tuple[bool, bool]:
            return self._chat.is_video(prompt), bool(prompt.pictures)

        alike = list(takewhile(lambda prompt: kind(prompt) == kind(prompts[0]), prompts[: self._rows]))
        return alike[: max(1, bisect(list(accumulate(map(_pixels, alike))), self._batch_pixels))]


def _pixels(prompt: Prompt) -> int:
    """A measure of the memory that a prompt takes."""
    pictures = sum(prepared.picture.width * prepared.picture.height for prepared in prompt.pictures)
    return int(pictures) + CHARACTER_PIXELS * (len(prompt.text) + 1)


def _numbers(scores: list[float]) -> list[float]:
    """An overflow would otherwise come out as an answer, "!!!!" with Qwen."""
    if any(map(math.isnan, scores)):
        raise ModelError("the model's numbers overflowed: set --precision to bfloat16 or float32")
    return scores
