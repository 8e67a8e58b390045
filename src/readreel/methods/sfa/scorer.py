"""How relevant a window is to a question (equation 1 of the paper)."""

from collections.abc import Sequence
from dataclasses import dataclass

from readreel.models import Encoded, Picture, Prompt, VisionLanguageModel

# The paper's form is lettered and not normalised. Small models cannot follow it, and then no window passes τ.
_FORMS = {
    "yes-no": (
        "Question: {question}\nDoes this {thing} show what the question asks about? Answer yes or no.",
        "yes",
        "no",
    ),
    "lettered": (
        "Question: {question}\nAre the objects and text in this {thing} relevant to the question?\n"
        "A. yes\nB. no\nAnswer with the option's letter.",
        "A",
        "",
    ),
}


@dataclass(frozen=True)
class Scorer:
    model: VisionLanguageModel
    form: str = "yes-no"
    text_only: bool = False

    def encode(self, window: Picture) -> tuple[Encoded, ...]:
        return () if self.text_only else tuple(self.model.encode([window]))

    def scores(self, windows: Sequence[tuple[Sequence[Encoded], str]], question: str) -> list[float]:
        """For each window, given as its encoding and its words."""
        template, *options = _FORMS[self.form]
        text = template.format(question=question, thing="text" if self.text_only else "image")
        prompts = [Prompt(f"Text: {words}\n{text}" if self.text_only else text, seen) for seen, words in windows]
        return [row[0] for row in self.model.choose(prompts, options)]
