"""A transformers model behind the model protocol."""

from collections.abc import Callable, Sequence
from itertools import takewhile
from pathlib import Path
from typing import Any, TypeVar

import torch
import transformers

from readreel import progress
from readreel.errors import ContextOverflowError, ModelError, ModelUnavailableError
from readreel.models.local.batch import Batch, Prefix, has_separable_cache
from readreel.models.local.chat import Chat
from readreel.models.local.hardware import is_out_of_memory, pick_device, pick_dtype
from readreel.models.memory import PICTURE_PIXELS, Prepared, Recent, within
from readreel.models.options import option_tokens, shares
from readreel.models.protocol import Picture, Prompt, Reply

Result = TypeVar("Result")


class LocalModel:
    def __init__(self, model: Any, processor: Any) -> None:
        self._model = model.eval()
        self._chat = Chat(processor, hasattr(model, "get_video_features"), model.device)
        on_gpu = model.device.type == "cuda"
        self._batch_pictures = 64 if on_gpu else 8
        self._shares_prefixes = has_separable_cache(model)
        self._prefixes: Recent[Prefix] = Recent(torch.cuda.mem_get_info()[0] // 4 if on_gpu else 10**9)
        self._context = getattr(model.config.get_text_config(), "max_position_embeddings", 2**31)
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
            following = self._read(batch).following
            masses = torch.stack([following[:, tokens].exp().sum(-1) for tokens in groups], -1)
            return [shares(options, row) for row in masses.tolist()]

        return self._in_batches(prompts, decide)

    def generate(self, prompts: Sequence[Prompt]) -> list[Reply]:
        return self._in_batches(prompts, self._continue)

    def _continue(self, prompts: Sequence[Prompt]) -> list[Reply]:
        batch = self._read(prompts)
        replies: list[list[int]] = [[] for _ in prompts]
        totals, active = [0.0] * len(prompts), set(range(len(prompts)))
        while True:
            scores, best = (values.tolist() for values in batch.following.max(-1))
            for row in list(active):
                totals[row] += scores[row]
                if best[row] not in self._stops:
                    replies[row].append(best[row])
                if best[row] in self._stops or len(replies[row]) >= prompts[row].max_tokens:
                    active.remove(row)
            if not active:
                texts = self._chat.tokenizer.batch_decode(replies, skip_special_tokens=True)
                return [Reply(text.strip(), total) for text, total in zip(texts, totals, strict=True)]
            batch.add([[token] for token in best])

    def _read(self, prompts: Sequence[Prompt]) -> Batch:
        """The batch at the end of its prompts."""
        heads, tails = zip(*map(self._chat.split, prompts), strict=True)
        if not (self._shares_prefixes and prompts[0].pictures):
            return self._fresh(prompts, [head + tail for head, tail in zip(heads, tails, strict=True)])
        keys = [self._prefix_key(prompt) for prompt in prompts]
        known = {key: prefix for key in keys if (prefix := self._prefixes.get(key))}
        if missing := {key: row for row, key in enumerate(keys) if key not in known}:
            seen = self._fresh([prompts[row] for row in missing.values()], [heads[row] for row in missing.values()])
            for key, prefix in zip(missing, seen.prefixes(), strict=True):
                known[key] = prefix
                self._prefixes.put(key, prefix, prefix.states.nbytes)
        batch = Batch.resumed(self._model, [known[key] for key in keys])
        tokens = [self._chat.tokenize(tail) for tail in tails]
        self._check_length(batch.longest + max(map(len, tokens)), prompts)
        batch.add(tokens)
        return batch

    def _prefix_key(self, prompt: Prompt) -> tuple[str | float, ...]:
        times = (prompt.times or ()) if self._chat.is_video(prompt) else ()
        return *(picture.key for picture in prompt.pictures), *times

    def _fresh(self, prompts: Sequence[Prompt], texts: Sequence[str]) -> Batch:
        inputs = self._chat.tensors(prompts, texts)
        self._check_length(inputs["input_ids"].shape[1], prompts)
        return Batch.fresh(self._model, inputs)

    def _check_length(self, tokens: int, prompts: Sequence[Prompt]) -> None:
        if tokens + max(prompt.max_tokens for prompt in prompts) > self._context:
            raise ContextOverflowError(
                f"the prompt has {tokens} tokens and the model takes {self._context}: shorten it"
            )

    def _in_batches(self, prompts: Sequence[Prompt], run: Callable[[Sequence[Prompt]], list[Result]]) -> list[Result]:
        results: list[Result] = []
        with torch.inference_mode(), progress.task("Looking", len(prompts)) as report:
            while len(results) < len(prompts):
                batch = self._next_batch(prompts[len(results) :])
                try:
                    results += run(batch)
                except (RuntimeError, MemoryError) as error:
                    if not is_out_of_memory(error):
                        raise
                    if len(batch) == 1 and self._batch_pictures == 1:
                        remedy = "lower --max-frames or choose a smaller model"
                        raise ModelError(f"one prompt does not fit in memory: {remedy}") from error
                    self._batch_pictures = max(1, len(batch) // 2)
                    self._prefixes.clear()
                report(len(results))
        return results

    def _next_batch(self, prompts: Sequence[Prompt]) -> list[Prompt]:
        """The first few prompts, of one kind since a processor cannot mix them."""

        def kind(prompt: Prompt) -> tuple[bool, bool]:
            return self._chat.is_video(prompt), bool(prompt.pictures)

        rows = max(1, self._batch_pictures // max(1, *(len(p.pictures) for p in prompts[: self._batch_pictures])))
        return list(takewhile(lambda prompt: kind(prompt) == kind(prompts[0]), prompts[:rows]))
