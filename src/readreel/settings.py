"""Every setting, declared once. The command's options, the environment and the config file all come from here."""

import math
import os
import re
import reprlib
import tomllib
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any, TypeVar
from urllib.parse import urlsplit

import platformdirs

from readreel.errors import UsageError

Value = TypeVar("Value")

BUILT_IN_METHODS = ("tracked", "sfa", "plain")


def _setting(
    default: Value, group: str, help: str, within: tuple[float, float] | None = None, one_of: tuple[str, ...] = ()
) -> Value:
    return field(default=default, metadata={"group": group, "help": help, "within": within, "one_of": one_of})


@dataclass(frozen=True)
class Settings:
    method: str = _setting("tracked", "Method", "tracked, sfa, plain, a checkpoint folder or package.module:Class.")
    answerer: str = _setting(
        "auto", "Method", "How tracked asks: at once, or a view at a time.", None, ("auto", "joint", "per-view")
    )
    fps: float = _setting(1.0, "Method", "Frames a second that plain and sfa look at.", (0.001, 120))
    max_frames: int = _setting(64, "Method", "A longer video is sampled more thinly, with a warning.", (1, 4096))

    alpha: float = _setting(0.6, "SFA", "A window's side, as a share of the frame's.", (0.5, 1))
    tau: float = _setting(0.7, "SFA", "The relevance that a window must pass.", (0, 1))
    windows: str = _setting("adaptive", "SFA", "Whether windows grow to hold lines whole.", None, ("adaptive", "fixed"))
    relevance: str = _setting("yes-no", "SFA", "The form of the scoring prompt.", None, ("yes-no", "lettered"))
    scorer: str = _setting("", "SFA", "Another model to score the windows.")
    text_scorer: str = _setting("", "SFA", "A text-only model to score the windows by their words.")

    model: str = _setting("", "Model", "A hub id, a folder, or a model on the server. Default: by hardware.")
    device: str = _setting("auto", "Model", "Where a local model runs.", None, ("auto", "cpu", "cuda", "mps"))
    precision: str = _setting(
        "auto", "Model", "Any but auto runs through transformers.", None, ("auto", "float32", "bfloat16", "float16")
    )
    trust_remote_code: bool = _setting(False, "Model", "Run Python code that comes with the model.")

    base_url: str = _setting("", "Server", "An OpenAI-compatible server, such as http://localhost:8000/v1.")
    api_key_env: str = _setting("READREEL_API_KEY", "Server", "The environment variable that holds the server's key.")
    concurrency: int = _setting(4, "Server", "Requests at a time.", (1, 256))
    timeout: float = _setting(120.0, "Server", "Seconds to wait for each attempt.", (0.1, 3600))
    max_pictures: int = _setting(32, "Server", "Pictures in one request.", (1, 4096))

    ocr: str = _setting("", "OCR", "Use another system's OCR from this file or folder, and do not scan.")
    fast: bool = _setting(False, "Scan", "Look once a second at a smaller size, and miss brief or small text.")
    index: str = _setting("", "Scan", "Keep scans in this folder for good, and not in the cache.")
    recogniser: str = _setting("", "Scan", "Another script, such as cyrillic, or a PP-OCR .onnx file.")

    def __post_init__(self) -> None:
        for setting in fields(self):
            value: Any = getattr(self, setting.name)
            kind: Any = type(setting.default)
            low, high = setting.metadata["within"] or (-math.inf, math.inf)
            choices = setting.metadata["one_of"]
            if not isinstance(value, (int, float) if kind is float else kind):
                raise UsageError(f"{setting.name} is {reprlib.repr(value)}: give {_KINDS[kind]}")
            if setting.metadata["within"] and not low <= value <= high:
                raise UsageError(f"{setting.name} is {value}: give a value from {low} to {high}")
            if choices and value not in choices:
                raise UsageError(f"{setting.name} is {value!r}: choose one of {', '.join(choices)}")
        if self.scorer and self.text_scorer:
            raise UsageError("scorer and text_scorer are both set: choose one")
        if self.base_url and not _SERVER.fullmatch(self.base_url):
            raise UsageError(
                "base_url must look like http://host:8000/v1, with no password or query: keys go in a variable"
            )
        if self.api_key_env and not self.api_key_env.isidentifier():
            raise UsageError("api_key_env must be the name of an environment variable, and not the key itself")

    def deciding(self) -> dict[str, Any]:
        """Those that can change an answer."""
        return {name: value for name, value in vars(self).items() if name not in _INCIDENTAL}

    def group(self, *groups: str) -> dict[str, Any]:
        return {each.name: getattr(self, each.name) for each in fields(self) if each.metadata["group"] in groups}

    @property
    def is_openai(self) -> bool:
        return urlsplit(self.base_url)[:2] == ("https", "api.openai.com")

    def key_variables(self) -> dict[str, str]:
        """The variables here that hold a key for this server, the one to use first."""
        names = [self.api_key_env, *["OPENAI_API_KEY"] * self.is_openai] if self.base_url else []
        return {name: key for name in names if (key := os.environ.get(name))}

    def changed(self, **options: Any) -> "Settings":
        """`options` over these, as in `load`."""
        return Settings(**_overlaid(vars(self), options, "the options"))

    @classmethod
    def load(cls, **options: Any) -> "Settings":
        """`options` over READREEL_* variables over the config file. An option that is None is left out."""
        merged: dict[str, Any] = {}
        for source, layer in ((config_path(), _from_file()), ("", _from_environment()), ("the options", options)):
            merged = _overlaid(merged, layer, source)
        return cls(**merged)


def _overlaid(below: dict[str, Any], layer: dict[str, Any], source: object) -> dict[str, Any]:
    layer = {name: os.fspath(v) if isinstance(v, Path) else v for name, v in layer.items() if v is not None}
    if unknown := layer.keys() - {setting.name for setting in fields(Settings)}:
        raise UsageError(f"there is no setting {min(unknown)!r} (in {source}): see `readreel ask --help`")
    if below.get("base_url") and layer.get("base_url", below["base_url"]) != below["base_url"]:
        below = below | {"api_key_env": "", "model": ""}  # these belong to the server that is being replaced
    return below | layer


_SERVER = re.compile(r"https?://[^\s/@?#]+(/[^\s?#]*)?")
_INCIDENTAL = {"api_key_env", "concurrency", "timeout", "index"}
_KINDS = {float: "a number", int: "a whole number", bool: "true or false", str: "text"}
_TRUTHS = {"true": True, "1": True, "yes": True, "false": False, "0": False, "no": False}


def config_path() -> Path:
    return Path(os.environ.get("READREEL_CONFIG") or platformdirs.user_config_path("readreel") / "config.toml")


def _from_file() -> dict[str, Any]:
    path = config_path()
    try:
        table = tomllib.loads(path.read_text("utf-8-sig")) if path.exists() else {}
    except (OSError, ValueError, RecursionError) as error:
        raise UsageError(f"cannot read the settings in {path} ({error}): correct or remove the file") from error
    return {name.replace("-", "_"): value for name, value in table.items()}


def _from_environment() -> dict[str, Any]:
    found = {}
    for setting in fields(Settings):
        variable = f"READREEL_{setting.name.upper()}"
        kind: Any = type(setting.default)
        if text := os.environ.get(variable):
            try:
                found[setting.name] = _TRUTHS[text.lower()] if kind is bool else kind(text)
            except (KeyError, ValueError):
                raise UsageError(f"{variable} is {text!r}: give {_KINDS[kind]}") from None
    return found
