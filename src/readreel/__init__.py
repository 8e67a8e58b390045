"""Answers questions about the text in a video, and shows where it read the answer."""

import os
from importlib import import_module
from typing import TYPE_CHECKING, Any

# These libraries report usage unless told otherwise before they are imported.
os.environ.setdefault("OPENVINO_TELEMETRY_OPTOUT", "1")
os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
os.environ.setdefault("RAY_USAGE_STATS_ENABLED", "0")

if TYPE_CHECKING:
    from readreel.errors import ReadreelError as ReadreelError
    from readreel.evaluation.run import evaluate as evaluate
    from readreel.methods import Clip as Clip
    from readreel.methods import Method as Method
    from readreel.models import Prompt as Prompt
    from readreel.models import VisionLanguageModel as VisionLanguageModel
    from readreel.reader import Reader as Reader
    from readreel.records import Answer as Answer
    from readreel.records import Evidence as Evidence
    from readreel.settings import Settings as Settings
    from readreel.spotting import TextSpotter as TextSpotter

_HOMES = {
    "Answer": "records",
    "Clip": "methods",
    "Evidence": "records",
    "Method": "methods",
    "Prompt": "models",
    "Reader": "reader",
    "ReadreelError": "errors",
    "Settings": "settings",
    "TextSpotter": "spotting",
    "VisionLanguageModel": "models",
    "evaluate": "evaluation.run",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'readreel' has no attribute {name!r}")
    return getattr(import_module(f"readreel.{_HOMES[name]}"), name)
