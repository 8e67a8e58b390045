"""What a method may ask of a model."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Protocol, TypeAlias, runtime_checkable

from PIL.Image import Image

Picture: TypeAlias = Image
Encoded: TypeAlias = Any  # whatever a model's `encode` returns; only that model looks inside


@dataclass(frozen=True)
class Prompt:
    """Encoded pictures, then text. Pictures that have `times` are the frames of one video."""

    text: str
    pictures: Sequence[Encoded] = ()
    times: Sequence[float] | None = None
    max_tokens: int = 32


@dataclass(frozen=True)
class Reply:
    """`log_probability` is that of the whole reply, where the model gives one."""

    text: str
    log_probability: float | None = None


class VisionLanguageModel(Protocol):
    def encode(self, pictures: Sequence[Picture]) -> list[Encoded]:
        """Handles that any number of prompts can share."""

    def generate(self, prompts: Sequence[Prompt]) -> list[Reply]:
        """The greedy reply to each prompt."""

    def choose(self, prompts: Sequence[Prompt], options: Sequence[str]) -> list[list[float]]:
        """For each prompt, the probability that the reply starts with each option, in any case.

        Rows sum to 1. The empty option stands for every other reply, so with it nothing is normalised away.
        """


@runtime_checkable
class Rater(Protocol):
    """A model that can also say how likely it is to give a reply. Both give log-probabilities."""

    def openings(self, prompt: Prompt, replies: Sequence[str]) -> list[float]:
        """Of each reply's first token, which is quick."""

    def likelihoods(self, prompt: Prompt, replies: Sequence[str]) -> list[float]:
        """Of each whole reply."""
