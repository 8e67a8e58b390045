"""The default method: answers from a few views of the tracked text."""

from readreel.methods.tracked.algorithm import Tracked

__all__ = ["Tracked"]
