"""What is fitted, and its file."""

from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from readreel.methods.tracked.planner.features import DATA
from readreel.methods.tracked.planner.senses import Floats

SHIPPED = DATA / "weights.npz"

#: The tags of the two taggers. A token can have one of each, as "red van" is a subject and a look.
ROLES = ("none", "subject", "anchor", "option")
MANNERS = ("none", "look", "polite")

#: Steps on each side of zero that a stored weight can take. Fewer make a smaller file and a coarser model.
LEVELS = 63
_TABLES = ("words", "meaning", "roles", "manners")


class Weights(NamedTuple):
    words: Floats
    meaning: Floats
    roles: Floats
    manners: Floats
    frame: frozenset[str]  # the words that shape questions, as against those asked about
    digest: str  # of the examples that they were fitted to

    def save(self, path: Path) -> None:
        tables = [getattr(self, name) for name in _TABLES]
        steps = np.array([np.abs(table).max() / LEVELS for table in tables], np.float32)
        words, meaning, roles, manners = (np.rint(t / s).astype(np.int8) for t, s in zip(tables, steps, strict=True))
        np.savez_compressed(
            path, words=words, meaning=meaning, roles=roles, manners=manners, steps=steps, frame=sorted(self.frame),
            digest=self.digest,
        )  # fmt: skip


@cache
def shipped() -> Weights:
    with np.load(SHIPPED) as file:
        words, meaning, roles, manners = (file[name] * step for name, step in zip(_TABLES, file["steps"], strict=True))
        return Weights(words, meaning, roles, manners, frozenset(file["frame"].tolist()), str(file["digest"]))
