"""What readreel asks of a text spotter."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from readreel.frame import Pixels
from readreel.geometry import Box

Quad = NDArray[np.float32]  # four (x, y) corners, clockwise from the text's top left


@dataclass(frozen=True)
class Recognition:
    """A line's text, with a confidence from 0 to 1 for each character.

    It is `foreign` if the line is in a script that the recogniser cannot spell, so that the text only looks like it.
    """

    text: str
    confidences: tuple[float, ...]
    foreign: bool = False

    @cached_property
    def confidence(self) -> float:
        visible = [value for letter, value in zip(self.text, self.confidences, strict=True) if letter != " "]
        return sum(visible) / len(visible) if visible else 0.0


class TextSpotter(Protocol):
    def detect(self, pixels: Pixels, scale: float) -> list[Quad]:
        """The text lines of an RGB picture, in its own pixels, found with the picture resized by `scale`."""

    def read(self, pixels: Pixels, lines: Sequence[Quad]) -> list[Recognition]:
        """What each line says."""


def upright_box(quad: Quad) -> Box:
    return Box(*quad.min(0).tolist(), *quad.max(0).tolist())
