"""RoadTextVQA's trained baselines: M4C, SINGULARITY and GIT. Nothing but the command line imports this."""

from readreel import extras

extras.require("train", "training, or a trained checkpoint,")

from readreel.trained.method import Trained  # noqa: E402
from readreel.trained.pipeline import train  # noqa: E402
from readreel.trained.recipes import Recipe  # noqa: E402

__all__ = ["Recipe", "Trained", "train"]
