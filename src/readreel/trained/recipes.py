"""What to train, from where, and on what schedule."""

import math
from dataclasses import dataclass, replace
from typing import Any

from readreel.errors import UsageError

BERT = "google-bert/bert-base-uncased"
TINY_BERT = "google/bert_uncased_L-2_H-128_A-2"
VIT = "google/vit-base-patch16-224"
DETR = "facebook/detr-resnet-50"


@dataclass(frozen=True)
class Recipe:
    """`start` and `vision` are hub ids or folders. `steps`, if any, take the place of `epochs`."""

    kind: str
    start: str
    vision: str = ""
    small: bool = False
    epochs: int = 20
    steps: int = 0
    batch_size: int = 16
    learning_rate: float = 1e-5
    warmup: float = 0.0  # as a share of the run
    drops: tuple[float, ...] = ()  # the shares of the run at which the rate falls tenfold; none means a cosine
    weight_decay: float = 0.0
    largest_gradient: float = 1.0
    checks: int = 20  # how many times the run is validated and saved
    train_frames: int = 1
    pretrain: bool = False
    seed: int = 0

    @classmethod
    def of(cls, kind: str, small: bool = False, **changes: Any) -> "Recipe":
        """The paper's recipe, or a small one for a CPU. A change that is None is left out."""
        if kind not in _PAPER:
            raise UsageError(f"there is no baseline {kind!r}: choose {', '.join(_PAPER)}")
        given = {name: value for name, value in changes.items() if value is not None}
        if "epochs" in given and given.setdefault("steps", 0):
            raise UsageError("--epochs and --steps are both given: choose one")
        return replace((_SMALL if small else _PAPER)[kind], **given)

    def __post_init__(self) -> None:
        if self.kind != "singularity" and (self.pretrain or self.train_frames != 1):
            raise UsageError("--pretrain and --train-frames are for singularity alone: leave them out")
        if self.kind == "git" and self.vision:
            raise UsageError("git's image encoder comes with --start: leave --vision out")
        if not 0 < self.learning_rate < 1:
            raise UsageError(f"the learning rate is {self.learning_rate}: give one between 0 and 1, such as 1e-5")

    def length(self, questions: int) -> int:
        """In steps."""
        return self.steps or self.epochs * math.ceil(questions / self.batch_size)

    def rate(self, done: float) -> float:
        """The share of `learning_rate` in force once that share of the run is done."""
        if done < self.warmup:
            return 0.2 + 0.8 * done / self.warmup if self.drops else done / self.warmup
        if self.drops:
            return 0.1 ** sum(done >= drop for drop in self.drops)
        return 0.55 + 0.45 * math.cos(math.pi * (done - self.warmup) / (1 - self.warmup))


_PAPER = {
    # The paper defers to M4C's own configuration for TextVQA.
    "m4c": Recipe(
        "m4c",
        BERT,
        DETR,
        steps=24_000,
        batch_size=128,
        learning_rate=1e-4,
        warmup=1 / 24,
        drops=(14 / 24, 19 / 24),
        largest_gradient=0.25,
    ),
    "singularity": Recipe("singularity", BERT, VIT, warmup=0.5 / 20, weight_decay=0.02),
    "git": Recipe("git", "microsoft/git-base", batch_size=2),
}
_SMALL = {
    kind: Recipe(kind, TINY_BERT, vision, small=True, learning_rate=1e-3, warmup=0.05, checks=4)
    for kind, vision in (("m4c", DETR), ("singularity", ""), ("git", ""))
}
