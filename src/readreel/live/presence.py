"""The lines that show now, each known again from the looks before, so that it is reported only once."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from rapidfuzz import fuzz

from readreel.frame import Frame
from readreel.geometry import Box, stays_put
from readreel.numerals import CLOCK, NUMBER, shape
from readreel.scan.assembly import GLIMPSE
from readreel.scan.counters import LONGEST_GAP, TICK
from readreel.scan.cutouts import CERTAIN
from readreel.scan.fragments import SURE
from readreel.timeline import Sign, Timeline, Track
from readreel.words import has_another_number, numbers, squeezed

STEADY = 0.2  # seconds for which a reading must hold: less reports words that are still being typed
PASSED = 0.7  # seconds out of sight, after which no better look is to be expected
LONGEST_WAIT = 1.0  # seconds that a line waits for the rest of its sign
DISTANT, APPROACH = 0.06, 3.0  # of the picture's height, and the seconds for which a smaller line is left to grow
SLOW_LOOK = 0.45  # seconds between looks, which only a busy, moving picture takes
ALIKE = 80  # of 100: lower takes more neighbours for one line
REACH = 4  # times its height, that a line may have moved while the tracker lost it
DISTINCTIVE = 8  # characters: a line this long is known again wherever it jumps to


@dataclass(eq=False)
class Presence:
    """One line at one look. `frame` is the latest that showed it, and `marks` are shared with its earlier selves."""

    track: Track
    frame: Frame
    since: float  # when its reading last changed
    shown: float  # when it was last in sight
    ticks: bool = False  # it took the place of another number, as a clock's does
    marks: dict[object, str] = field(default_factory=dict)
    in_sight: bool = True
    is_settled: bool = False
    is_last: bool = False  # no look follows
    is_carried: bool = False  # over a break, so that how long it showed is not known

    @property
    def text(self) -> str:
        return self.track.text

    @property
    def box(self) -> Box:
        return self.track.box_at(self.frame.time)

    @property
    def seconds(self) -> float:
        return self.track.end - self.track.start

    @property
    def is_fixed(self) -> bool:
        return self.track.stays_put and self.seconds > GLIMPSE

    @property
    def is_distant(self) -> bool:
        """It will soon be easier to read, and sooner if the model does not take the cores to look at it now."""
        is_small = self.box.height < DISTANT * self.frame.bounds.height
        return (
            is_small and self.in_sight and self.seconds < APPROACH and not (self.is_fixed or self.ticks or self.is_last)
        )

    @property
    def is_ticking(self) -> bool:
        return self.ticks and self.seconds <= 2 * TICK

    @property
    def may_be_a_clock(self) -> bool:
        """A time that stays put is taken for a running one until it has stood for a while."""
        return self.track.stays_put and self.seconds <= 2 * TICK and bool(CLOCK.search(self.text))

    @property
    def may_be_a_stamp(self) -> bool:
        return self.track.overlay or self.is_ticking or self.may_be_a_clock


@dataclass(frozen=True)
class Present:
    """`timeline` holds only the lines that show in `frame`, or did a moment ago."""

    frame: Frame
    timeline: Timeline
    lines: Sequence[Presence]

    @cached_property
    def signs(self) -> list[tuple[Sign, list[Presence]]]:
        sure = {line.track.id: line for line in self.lines}
        return [(sign, [sure[number] for number in sign.tracks]) for sign in self.timeline.signs]


def place_of(lines: Sequence[Presence]) -> tuple[Box, Frame]:
    """Where they last showed together."""
    frame = min((line.frame for line in lines), key=lambda frame: frame.time)
    return Box.around(line.track.box_at(frame.time) for line in lines), frame


def text_of(lines: Iterable[Presence]) -> str:
    return " ".join(line.text for line in lines)


def ready(lines: Sequence[Presence]) -> list[Presence]:
    """A sign's lines come together, unless one of them keeps changing."""
    settled = [line for line in lines if line.is_settled]
    return settled if len(settled) == len(lines) or any(line.seconds > LONGEST_WAIT for line in settled) else []


def is_told(lines: Sequence[Presence], rule: object) -> bool:
    """Whether the rule has reported this sign, with its number. More numbers beside that are no news."""
    told = [line.marks[rule, "told"] for line in lines if (rule, "told") in line.marks]
    before, now = {*numbers(" ".join(told))}, {*numbers(text_of(lines))}
    return bool(told) and (now <= before or bool(before and before <= now))


