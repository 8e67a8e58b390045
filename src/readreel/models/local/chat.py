"""Prompts to tensors, through the model's own chat template and processor."""

import re
from collections.abc import Sequence
from typing import Any

from readreel.errors import ContextOverflowError, ModelError, first_line
from readreel.models.pictures import within
from readreel.models.protocol import Picture, Prompt

VIDEO_PIXELS = 24_000_000  # all of a video's frames together: about 15,000 tokens
_TEXT_GOES_HERE = "\x00"


class Chat:
    """`processor` is a bare tokenizer for a text-only model."""

    def __init__(self, model: Any, processor: Any) -> None:
        self._processor, self._takes_video, self._device = processor, hasattr(model, "get_video_features"), model.device
        self._context = getattr(model.config.get_text_config(), "max_position_embeddings", 2**31)
        self.tokenizer = getattr(processor, "tokenizer", processor)
        self.takes_pictures = processor is not self.tokenizer
        self.tokenizer.padding_side = "left"  # so that every row's next token is in the last column
        if self.tokenizer.pad_token is None:
            self.tokenizer.pad_token = self.tokenizer.eos_token
        reserved = [re.escape(token) for token in self.tokenizer.get_added_vocab() if token.strip()[1:]]
        self._reserved = re.compile("|".join(reserved) or "(?!)")
        self._templates: dict[tuple[str, ...], list[str]] = {}

    def is_video(self, prompt: Prompt) -> bool:
        return self._takes_video and prompt.times is not None and len(prompt.pictures) > 1

    def pictures_key(self, prompt: Prompt) -> tuple[str | float, ...]:
        """The same for prompts that are alike up to their text."""
        times = (prompt.times or ()) if self.is_video(prompt) else ()
        return *(picture.key for picture in prompt.pictures), *times

    def check_length(self, tokens: int, prompt: Prompt) -> None:
        if tokens + prompt.max_tokens > self._context:
            raise ContextOverflowError(
                f"the prompt has {tokens} tokens and the model takes {self._context}: shorten it"
            )

    def split(self, prompt: Prompt) -> tuple[str, str]:
        """The formatted prompt, cut where its pictures end and its text begins."""
        parts = ("video",) if self.is_video(prompt) else ("image",) * len(prompt.pictures)
        if parts not in self._templates:
            content: Any = [*({"type": part} for part in parts), {"type": "text", "text": _TEXT_GOES_HERE}]
            messages = [{"role": "user", "content": content if self.takes_pictures else _TEXT_GOES_HERE}]
            self._templates[parts] = self._processor.apply_chat_template(
                messages, add_generation_prompt=True, tokenize=False, enable_thinking=False
            ).split(_TEXT_GOES_HERE)
        head, tail = self._templates[parts]
        text = self._reserved.sub(lambda token: f"{token[0][0]} {token[0][1:]}", prompt.text)  # text stays text
        return head, text + tail

    def tensors(self, prompts: Sequence[Prompt], texts: Sequence[str]) -> Any:
        """`prompts` are all videos, all pictures or all bare."""
        media: dict[str, Any] = {}
        if self.is_video(prompts[0]):
            media = {
                "videos": [_frames(prompt) for prompt in prompts],
                "video_metadata": [_timing(prompt.times or ()) for prompt in prompts],
                "do_sample_frames": False,
            }
        elif prompts[0].pictures:
            media = {"images": [[prepared.picture for prepared in prompt.pictures] for prompt in prompts]}
            if hasattr(self._processor.image_processor, "do_image_splitting"):
                media["do_image_splitting"] = False  # the methods choose their own crops
        if media and self._device.type == "cuda":
            media["device"] = self._device
        try:
            inputs = self._processor(
                text=list(texts), padding=True, add_special_tokens=False, return_tensors="pt", **media
            )
        except ValueError as error:  # Qwen refuses a picture 200 times as wide as it is high, for one
            raise ModelError(f"the model cannot take this picture ({first_line(error)}): crop or pad it") from error
        for tokens, prompt in zip(inputs["attention_mask"].sum(-1).tolist(), prompts, strict=True):
            self.check_length(tokens, prompt)
        return inputs

    def tokenize(self, text: str) -> list[int]:
        return list(self.tokenizer.encode(text, add_special_tokens=False))


def _frames(prompt: Prompt) -> list[Picture]:
    size = within(prompt.pictures[0].picture, VIDEO_PIXELS / len(prompt.pictures)).size
    return [prepared.picture.resize(size) for prepared in prompt.pictures]


def _timing(times: Sequence[float]) -> dict[str, Any]:
    """Real times, told as frame numbers of a video at 1,000 frames a second."""
    span = (times[-1] - times[0]) * len(times) / (len(times) - 1)
    return {
        "fps": 1000,
        "frames_indices": [round(t * 1000) for t in times],
        "total_num_frames": round(span * 1000) or 1,
    }
