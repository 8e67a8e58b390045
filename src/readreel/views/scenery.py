"""The few pictures that between them show every sign at its clearest."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import pairwise
from statistics import median

from rapidfuzz import fuzz

from readreel.geometry import Box, in_rows
from readreel.screen import Cell, Screen
from readreel.timeline import Sighting, Sign, Timeline, Track
from readreel.views.view import LEGIBLE, Line, Row, View
from readreel.words import squeezed

LINES_ACROSS = 14  # a view is this many lines of its sign wide: as much setting as leaves the text large enough
NEARLY_BEST = 0.7  # of a sign's clearest height
MARGIN = 3  # lines of setting around a portrait
MOST_STATES = 20
NEARBY = 10.0  # seconds
INTRUDES = 0.3  # of a neighbour's box: lower cuts more setting away
WHOLE = 0.9  # of the sign, which a cut must leave: lower loses letters


class Scenery:
    """A scan, arranged for asking what shows when."""

    def __init__(self, timeline: Timeline) -> None:
        self.timeline, self.frame = timeline, Box(0, 0, timeline.width, timeline.height)
        self.tracks = {track.id: track for track in timeline.tracks}
        self._signs = {number: sign.id for sign in timeline.signs for number in sign.tracks}
        self._by_second: dict[int, list[Sign]] = defaultdict(list)
        for sign in timeline.signs:
            for second in range(int(sign.start), int(sign.end) + 1):
                self._by_second[second].append(sign)

    def lines_of(self, sign: Track) -> list[Track]:
        return [self.tracks[number] for number in sign.tracks] if isinstance(sign, Sign) else [sign]

    def place(self, box: Box) -> tuple[float, float]:
        """Its centre, from -1 to 1 across the picture and down it."""
        return 2 * box.centre[0] / self.frame.width - 1, 2 * box.centre[1] / self.frame.height - 1

    def rows_at(self, time: float, crop: Box) -> tuple[Row, ...]:
        present = (sign for sign in self._by_second[int(time)] if sign.start <= time <= sign.end)
        signs = sorted(present, key=lambda sign: sign.box_at(time)[1::-1])
        showing = ([track for track in self.lines_of(sign) if _shows(track, time)] for sign in signs)
        return tuple(row for tracks in showing for row in self._rows(tracks, time, crop))

    def whole(self, time: float) -> View:
        return View("frame", time, self.frame, self.frame, self.rows_at(time, self.frame))

    def of_screen(self, screen: Screen) -> View:
        def line(cell: Cell) -> Line:
            seen = Sighting(screen.time, cell.box)
            return Line(*cell, Track(None, cell.text, 1.0, screen.start, screen.end, *seen, (seen,)), None)

        rows = tuple(tuple(line(cell) for cell in row if cell.text) for row in screen.rows)
        return View("screen", screen.time, self.frame, self.frame, tuple(filter(None, rows)))

    def portrait(self, sign: Track) -> View:
        """One sign, or one line, at its clearest."""
        return next(self.portraits(sign))

    def portraits(self, sign: Track) -> Iterator[View]:
        """At its clearest, and then again for as long as some line of it has not been shown."""
        lines = self.lines_of(sign)
        unseen, time = list(lines), sign.time
        while unseen:
            showing = [line for line in lines if _shows(line, time) or line.time == time] or lines
            yield self.portrait_of(self._rows(showing, time, None), time)
            unseen = [line for line in unseen if not any(line is shown for shown in showing)]
            time = unseen[0].time if unseen else time

    def states(self, sign: Track) -> Iterator[View]:
        """A counter or a clock as it changes, from its first reading to its last."""
        for track in self.lines_of(sign):
            spans = list(pairwise([*(change.time for change in track.changes), track.end]))
            step = max(1, len(spans) if sign.overlay else len(spans) // MOST_STATES)
            for start, end in dict.fromkeys(spans[::step] + spans[-1:]):
                time = (start + end) / 2
                showing = [line for line in self.lines_of(sign) if line is track or _shows(line, time)]
                yield self.portrait_of(self._rows(showing, time, None), time)

    def portrait_of(self, rows: Sequence[Row], time: float) -> View:
        lines = [line for row in rows for line in row]
        subject = Box.around(line.box for line in lines)
        margin = MARGIN * _line_height([line.track for line in lines], time)
        width, height = subject.width + margin, subject.height + margin
        crop = self._inside(subject, max(width, height / 1.5), max(height, width / 1.5))
        return View("portrait", time, crop, subject, tuple(rows))

    @cached_property
    def subjects(self) -> list[Track]:
        """Signs and unclear lines, the most telling first."""
        return sorted(
            [*self.timeline.signs, *self.timeline.unclear], key=lambda sign: _salience(sign, self.lines_of(sign))
        )

    def close_ups(self) -> list[View]:
        """The most telling first. A sign gets a view of its own only if no earlier view shows it well."""
        views: list[View] = []
        times: list[float] = []
        by_time: list[View] = []
        for sign in self.subjects:
            lines = self.lines_of(sign)
            earlier = by_time[bisect_left(times, sign.start) : bisect_right(times, sign.end)]
            nearby = by_time[bisect_left(times, sign.start - NEARBY) : bisect_right(times, sign.end + NEARBY)]
            if not any(_shows_well(view, sign, lines) for view in earlier) and not _says_nothing_new(lines, nearby):
                side = max(LINES_ACROSS * _line_height(lines, sign.time), 1.3 * sign.box.width, 1.3 * sign.box.height)
                crop = self._inside(sign.box, side, side)
                views.append(View("close-up", sign.time, crop, sign.box, self.rows_at(sign.time, crop)))
                by_time.insert(place := bisect_left(times, sign.time), views[-1])
                times.insert(place, sign.time)
        return views

    def _rows(self, tracks: Sequence[Track], time: float, crop: Box | None) -> list[Row]:
        lines = [Line(track.text_at(time), track.box_at(time), track, self._signs.get(track.id)) for track in tracks]
        inside = [line for line in lines if crop is None or line.box.share_inside(crop) > 0.7]
        return [tuple(inside[index] for index in row) for row in in_rows([line.box for line in inside])]

    def _inside(self, subject: Box, width: float, height: float) -> Box:
        crop = Box.centred(*subject.centre, width, height).moved_inside(self.frame)
        return Box(*crop.pixels()) if 0 < crop.area < 0.7 * self.frame.area else self.frame


def _shows(track: Track, time: float) -> bool:
    """A moving line's place is known only between its first and last sightings."""
    placed = track.path[0].time <= time <= track.path[-1].time
    return placed or (track.start <= time < track.end and track.stays_put)


