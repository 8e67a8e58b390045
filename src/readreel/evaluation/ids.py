"""Ids that a spreadsheet or a data frame has turned from 1 into 1.0."""

import re
from collections import defaultdict
from collections.abc import Collection, Sequence

_NEEDLESS_ZEROS = re.compile(r"(?<![^/])(\d+)\.0+(?![^/])")  # each part of `video id/question id` on its own


def whole(name: str) -> str:
    return _NEEDLESS_ZEROS.sub(r"\1", name)


def as_whole_numbers(ids: Sequence[str]) -> Sequence[str]:
    """They stay as spelled if some have real fractions, as 1.0 and 1.1 do, or if two would become one."""
    plain = list(map(whole, ids))
    return ids if len(set(plain)) < len(set(ids)) or any(re.fullmatch(r"\d+\.\d+", name) for name in plain) else plain


def respellings(keys: Collection[str], ids: Collection[str]) -> dict[str, str]:
    """For each key that is no id, the one id without a key that it can stand for."""
    groups: dict[str, tuple[list[str], list[str]]] = defaultdict(lambda: ([], []))
    for side, names in enumerate((set(keys) - set(ids), set(ids) - set(keys))):
        for name in names:
            groups[whole(name)][side].append(name)
    return {strays[0]: wanting[0] for strays, wanting in groups.values() if len(strays) == len(wanting) == 1}
