"""What is known about a model, and so how to ask it."""

import json
import re
import zlib
from functools import cache
from pathlib import Path
from typing import Literal, NamedTuple

from pydantic import BaseModel, Field

from readreel.errors import DataError, first_line
from readreel.methods.tracked.per_view.chooser import Chooser
from readreel.models import VisionLanguageModel
from readreel.safe_files import replacing
from readreel.settings import config_path

_SMALL_NAME = re.compile(r"smol-?vlm-?2.{0,20}500m", re.IGNORECASE)  # as the hub, GGUF files and Ollama spell it
_SMALL_CONFIG = "smolvlm", 960  # its type and its decoder's width, which no other size shares


SHIPPED = Path(__file__).with_name("smolvlm2-500m.json")
VERSION = 1


class Profile(NamedTuple):
    answerer: Literal["joint", "per-view"]
    chooser: Chooser  # for the per-view answerer


def profile_of(model: VisionLanguageModel) -> Profile:
    """The one that `calibrate` wrote for it, or else the shipped one. Nothing is loaded for this."""
    if (path := profile_path(name_of(model))).is_file():
        return read_profile(path)
    return shipped() if is_small(model) else shipped()._replace(answerer="joint")


def is_small(model: VisionLanguageModel) -> bool:
    """Whether it is the shipped profile's model. A folder is known by what it holds, and any other by its `name`."""
    config = _config_in(name := name_of(model))
    return config == _SMALL_CONFIG if config else bool(_SMALL_NAME.search(name))


@cache
def shipped() -> Profile:
    return read_profile(SHIPPED)


def name_of(model: VisionLanguageModel) -> str:
    return str(getattr(model, "name", type(model).__name__))


def profile_path(name: str) -> Path:
    """Beside the user's settings, since a cache may be cleared."""
    name = str(Path(name).expanduser().resolve()) if _config_in(name) else name
    readable = re.sub(r"[^\w.-]+", "-", name)[-60:].strip(".-")
    return config_path().parent / "profiles" / f"{readable}-{zlib.crc32(name.encode(errors='replace')):08x}.json"


def read_profile(path: Path) -> Profile:
    try:
        stored = _Stored.model_validate_json(path.read_bytes().removeprefix(b"\xef\xbb\xbf"))
    except (OSError, ValueError) as error:
        remedy = "delete it"
        raise DataError(f"{path} is no profile of version {VERSION} ({first_line(error)}): {remedy}") from error
    return Profile(stored.answerer, Chooser(**stored.model_dump(include={*Chooser._fields})))


def check_replaceable(path: Path) -> None:
    try:
        if path.exists():
            read_profile(path)
    except DataError as error:
        raise DataError(f"{path} is there already, and is no profile: delete it, or choose another --out") from error


def write_profile(path: Path, profile: Profile, model: str) -> None:
    stored = _Stored(version=1, model=model, answerer=profile.answerer, **profile.chooser._asdict())
    with replacing(path) as draft:
        draft.write_text(stored.model_dump_json(indent=1) + "\n", "utf-8")


class _Stored(BaseModel, allow_inf_nan=False):
    version: Literal[1]
    model: str
    answerer: Literal["joint", "per-view"]
    decline_below: float
    weights: dict[str, float]
    confidence_weights: dict[str, float]
    view_weights: dict[str, float] = Field(default_factory=lambda: shipped().chooser.view_weights)


def _config_in(folder: str) -> tuple[str, int] | None:
    try:
        config = json.loads((Path(folder).expanduser() / "config.json").read_bytes()) if folder else {}
        return config["model_type"], config["text_config"]["hidden_size"]
    except (OSError, ValueError, LookupError, TypeError, RuntimeError):  # no folder, or one that loading will explain
        return None
