"""Messages without the server's paths."""

import re
from collections.abc import Iterable
from pathlib import Path

from readreel.words import printable

_FOLDERS = r"(?:[^\s/\\:'\"]+[/\\](?=\S))*"


class PathHider:
    """A path under one of `roots` is told from there, as the library names it. Any other keeps only its last part.

    Spaces end a path, but not within a root or one of the `others`.
    """

    def __init__(self, roots: Iterable[Path], others: Iterable[Path] = ()) -> None:
        roots = [root.resolve() for root in roots]
        known = {parent for path in (*roots, *map(Path.absolute, others)) for parent in (path, *path.parents)}
        self._pattern = re.compile(
            rf"(?<![^\s(\['\"=])(?:file:)?(?:(?:{_any_of(roots)})|(?:{_any_of(known)}|[A-Z]:\\){_FOLDERS})(?=\S)"
        )

    def __call__(self, message: object) -> str:
        return printable(self._pattern.sub("", str(message)))


def _any_of(folders: Iterable[Path]) -> str:
    """Each with its closing separator, the longest first."""
    return "|".join(map(re.escape, sorted((str(folder / "x")[:-1] for folder in folders), key=len, reverse=True)))
