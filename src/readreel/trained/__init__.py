"""RoadTextVQA's trained baselines: M4C, SINGULARITY and GIT. Nothing but the command line imports this."""

from readreel.trained.method import Trained
from readreel.trained.recipes import Recipe
from readreel.trained.training import train

__all__ = ["Recipe", "Trained", "train"]
