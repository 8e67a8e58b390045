"""What the one training path asks of a model, and the parts that the three share."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from random import choice
from typing import Any, ClassVar, NamedTuple, Self

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence
from transformers import BertConfig
from transformers.models.bert.modeling_bert import BertEncoder

from readreel.evaluation.questions import Question
from readreel.geometry import Box
from readreel.index.clip import Clip
from readreel.trained.features import Extractor
from readreel.trained.pretrained import Config
from readreel.trained.recipes import Recipe
from readreel.views.samples import spread

QUESTION_PIECES = 64


@dataclass(frozen=True)
class Sample:
    """A question with its frames' features. With no `answers`, the lesson is to stay silent."""

    question: str
    frames: tuple[Path, ...]
    answers: tuple[str, ...] = ()

    def any_answer(self) -> str:
        return choice(self.answers or ("",))


class Guess(NamedTuple):
    """`frame` is the index of the one frame that gave it, and `box` holds the words copied, in shares of the frame."""

    text: str
    confidence: float
    declined: bool
    frame: int | None = None
    box: Box | None = None
    copied: str = ""


class Baseline(nn.Module, ABC):
    """`spec` is plain data from which the same network can be built again."""

    frames: ClassVar[int]  # how many it answers from

    def __init__(self, spec: Config, tokenizer: Any) -> None:
        super().__init__()
        self.spec, self.tokenizer = spec, tokenizer
        tokenizer.no_padding()
        tokenizer.enable_truncation(QUESTION_PIECES)
        tokenizer.encode_special_tokens = True  # so that "[SEP]" in a question is only text
        self.cls, self.sep = tokenizer.token_to_id("[CLS]"), tokenizer.token_to_id("[SEP]")

    @classmethod
    @abstractmethod
    def start(cls, recipe: Recipe) -> Self:
        """From the recipe's pretrained parts."""

    @abstractmethod
    def extractor(self, device: torch.device) -> Extractor: ...

    @abstractmethod
    def forward(self, samples: Sequence[Sample]) -> Tensor:
        """The loss. Chance comes only from the global generators, which a resumed run restores."""

    @abstractmethod
    def answer(self, sample: Sample) -> Guess: ...

    @abstractmethod
    def prepare(self, recipe: Recipe, samples: Sequence[Sample]) -> None:
        """Called before training, on a new model or one from an earlier checkpoint."""

    def training_times(self, clip: Clip, question: Question) -> list[float]:
        return spread(clip, self.frames)

    def parameter_groups(self, rate: float) -> list[dict[str, Any]]:
        return [{"params": list(self.parameters()), "lr": rate}]

    @property
    def device(self) -> torch.device:
        return next(self.parameters()).device

    def padded(self, rows: Sequence[Any]) -> tuple[Tensor, Tensor]:
        """Rows of different lengths as one tensor, and which places in it are real."""
        values = pad_sequence([torch.as_tensor(row) for row in rows], batch_first=True)
        real = torch.arange(values.shape[1]) < torch.tensor([len(row) for row in rows])[:, None]
        return values.to(self.device), real.to(self.device)

    def pieces(self, text: str) -> list[int]:
        """Between [CLS] and [SEP]."""
        return list(self.tokenizer.encode(text).ids)


def bert_config(config: Config, layers: int, **changes: Any) -> Any:
    return BertConfig(**config | {"num_hidden_layers": layers, "attn_implementation": "sdpa"} | changes)


def bert_layers(config: Config, layers: int, crossing: bool = False) -> Any:
    """They attend as their mask says. Always give crossing layers one, as without it they are causal."""
    return BertEncoder(bert_config(config, layers, is_decoder=crossing, add_cross_attention=crossing))


def attending(real: Tensor, causal: int = 0) -> Tensor:
    """A mask by which every place sees the real ones, but none sees a later one among the last `causal`."""
    places = torch.arange(real.shape[1], device=real.device)
    allowed = (places < len(places) - causal) | (places <= places[:, None])
    return real[:, None, None] & allowed


class Decoded(NamedTuple):
    tokens: list[int]
    confidence: float
    declined: bool


def best_answers(following: Callable[[Tensor], Tensor], begun: Tensor, end: int, longest: int) -> list[Decoded]:
    """`following` gives the log-probability of each next token. Each row of `begun` is a start token."""
    tokens, steps = begun, list[Tensor]()
    while len(steps) < longest and not (tokens[:, 1:] == end).any(1).all():
        steps.append(following(tokens))
        scores = steps[-1] if steps[1:] else steps[0].index_fill(1, begun.new_tensor([end]), -math.inf)
        tokens = torch.cat([tokens, scores.argmax(1, keepdim=True)], 1)
    return [decoded(row[1:].tolist(), scores, end) for row, scores in zip(tokens, torch.stack(steps, 1), strict=True)]


def decoded(tokens: list[int], scores: Tensor, end: int) -> Decoded:
    """A model that most likely ends at once has declined. What it said when it could not is its best guess."""
    length = tokens.index(end) if end in tokens else len(tokens)
    certainty = sum(scores[step, token].item() for step, token in enumerate(tokens[: length + 1]))
    return Decoded(tokens[:length], math.exp(certainty), scores[0, end].exp().item() > 0.5)
