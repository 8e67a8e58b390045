"""Answers questions about the text in a video, and shows where it read the answer."""

import os

import lazy_loader

# These libraries report usage unless told otherwise before they are imported.
os.environ.setdefault("OPENVINO_TELEMETRY_OPTOUT", "1")
os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
os.environ.setdefault("RAY_USAGE_STATS_ENABLED", "0")

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
