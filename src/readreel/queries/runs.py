"""Frames to runs of one value: a field is read again only when its pixels change, and slips are smoothed away."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from readreel.frame import Frame
from readreel.geometry import Box
from readreel.queries.figures import value_of
from readreel.queries.gauge import SURE, Gauge, Look
from readreel.scan.patches import Patch

STRIDE = 0.2  # seconds between readings of restless pixels; a value that comes and goes back within it may be missed
SAME_INK = 0.15  # of the contrast: lower reads more often, and higher may miss a decimal point
BRIEF = 0.25  # seconds: a shorter run has to fit in with its neighbours
LONGEST_DOUBT = 1.0  # seconds for which an unsure reading yields to the same sure one on both sides


class Run(NamedTuple):
    start: float
    end: float
    frames: int
    look: Look | None

    @property
    def text(self) -> str | None:
        return self.look.text if self.look else None


@dataclass
class _Stretch:
    """Frames in which the field looks the same. Only three are kept."""

    first: Frame
    middle: Frame
    last: Frame
    count: int = 1

    def add(self, frame: Frame) -> None:
        self.count += 1
        if self.count & (self.count - 1) == 0:
            self.middle = self.last
        self.last = frame


def runs_in(frames: Iterable[Frame], gauge: Gauge) -> list[Run]:
    return _joined(_read(_stretches(frames, gauge), gauge))


def smoothed(runs: Sequence[Run]) -> list[Run]:
    """Without the runs that are slips of the recogniser, or the blur between two values."""
    kept: list[Run] = []
    latest: Look | None = None  # leaving out brief readings of another width
    for index, run in enumerate(runs):
        before = kept[-1] if kept and kept[-1].end >= run.start else None
        after = next((later for later in runs[index + 1 : index + 2] if later.start <= run.end), None)
        if kept and run.start - kept[-1].end > LONGEST_DOUBT:
            latest = None
        if latest and _has_stray_digits(run, latest.text):
            run = run._replace(look=latest)
        elif before and after:
            run = _checked(before, run, after, runs[index + 2 : index + 6])
        elif run.frames == 1 and (only := before or after) and only.frames > 2 and not _is_sure(run):
            run = run._replace(look=None)
        kept[-1:] = _joined([*kept[-1:], run])
        if run.look and (not latest or len(run.look.text) == len(latest.text) or run.end - run.start >= LONGEST_DOUBT):
            latest = run.look
    return kept


def _checked(before: Run, run: Run, after: Run, later: Sequence[Run]) -> Run:
    length = run.end - run.start
    if run.text == before.text:
        return run
    returns = before.text == after.text or any(r.text == before.text and r.start - run.start < BRIEF for r in later)
    if returns and before.look:
        is_slip = run.frames == 1 or (length < BRIEF and not _is_sure(run)) or _lost_a_mark(run, before)
        is_doubtful = run.look and length < LONGEST_DOUBT and not _is_sure(run) and _is_sure(before)
        return run._replace(look=before.look) if is_slip or is_doubtful else run
    if length >= BRIEF and run.frames > 1:
        return run
    if not before.look or not after.look:  # it is fading in or out
        return run if _is_sure(run) and run.frames > 1 else run._replace(look=None)
    is_racing = before.end - before.start < BRIEF or after.end - after.start < BRIEF
    if _is_between(before, run, after) and (is_racing or _is_sure(run)):
        return run
    if _is_sure(run) and (run.frames > 1 or (is_racing and _pattern(run) in (_pattern(before), _pattern(after)))):
        return run
    return run._replace(look=after.look) if run.look or run.frames <= 2 else run


def _is_sure(run: Run) -> bool:
    return run.look is not None and run.look.confidence >= SURE


def _is_between(before: Run, run: Run, after: Run) -> bool:
    first, middle, last = (value_of(each.text or "") for each in (before, run, after))
    return first is not None and middle is not None and last is not None and (middle - first) * (last - middle) > 0


def _lost_a_mark(run: Run, other: Run) -> bool:
    """As when a clock's colon blinks, or a decimal point is missed."""
    return run.text == re.sub("[.,:]", "", other.text or "")


def _has_stray_digits(run: Run, latest: str) -> bool:
    """A number with leading zeros has a fixed width, so more digits after it are an icon or scenery."""
    if not re.fullmatch(r"0\d+", latest) or not run.text or run.text == latest:
        return False
    is_doubtful = len(run.text) != len(latest) or (not _is_sure(run) and run.end - run.start < LONGEST_DOUBT)
    digits = latest.lstrip("0")
    return run.text.startswith(latest) or (len(digits) > 3 and digits in run.text and is_doubtful)


def _pattern(run: Run) -> str:
    return re.sub(r"\d", "0", run.text or "")


def _stretches(frames: Iterable[Frame], gauge: Gauge) -> Iterator[_Stretch]:
    stretch, patch, watched = None, None, Box(0, 0, 0, 0)
    for frame in frames:
        box = gauge.watched_at(frame.time).clipped(frame.bounds)
        if stretch and patch and box.iou(watched) > 0.5 and patch.is_unchanged_in(frame, tolerance=SAME_INK):
            stretch.add(frame)
            continue
        if stretch:
            yield stretch
        stretch, watched = _Stretch(frame, frame, frame), box
        patch = Patch(frame, box) if min(box.width, box.height) >= 1 else None
    if stretch:
        yield stretch


def _read(stretches: Iterable[_Stretch], gauge: Gauge) -> Iterator[Run]:
    """Short stretches are gathered for a stride, and those between two equal readings are not read."""
    latest: Run | None = None

    def run_of(stretch: _Stretch, look: Look | None) -> Run:
        return Run(stretch.first.time, stretch.last.end, stretch.count, look)

    def read(stretch: _Stretch) -> Run:
        expected = latest.text if latest and stretch.count < 3 else None  # steady pixels that changed deserve a vote
        return run_of(stretch, gauge.read([stretch.middle, stretch.last, stretch.first], expected))

    def between(before: Run, unread: Sequence[_Stretch], after: Run) -> list[Run]:
        if before.text == after.text or not unread:
            return [run_of(stretch, before.look) for stretch in unread]
        half = len(unread) // 2
        middle = read(unread[half])
        return [*between(before, unread[:half], middle), middle, *between(middle, unread[half + 1 :], after)]

    waiting: list[_Stretch] = []
    for stretch in stretches:
        if latest and stretch.last.end - latest.end < STRIDE and stretch.count < 3:
            waiting.append(stretch)
            continue
        run = read(stretch)
        yield from [*between(latest or run, waiting, run), run]
        latest, waiting = run, []
    if latest and waiting:
        run = read(waiting.pop())
        yield from [*between(latest, waiting, run), run]


def _joined(runs: Iterable[Run]) -> list[Run]:
    joined: list[Run] = []
    for run in runs:
        last = joined[-1] if joined else None
        if not last or last.text != run.text or run.start > last.end or _units_differ(last, run):
            joined.append(run)
            continue
        looks = filter(None, (last.look, run.look))
        look = max(looks, key=lambda look: (look.unit is not None, look.confidence), default=None)
        joined[-1] = Run(last.start, run.end, last.frames + run.frames, look)
    return joined


def _units_differ(one: Run, other: Run) -> bool:
    units = {run.look.unit.casefold() for run in (one, other) if run.look and run.look.unit}
    return len(units) > 1 and min(one.end - one.start, other.end - other.start) >= BRIEF
