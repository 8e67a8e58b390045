"""Which clip goes to train, val or test. A clip keeps its split whatever is added, taken back or deleted."""

import sqlite3
from collections.abc import Iterator, Sequence
from itertools import count, islice
from random import Random

from readreel.annotation.clip_files import ClipFiles
from readreel.annotation.questions import Kept

SPLITS = ("train", "val", "test")
_TEN_VIDEOS = ("train",) * 8 + ("val", "test")  # the paper's shares


def give_places(database: sqlite3.Connection, kept: Sequence[Kept]) -> dict[int, int]:
    """A clip gets the next place in the deal with its first kept question, for good. Returns every clip's."""
    places = dict(database.execute("SELECT clip, place FROM places"))
    new = (clip for clip in dict.fromkeys(question.clip for question in kept) if clip not in places)
    given = dict(zip(new, count(max(places.values(), default=-1) + 1)))
    database.executemany("INSERT INTO places VALUES (?, ?)", given.items())
    return places | given


def splits_of(database: sqlite3.Connection, kept: Sequence[Kept], files: ClipFiles, seed: int) -> dict[int, str]:
    """Identical clips share the earliest of their places, or a model would be tested on what it was trained on."""
    places = give_places(database, kept)
    for twins in files.twins:
        if taken := [places[clip] for clip in twins if clip in places]:
            shared = dict.fromkeys(twins, min(taken))
            database.executemany("REPLACE INTO places VALUES (?, ?)", shared.items())
            places |= shared
    deal = list(islice(_dealt(seed), max(places.values(), default=-1) + 1))
    return {clip: deal[place] for clip, place in places.items()}


def _dealt(seed: int) -> Iterator[str]:
    """Ten at a time, so that the shares are exact."""
    rng = Random(seed)
    while True:
        yield from sorted(_TEN_VIDEOS, key=lambda _: rng.random())  # only `random` is the same in every Python
