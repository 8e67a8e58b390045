"""RoadTextVQA's trained baselines: M4C, SINGULARITY and GIT. Nothing but the command line imports this."""

from readreel.trained.method import Trained
from readreel.trained.pipeline import train
from readreel.trained.recipes import Recipe

__all__ = ["Recipe", "Trained", "train"]
