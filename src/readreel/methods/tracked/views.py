"""The few pictures that between them show every sign at its clearest."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median
from typing import NamedTuple

from rapidfuzz import fuzz

from readreel.geometry import Box
from readreel.records import Scan, Sign, Track
from readreel.spotting.signs import in_rows
from readreel.words import squeezed

LINES_ACROSS = 14  # a view is this many lines of its sign wide: as much setting as leaves the text large enough
LEGIBLE = 22  # a line can still be read in a view this many times its height
NEARLY_BEST = 0.7  # of a sign's clearest height
BUCKET = 10.0  # seconds


class Line(NamedTuple):
    text: str
    box: Box
    track: Track


@dataclass(frozen=True)
class View:
    time: float
    crop: Box
    signs: tuple[tuple[tuple[Line, ...], ...], ...]  # each sign's rows, each row's lines

    @property
    def lines(self) -> list[Line]:
        return [line for sign in self.signs for row in sign for line in row]

    @property
    def reading(self) -> str:
        return "\n".join(" ".join(line.text for line in row) for sign in self.signs for row in sign)


class Scenery:
    """A scan, arranged for asking what shows when."""

    def __init__(self, scan: Scan) -> None:
        self.scan, self.frame = scan, Box(0, 0, scan.width, scan.height)
        self.tracks = {track.id: track for track in scan.tracks}
        self._buckets: dict[int, list[Sign]] = defaultdict(list)
        for sign in scan.signs:
            for bucket in range(int(sign.start / BUCKET), int(sign.end / BUCKET) + 1):
                self._buckets[bucket].append(sign)

    def view(self, time: float, crop: Box | None = None) -> View:
        crop, signs = crop or self.frame, []
        for sign in sorted(self._buckets[int(time / BUCKET)], key=lambda sign: sign.box_at(time)[1::-1]):
            showing = (track for track in map(self.tracks.__getitem__, sign.tracks) if _shows(track, time))
            lines = [Line(track.text_at(time), track.box_at(time), track) for track in showing]
            if inside := [line for line in lines if line.box.share_inside(crop) > 0.7]:
                signs.append(tuple(tuple(inside[i] for i in row) for row in in_rows([line.box for line in inside])))
        return View(time, crop, tuple(signs))

    def close_ups(self) -> list[View]:
        """The most telling first. A sign gets a view of its own only if no earlier view shows it well."""
        subjects = [(sign, [self.tracks[number] for number in sign.tracks]) for sign in self.scan.signs]
        views: list[View] = []
        times: list[float] = []
        by_time: list[View] = []
        for sign, lines in sorted([*subjects, *((track, [track]) for track in self.scan.unclear)], key=_salience):
            earlier = by_time[bisect_left(times, sign.start) : bisect_right(times, sign.end)]
            nearby = by_time[bisect_left(times, sign.start - BUCKET) : bisect_right(times, sign.end + BUCKET)]
            if not any(_shows_well(view, sign, lines) for view in earlier) and not _says_nothing_new(lines, nearby):
                views.append(self.view(sign.time, self._crop(sign, lines)))
                by_time.insert(place := bisect_left(times, sign.time), views[-1])
                times.insert(place, sign.time)
        return views

    def _crop(self, sign: Track, lines: Sequence[Track]) -> Box:
        side = max(LINES_ACROSS * _line_height(lines, sign.time), 1.3 * sign.box.width, 1.3 * sign.box.height)
        crop = Box.centred(*sign.box.centre, side, side).moved_inside(self.frame)
        return self.frame if crop.area > 0.7 * self.frame.area else Box(*crop.pixels())


def _shows(track: Track, time: float) -> bool:
    """A moving line's place is known only between its first and last sightings."""
    placed = track.path[0].time <= time <= track.path[-1].time
    return placed or (track.start <= time < track.end and track.stays_put)


def _line_height(lines: Sequence[Track], time: float) -> float:
    return median(min(box.width, box.height) for box in (line.box_at(time) for line in lines))


def _salience(subject: tuple[Track, Sequence[Track]]) -> tuple[bool, float]:
    sign, lines = subject
    letters = sum(len(squeezed(line.text)) * line.confidence**2 for line in lines)
    return not isinstance(sign, Sign), -((letters * _line_height(lines, sign.time)) ** 0.5) * (
        1 + 0.2 * min(sign.sightings, 5)
    ) * (0.3 if sign.overlay else 1)


def _says_nothing_new(lines: Sequence[Track], views: Sequence[View]) -> bool:
    """As with an advert that is repeated, or the stray half of a word. Short texts such as scores always count."""
    shown = " ".join(squeezed(line.text) for view in views for line in view.lines if _is_legible(line.box, view.crop))
    texts = [squeezed(line.text) for line in lines]
    unsure = not all(line.id for line in lines)
    return all(
        (len(text) > 2 and text in shown) or (unsure and fuzz.partial_ratio(text, shown) >= 75) for text in texts
    )


def _is_legible(line: Box, crop: Box) -> bool:
    return bool(min(line.width, line.height) * LEGIBLE >= crop.area**0.5)


def _shows_well(view: View, sign: Track, lines: Sequence[Track]) -> bool:
    height = _line_height(lines, view.time)
    return (
        all(_shows(line, view.time) and line.box_at(view.time).share_inside(view.crop) > 0.95 for line in lines)
        and height >= NEARLY_BEST * _line_height(lines, sign.time)
        and height * LEGIBLE >= view.crop.area**0.5
    )
