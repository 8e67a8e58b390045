"""What a method is."""

from typing import Protocol

from readreel.answer import Answer
from readreel.index.clip import Clip
from readreel.models import VisionLanguageModel


class Method(Protocol):
    def answer(self, clip: Clip, question: str, model: VisionLanguageModel) -> Answer: ...
