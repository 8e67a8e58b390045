"""One video's signs of a kind, each with where it was passed."""

import math
from collections.abc import Iterator
from itertools import pairwise

from readreel.index.clip import Clip
from readreel.queries.hits import Found, Listed
from readreel.queries.judge import Judge
from readreel.queries.positions.logbook import Logbook
from readreel.queries.positions.navigator import Navigator
from readreel.queries.positions.overlay import speed_at, stamp_at
from readreel.queries.sifting import Sieve

__all__ = ["list_signs", "signs_as_found", "stamp_at"]

LISTED, OF_A_BUSINESS = 0.5, 0.8  # the least scores: products, sponsors and lorries bear such names too
SETTLING = 30.0  # seconds after a sign has gone in which another of the same shop may still come


def list_signs(clip: Clip, judge: Judge, min_score: float) -> Found:
    """In the order that they were passed."""
    return Found.of(signs_as_found(clip, judge, min_score, Logbook()))


def signs_as_found(
    clip: Clip, judge: Judge, min_score: float | None, logbook: Logbook, early: bool = False
) -> Iterator[Found]:
    """A row or a warning at a time. With `early`, a long video gives rows while it is still being scanned."""
    if min_score is None:
        min_score = OF_A_BUSINESS if (genre := judge.hunches.genre) and genre.business else LISTED
    told = set[str]()

    def news(warnings: list[str]) -> list[str]:
        fresh = [warning for warning in dict.fromkeys(warnings) if warning not in told]
        told.update(fresh)
        return fresh

    for part, after, until in _parts(clip) if early else [(clip, -math.inf, math.inf)]:
        timeline, navigator = part.scan(), Navigator(part, logbook)
        if warnings := news(list(timeline.warnings)):
            yield Found([], warnings, [])
        for sign, score in Sieve(part, judge, min_score).kept(after, until):
            whereabouts = stamp_at(part, sign.time), navigator.at(sign.time), speed_at(part, sign.time)
            yield Found([Listed.of(sign, timeline.video, score, *whereabouts)], news(navigator.warnings), [])


def _parts(clip: Clip) -> Iterator[tuple[Clip, float, float]]:
    """Each of the scan's parts with the one before it, and the times between which its own signs leave."""
    from readreel.scan.scanner import Scanner

    spans = Scanner(clip.video, clip.spotter, clip.start, clip.end, None, clip.index.effort).spans
    if len(spans) == 1 or not clip.index.would_store(clip.video.path):
        yield clip, -math.inf, math.inf
        return
    limits = pairwise([-math.inf, *(end - SETTLING for _, end in spans[:-1]), math.inf])
    for at, (after, until) in enumerate(limits):
        yield Clip(clip.video, clip.index, spans[max(0, at - 1)][0], spans[at][1]), after, until
    clip.scan()  # the whole is put together from the stored parts, for the next query
