"""Stored timelines, for one video or a collection."""
