"""Which clip goes to train, val or test. A clip keeps its split whatever is added, taken back or deleted."""

import sqlite3
from collections.abc import Iterator, Sequence
from itertools import count, islice
from random import Random

from readreel.annotation import rules
from readreel.annotation.clip_files import ClipFiles
from readreel.annotation.questions import OnClip, checked, kept

SPLITS = ("train", "val", "test")
_TEN_VIDEOS = ("train",) * 8 + ("val", "test")  # the paper's shares


def settle_places(database: sqlite3.Connection) -> None:
    """Format 1 stores no places. It dealt by the order of its checks, which may change, and by a looser agreement."""
    if not database.execute("SELECT 1 FROM places").fetchone():
        alike = [q for q, check in checked(database) if rules.score_alike(q.answers, check.answers or [])]
        _give_places(database, alike)
    _give_places(database, kept(database))


def _give_places(database: sqlite3.Connection, agreed: Sequence[OnClip]) -> dict[int, int]:
    """A clip gets the next place in the deal with its first kept question, for good. Returns every clip's."""
    places = dict(database.execute("SELECT clip, place FROM places"))
    new = (clip for clip in dict.fromkeys(question.clip for question in agreed) if clip not in places)
    given = dict(zip(new, count(max(places.values(), default=-1) + 1)))
    database.executemany("INSERT INTO places VALUES (?, ?)", given.items())
    return places | given


def splits_of(database: sqlite3.Connection, agreed: Sequence[OnClip], files: ClipFiles, seed: int) -> dict[int, str]:
    """Identical clips share the earliest of their places, or a model would be tested on what it was trained on."""
    places = _give_places(database, agreed)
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