def _line_height(lines: Sequence[Track], time: float) -> float:
    return median(min(box.width, box.height) for box in (line.box_at(time) for line in lines))


def _salience(sign: Track, lines: Sequence[Track]) -> tuple[bool, float]:
    letters = sum(len(squeezed(line.text)) * line.confidence**2 for line in lines)
    presence = (1 + 0.2 * min(sign.sightings, 5)) * (0.3 if sign.overlay else 1)
    return not isinstance(sign, Sign), -presence * (letters * _line_height(lines, sign.time)) ** 0.5


def _says_nothing_new(lines: Sequence[Track], views: Sequence[View]) -> bool:
    """As with an advert that is repeated, or the stray half of a word. Short texts such as scores always count."""
    shown = " ".join(view.legible_text for view in views)
    texts = [squeezed(line.text) for line in lines]
    unsure = any(line.id is None for line in lines)
    return all(
        (len(text) > 2 and text in shown) or (unsure and fuzz.partial_ratio(text, shown) >= 75) for text in texts
    )


def _shows_well(view: View, sign: Track, lines: Sequence[Track]) -> bool:
    height = _line_height(lines, view.time)
    return (
        all(_shows(line, view.time) and line.box_at(view.time).share_inside(view.crop) > 0.95 for line in lines)
        and height >= NEARLY_BEST * _line_height(lines, sign.time)
        and height * LEGIBLE >= view.crop.area**0.5
    )


def portrait_alone(scenery: Scenery, sign: Sign) -> View:
    view = scenery.portrait(sign)
    crop = view.crop
    for row in scenery.rows_at(view.time, scenery.frame):
        for line in row:
            if line.track.id not in sign.tracks and not line.track.overlay and line.box.share_inside(crop) > INTRUDES:
                crop = _without(crop, line.box, view.subject)
    return replace(view, crop=crop)


def _without(crop: Box, other: Box, subject: Box) -> Box:
    """The largest part of the crop that lies to one side of `other` and holds the subject, if there is one."""
    x1, y1, x2, y2 = other.pixels()
    parts = crop._replace(x2=x1), crop._replace(y2=y1), crop._replace(x1=x2), crop._replace(y1=y2)
    holding = (part.clipped(crop) for part in parts if subject.clipped(crop).share_inside(part) > WHOLE)
    return max(holding, key=lambda part: part.area, default=crop)
