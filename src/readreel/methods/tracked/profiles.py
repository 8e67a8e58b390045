"""What is known about a model, and so how to ask it."""

import json
import re
from pathlib import Path
from typing import NamedTuple

from readreel.models import VisionLanguageModel

_SMALL_NAME = re.compile(r"smol-?vlm-?2.{0,20}500m", re.IGNORECASE)  # as the hub, GGUF files and Ollama spell it
_SMALL_CONFIG = "smolvlm", 960  # its type and its decoder's width, which no other size shares


class Profile(NamedTuple):
    answerer: str


SMALL, STRONG = Profile("per-view"), Profile("joint")


def profile_of(model: VisionLanguageModel) -> Profile:
    """A folder is known by what it holds, and any other model by its `name`. Nothing is loaded for this."""
    name = str(getattr(model, "name", ""))
    config = _config_in(name)
    is_small = config == _SMALL_CONFIG if config else _SMALL_NAME.search(name)
    return SMALL if is_small else STRONG


def _config_in(folder: str) -> tuple[str, int] | None:
    try:
        config = json.loads((Path(folder).expanduser() / "config.json").read_bytes()) if folder else {}
        return config["model_type"], config["text_config"]["hidden_size"]
    except (OSError, ValueError, LookupError, TypeError, RuntimeError):  # no folder, or one that loading will explain
        return None
