"""The parts of the install that are optional, and the line that adds a missing one."""

import os
import re
import shlex
import sys
from importlib.util import find_spec
from typing import Literal

from readreel.errors import ReadreelError, UsageError

Extra = Literal["torch", "train", "plots", "ray"]


def require(extra: Extra, purpose: str, failure: type[ReadreelError] = UsageError) -> None:
    """Call it before the long work. `purpose` is what the user asked for, such as "--plot"."""
    if missing(extra):
        raise failure(f"{purpose} needs readreel's `{extra}` extra: run {install_line(extra)}")


def missing(extra: Extra) -> list[str]:
    """Its requirements that are not installed. It imports none of them, since torch takes seconds."""
    from importlib.metadata import distributions, requires

    listed = (re.fullmatch(rf"(([\w.-]+).*); extra == .{extra}.", line) for line in requires("readreel") or ())
    return [found[1] for found in listed if found and not any(distributions(name=found[2]))]


def install_line(extra: Extra) -> str:
    """It names the packages, and not readreel: that is not on PyPI, and the clone or wheel it came from may be gone."""
    python = sys.executable if os.name == "nt" else shlex.quote(sys.executable)
    # uv makes environments without pip.
    installer = f"{python} -m pip install" if find_spec("pip") else f"uv pip install --python {python}"
    return " ".join([installer, *(f'"{requirement}"' for requirement in missing(extra))])
