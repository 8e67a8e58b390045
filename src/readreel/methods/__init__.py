"""Ways of answering a question about a clip with a model."""

from readreel.methods.protocol import Clip, Method

__all__ = ["Clip", "Method"]
