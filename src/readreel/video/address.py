"""What a live source is called, and the name for it that holds no secret."""

import os
import re
import stat
import zlib
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal
from urllib.parse import urlsplit

from readreel.errors import UsageError
from readreel.words import printable

SCHEMES = ("rtsp", "rtsps", "http", "https", "rtmp", "rtmps")
STANDARD_INPUT = "-"

_URL = re.compile(r"(?is)([a-z][a-z0-9+]+)://?(.*)")  # as a `Path`, a URL loses one of its slashes
_CAMERA = re.compile(r"camera(:.+)?|\d\d?")
# Any value may be a token, so only those that choose among a server's streams are shown.
_PLAIN_KEYS = "action camera ch chan channel fps profile resolution src stream subtype"
_NUMBERED_KEYS = "cam camera_id cameraid camid id mid monitor"  # a longer value of these may be a key
_IN_QUERY = re.compile(r"([^&;=]*=)?([^&;]*)")
_CHOICE = r"(?:_(?:channel|stream)=\d{1,3})+(?:\.sdp)?"  # some recorders join these to the password
_IN_PATH = re.compile(rf"(?i)((?:pass\w*|pwd|token|key|auth|secret|sig\w*)=)[^&;/]*?(?=(?:{_CHOICE})?(?:[&;/]|$))")
# Streaming services and some cameras take a key in the path. It changes between cases and digits, as no name does.
_LONG_NAME = re.compile(r"[\w-]{16,}")
_CHANGE = re.compile(r"[a-z](?=[A-Z\d])|[A-Z](?=[a-z\d])|\d(?=[A-Za-z])")
_GROUPS = re.compile(r"(?:\w{4,}-){4}\w{4,}")
KEY_CHANGES = 5
_AT_IN_VALUE = re.compile(r"=[^&;@]*@[^&;/:]*(?=[&;]|$)")  # as in an e-mail address
_SCHEMELESS = re.compile(r":.*@|\?.*=|^[\w-]+[.:][\w.:-]+/.*\?")
_RUN = re.compile(r"[\d:.T-]+")


@dataclass(frozen=True)
class Address:
    """`target` is for opening it, and `name` for everything else."""

    kind: Literal["network", "camera", "pipe", "folder", "file"]
    name: str
    target: str = field(repr=False)

    @classmethod
    def of(cls, source: str | os.PathLike[str]) -> "Address":
        text = os.fspath(source)
        if text == STANDARD_INPUT:
            return cls("pipe", text, "pipe:0")
        with suppress(OSError, ValueError):
            mode, path = Path(text).stat().st_mode, Path(text).absolute()
            if stat.S_ISFIFO(mode):
                return cls("pipe", text, f"file:{path}")
            return cls("camera" if stat.S_ISCHR(mode) else "folder" if stat.S_ISDIR(mode) else "file", text, text)
        if url := _URL.fullmatch(text):
            whole = f"{url[1].lower()}://{url[2]}"
            return cls("network", _without_secrets(whole), whole)
        if _CAMERA.fullmatch(text):
            return cls("camera", text, text.removeprefix("camera").removeprefix(":") or "0")
        is_run = "#" in text and os.path.isdir(text.partition("#")[0])  # noqa: PTH112 (takes any name)
        if not is_run and (_SCHEMELESS.search(text) or _IN_PATH.search(text)):
            raise UsageError("there is no such file, and an address starts with its scheme, such as rtsp://")
        return cls("file", text, text)


def _without_secrets(url: str) -> str:
    """No error quotes the address: if it cannot be parsed, there is no telling which part is the password."""
    remedy = "write it as rtsp://user:password@host:554/path, with %2F, %3F, %23 and %40 for / ? # and @ elsewhere"
    try:
        parts = urlsplit(url)
        rest = parts.path + (_AT_IN_VALUE.sub("", parts.query) if parts.path else parts.query) + parts.fragment
        spills = ":" in parts.netloc and "@" in rest
        if spills or not parts.hostname or parts.port == 0 or printable(url) != url:
            raise ValueError
    except ValueError:
        raise UsageError(f"the address cannot be understood: {remedy}") from None
    path, query = _LONG_NAME.sub(_tag, _IN_PATH.sub(r"\1***", parts.path)), _IN_QUERY.sub(_shown, parts.query)
    run = f"#{parts.fragment}" if _RUN.fullmatch(parts.fragment) else ""
    return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{path}{'?' * bool(query)}{query}{run}"


def _tag(key: re.Match[str]) -> str:
    """In place of a key, enough to keep two cameras' recordings apart, and too little to give it away."""
    is_key = len(_CHANGE.findall(key[0])) >= KEY_CHANGES or _GROUPS.fullmatch(key[0])
    return f"***{zlib.crc32(key[0].encode(errors='replace')) % 16**6:06x}" if is_key else key[0]


def _shown(pair: re.Match[str]) -> str:
    key = pair[1] or ""
    is_plain = key[:-1].lower() in _PLAIN_KEYS.split() and re.fullmatch(r"[\w.-]*", pair[2])
    is_number = key[:-1].lower() in _NUMBERED_KEYS.split() and re.fullmatch(r"\d{1,3}", pair[2])
    return pair[0] if is_plain or is_number or not pair[2] else f"{key}***"