def tell(lines: Sequence[Presence], rule: object) -> bool:
    """Notes that the rule reports it, unless it has done so before."""
    is_news = not is_told(lines, rule)
    for line in lines if is_news else ():
        line.marks[rule, "told"] = text_of(lines)
    return is_news


class Memory:
    """It holds the lines of the last few seconds."""

    def __init__(self) -> None:
        self._lines: dict[object, Presence] = {}
        self._looked = math.inf

    def keep_only(self, last: Present) -> None:
        """At a break or a clip's end, since `resume` would keep for ever what has gone."""
        self._lines = {object(): line for line in last.lines if line.in_sight}

    def resume(self, time: float) -> None:
        """After a break or in a new clip: what showed before it, and shows again at once, is no news."""
        self._lines = {object(): line for line in self._lines.values()}
        for line in self._lines.values():
            line.shown = line.since = time
            line.is_carried = True

    def present(self, frame: Frame, timeline: Timeline, is_last: bool = False) -> Present:
        tracks = {_key(track): track for track in (*timeline.unclear, *timeline.tracks)}
        showing = {key for key, track in tracks.items() if track.end >= frame.end}
        now = {key: self._presence(key, track, frame, showing) for key, track in tracks.items()}
        since_look, self._looked = frame.time - self._looked, frame.time
        for line in now.values():
            line.is_last = is_last
            line.is_settled = line.track.id is not None and (is_last or _is_settled(line, frame, since_look))
        recent = {key: line for key, line in self._lines.items() if frame.time - line.shown < LONGEST_GAP}
        self._lines = recent | now
        return Present(frame, timeline, list(now.values()))

    def _presence(self, key: object, track: Track, frame: Frame, showing: set[object]) -> Presence:
        in_sight = key in showing
        if old := self._lines.get(key):
            ticks = old.ticks
        else:
            earlier = (line for key, line in self._lines.items() if _goes_on(line, track, key in showing))
            old = max(earlier, key=lambda line: (bool(line.marks), line.shown), default=None)
            ticks = old is not None and (_ticks_on(old, track) or old.is_ticking)
        if old is None:
            return Presence(track, frame, frame.time, frame.time, in_sight=in_sight)
        since = old.since if squeezed(old.text) == squeezed(track.text) else frame.time
        seen, shown = (frame, frame.time) if in_sight else (old.frame, old.shown)
        return Presence(track, seen, since, shown, ticks, old.marks, in_sight)


def _key(track: Track) -> object:
    return track.start, track.path[0]


def _is_settled(line: Presence, frame: Frame, since_look: float) -> bool:
    if not line.in_sight:
        return line.is_fixed or frame.time - line.shown > PASSED
    is_cut = not frame.bounds.padded(-1, -1).contains(line.box) and not line.is_fixed
    is_steady = frame.time - line.since >= STEADY and (line.track.sightings > 1 or line.is_fixed)
    # A passing sign may be gone before a second look, if those are far apart.
    is_clear = since_look > SLOW_LOOK and line.track.confidence > CERTAIN and not line.is_fixed
    return (is_steady or is_clear) and not is_cut


def _goes_on(old: Presence, track: Track, still_shows: bool) -> bool:
    """Whether a track that the tracker has just begun is this line again."""
    before, after, box = squeezed(old.text), squeezed(track.text), track.path[0].box
    reach = 0 if still_shows else REACH * old.box.height
    is_near = old.box.padded(reach, reach).overlaps(box)
    if before == after:
        return is_near or (len(after) >= DISTINCTIVE and not still_shows)
    if not is_near:
        return False
    if _ticks_on(old, track):
        return True
    if has_another_number(*sorted((old.text, track.text), key=len)):
        return False
    if old.is_fixed and min(old.track.confidence, track.confidence) > SURE:
        return still_shows and (before in after or after in before)  # the detector has joined or split it
    return min(len(before), len(after)) > 2 and fuzz.partial_ratio(before, after) >= ALIKE


def _ticks_on(old: Presence, track: Track) -> bool:
    is_brief = old.is_ticking or (bool(CLOCK.search(old.text)) if old.is_carried else old.seconds <= TICK)
    in_place = old.track.stays_put and stays_put(old.box, track.path[0].box) and old.text != track.text
    shapes = squeezed(shape(old.text)), squeezed(shape(track.text))
    return is_brief and in_place and bool(NUMBER.search(track.text)) and fuzz.ratio(*shapes) >= ALIKE
