"""Text that keeps changing in one place, as a clock or a counter does."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from statistics import median

from rapidfuzz import fuzz

from readreel.geometry import stays_put
from readreel.numerals import CLOCK, NUMBER, shape
from readreel.scan.vicinity import Vicinity
from readreel.timeline import Reading, Sighting, Track
from readreel.words import squeezed

LONGEST_GAP = 2.0  # seconds that a line may be hidden and still be the same line
TICK = 1.6  # seconds: numbers that change more slowly than this are captions


def keeps_ticking(stays: Iterable[float]) -> bool:
    """Whether values that stayed for these many seconds are a meter's, and not captions or slides."""
    return median(stays) <= TICK


def with_counters(tracks: Iterable[Track]) -> list[Track]:
    return [track for run in _runs_of_a_counter(tracks) for track in ([_counter(run)] if _ticks(run) else run)]


def _runs_of_a_counter(tracks: Iterable[Track]) -> Iterator[list[Track]]:
    """Tracks that follow one another in one place as a clock or a counter does. Any other track is a run of one."""
    runs: Vicinity[list[Track]] = Vicinity()
    for track in sorted(tracks, key=lambda track: track.start):
        if not NUMBER.search(track.text) or not track.stays_put:
            yield [track]
            continue
        yield from runs.expire(track.start)
        oldest_first = sorted(runs.near(track.box).items(), key=lambda item: item[1][0].start)
        key = next((key for key, run in oldest_first if _counts_on(run[-1], track)), None)
        run = [] if key is None else runs.remove(key)
        run.append(track)
        runs.add(run, track.box, track.end + LONGEST_GAP)
    yield from runs.all()


def _counts_on(before: Track, after: Track) -> bool:
    if after.start <= before.start or not stays_put(before.box, after.box):
        return False
    shapes = (squeezed(shape(track.text)) for track in (before, after))
    return fuzz.ratio(*shapes) >= 70


def _ticks(run: Sequence[Track]) -> bool:
    if len(run) < 2 or not keeps_ticking(track.end - track.start for track in run[:-1]):
        return False
    return len(run) >= 6 or all(CLOCK.search(track.text) for track in run[:2])


def _counter(run: Sequence[Track]) -> Track:
    """One track for a running clock or a counter. Its text is one that it really showed, and `changes` has them all."""
    path: dict[float, Sighting] = {seen.time: seen for track in run for seen in track.path}
    return replace(
        max(run, key=lambda track: track.confidence),
        start=run[0].start,
        end=max(track.end for track in run),
        path=tuple(sorted(path.values())),
        changes=tuple(Reading(track.text, track.start, track.end) for track in run),
        overlay=any(track.overlay for track in run),
        rivals=(),
    )
