"""Frames to a timeline."""
