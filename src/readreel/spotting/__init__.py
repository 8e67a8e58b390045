"""Frames to text lines, and text lines to tracks."""

from readreel.spotting.protocol import TextSpotter

__all__ = ["TextSpotter"]
