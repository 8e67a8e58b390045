"""Pictures and a prompt to text and probabilities."""

from readreel.models.protocol import Encoded, Picture, Prompt, Reply, VisionLanguageModel

__all__ = ["Encoded", "Picture", "Prompt", "Reply", "VisionLanguageModel"]
