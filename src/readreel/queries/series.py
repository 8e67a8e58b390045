"""A value over time."""

from typing import Any, NamedTuple

from readreel.geometry import Box
from readreel.index.clip import Clip


class Series(NamedTuple):
    name: str
    values: list[Any]
    warnings: list[str]


def follow_value(clip: Clip, what: str, region: Box | None = None) -> Series:
    raise NotImplementedError
