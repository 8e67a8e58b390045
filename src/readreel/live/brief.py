"""What a watch is asked to report, and where to."""

import math
import os
from collections.abc import Sequence
from dataclasses import dataclass, field, fields
from typing import Any

from readreel.errors import UsageError

PICTURES_MB = 500.0
_LISTS = ("words", "kinds", "series", "questions")


@dataclass(frozen=True)
class Brief:
    words: Sequence[str] = ()
    kinds: Sequence[str] = ()
    series: Sequence[str] = ()
    questions: Sequence[str] = ()
    text: bool = False  # report all new text, which it does anyway if nothing else is asked for
    evidence: str | os.PathLike[str] | None = None  # a folder for each event's picture
    webhook: str | None = field(default=None, repr=False)
    pictures_mb: float = PICTURES_MB  # for the source's pictures in the index, and as much again for the evidence

    @classmethod
    def of(cls, **given: Any) -> "Brief":
        """One string may stand for a list."""
        names = [each.name for each in fields(cls)]
        if unknown := given.keys() - set(names):
            raise UsageError(f"a watch has no option {min(unknown)!r}: choose from {', '.join(names)}")
        for name in _LISTS:
            listed = given.get(name) or ()
            listed = listed if isinstance(listed, list | tuple | set) else [listed]
            if not all(isinstance(each, str) for each in listed):
                raise UsageError(f"{name} holds something other than text: give a string, or a list of them")
            given[name] = tuple(dict.fromkeys(listed))
        given["text"] = bool(given.get("text")) or not any(given[name] for name in _LISTS)
        brief = cls(**given)
        if not (isinstance(brief.pictures_mb, int | float) and 0 <= brief.pictures_mb < math.inf):
            raise UsageError(f"pictures_mb is {brief.pictures_mb!r}: give a number of megabytes, from 0 up")
        return brief
