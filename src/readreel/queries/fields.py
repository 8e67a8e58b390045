"""The fields of a timeline: places that show a number, with what names it and what it said over time."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, pairwise
from statistics import median
from typing import Any, NamedTuple

from rapidfuzz import fuzz

from readreel.geometry import Box
from readreel.queries.figures import Figure, Form, decimal_mark, figures_in, figures_like, fullest, value_of
from readreel.queries.labels import TAKEN, Label, Surroundings, labels_within, steady_box
from readreel.scan.vicinity import Vicinity
from readreel.timeline import Sighting, Timeline, Track
from readreel.words import fold

LAPSE = 2.0  # seconds for which a number that moves may be lost and still be the same field
BREAK = 1200.0  # seconds for which a fixed place is remembered, as a scoreboard's must be through half-time
FIRM_LABEL = 0.65  # labels this sure tell two fields in one place apart
SNUG = 1.4  # times the height of a line's lower boxes
RUN_TOGETHER = 1.4  # times a line's usual width: less splits a line whose end is often missed
SWAY = 0.12  # of its height, by which the boxes of a fixed number may differ
LOG_LINES = 3  # lines that must come at different times to make a log, and not a table
SAME_LABEL = 70  # likeness out of 100: lower forgives more misreadings, and joins more strangers


class Value(NamedTuple):
    """What a field said between two times. `text` is as shown, without the unit. A clock's `value` is in seconds."""

    start: float
    end: float
    text: str
    value: float | None
    unit: str | None
    box: Box

    def to_json(self) -> dict[str, Any]:
        times = {"start": round(self.start, 3), "end": round(self.end, 3)}
        return self._asdict() | times | {"box": list(self.box.pixels())}


class Showing(NamedTuple):
    """One figure in one reading of a track. It is number `place` of the `among` in that line."""

    track: Track
    start: float
    end: float
    figure: Figure
    place: int
    among: int
    labels: tuple[Label, ...]

    @property
    def sightings(self) -> Sequence[Sighting]:
        first, last = (bisect_right(self.track.path, t, key=lambda seen: seen.time) for t in (self.start, self.end))
        during = self.track.path[max(0, first - 1) : max(1, last)]
        if self.among == 1 or self.track.changes:
            return during
        # A box that holds only a part of the line would put its figures in the wrong places.
        return [seen for seen in during if seen.box.width > 0.8 * self.track.box.width] or during

    def box_at(self, time: float) -> Box:
        return part_of(self.track.box_at(time), self.figure)


@dataclass(frozen=True, eq=False)
class Field:
    showings: Sequence[Showing]  # by their start

    @property
    def start(self) -> float:
        return self.showings[0].start

    @cached_property
    def end(self) -> float:
        return max(showing.end for showing in self.showings)

    @property
    def form(self) -> Form:
        return self.showings[0].figure.form

    @cached_property
    def seconds(self) -> float:
        """For how long it was read."""
        return sum(value.end - value.start for value in self.values)

    @cached_property
    def is_sure(self) -> bool:
        return any(showing.track.id is not None for showing in self.showings)

    @cached_property
    def unit(self) -> str | None:
        units = Counter(showing.figure.unit for showing in self.showings if showing.figure.unit)
        return max(units, key=units.__getitem__, default=None)

    @cached_property
    def box(self) -> Box:
        """Where it mostly is."""
        return median_box(part_of(line, showing.figure) for showing, line in self.snug_lines)

    @cached_property
    def labels(self) -> list[Label]:
        """The surest first. One that was there for only a small part of the time counts for less."""
        best: dict[str, Label] = {}
        shares: Counter[str] = Counter()
        for showing in self.showings:
            for label in showing.labels:
                best[label.text] = max(best.get(label.text, label), label, key=lambda each: each.weight)
                shares[label.text] += 1
        most = max(shares.values(), default=1)
        weighed = (each._replace(weight=each.weight * min(1, 0.5 + shares[text] / most)) for text, each in best.items())
        return sorted(weighed, key=lambda label: -label.weight)

    @property
    def firm_labels(self) -> list[Label]:
        return [label for label in self.labels if label.weight >= FIRM_LABEL]

    @cached_property
    def stays_put(self) -> bool:
        """Whether it keeps one place in the picture, but for a few stray boxes."""
        box, slack = self.box, SWAY * self.box.height + 1
        near = box.padded(box.height, 0)

        def is_there(other: Box) -> bool:
            """A detector's box may take in the next line too."""
            top, bottom = other.y1 - box.y1, other.y2 - box.y2
            return near.overlaps(other) and (top * bottom <= 0 or min(abs(top), abs(bottom)) <= slack)

        paths = [[part_of(seen.box, showing.figure) for seen in showing.sightings] for showing in self.showings]
        there = [is_there(each) for path in paths for each in path]
        return all(any(map(near.overlaps, path)) for path in paths) and sum(there) >= 0.8 * len(there)

    @cached_property
    def snug_lines(self) -> list[tuple[Showing, Box]]:
        """The usual box of each showing's line, leaving out boxes so tall that they must hold another line."""
        most = _tallest_snug(seen for showing in self.showings for seen in showing.sightings)
        boxes = ((each, [seen.box for seen in each.sightings if seen.box.height <= most]) for each in self.showings)
        return [(showing, median_box(snug)) for showing, snug in boxes if snug]

    @property
    def is_alone(self) -> bool:
        """Whether it is, as a rule, the only figure in its line."""
        return median(showing.among for showing in self.showings) < 2

    @property
    def label(self) -> str:
        """Its likeliest name, or "" if there are no words near it."""
        return self.labels[0].text if self.labels and self.labels[0].weight > TAKEN else ""

    @cached_property
    def values(self) -> list[Value]:
        """As the scan read them. An unclear line counts only while there is no sure one."""
        sure = [showing for showing in self.showings if showing.track.id is not None]
        starts = [showing.start for showing in sure]

        def counts(showing: Showing) -> bool:
            middle = (showing.start + showing.end) / 2
            at = bisect_right(starts, middle)
            return showing.track.id is not None or not at or sure[at - 1].end < middle

        kept = list(filter(counts, self.showings))
        mark = decimal_mark(showing.figure.text for showing in kept)
        values: list[Value] = []
        for showing, following in pairwise([*kept, None]):
            assert showing
            text, end = showing.figure.text, min(showing.end, following.start) if following else showing.end
            if values and values[-1].text == text and showing.start <= values[-1].end:
                values[-1] = values[-1]._replace(end=end)
            elif end > showing.start or not following:
                box = showing.box_at((showing.start + end) / 2)
                values.append(Value(showing.start, end, text, value_of(text, mark), showing.figure.unit, box))
        return values

    def showing_at(self, time: float) -> Showing:
        """The latest that has begun, or else the first."""
        return self.showings[max(0, bisect_right(self.showings, time, key=lambda showing: showing.start) - 1)]


def fields_of(timeline: Timeline) -> list[Field]:
    """In the order that they appear. No frame is decoded, and no model is run."""
    runs: list[list[Showing]] = []
    places: Vicinity[list[Showing]] = Vicinity()
    for showing in sorted(_showings(timeline), key=lambda showing: showing.start):
        places.expire(showing.start)
        box = showing.box_at(showing.start)
        fits = {key: _fit(run[-1], showing) for key, run in places.near(box).items()}
        key = max(fits, key=fits.__getitem__, default=None)
        if key is not None and fits[key]:
            run = places.remove(key)
        else:
            runs.append(run := [])
        run.append(showing)
        places.add(run, showing.box_at(showing.end), showing.end + (BREAK if showing.track.stays_put else LAPSE))
    return [Field(run) for run in runs]


def joined(fields: Sequence[Field]) -> Field:
    """Fields that are known to be one value."""
    return Field(sorted((showing for field in fields for showing in field.showings), key=lambda each: each.start))


def as_log(fields: Sequence[Field]) -> Field | None:
    """The newest of lines that are printed one under another with the same label, if that is what these are."""
    first = fields[0]
    in_column = all(alike(f.label, first.label) and f.box.gaps(first.box)[0] < 2 * first.box.height for f in fields)
    if not first.label or not in_column or len({round(field.start, 1) for field in fields}) < LOG_LINES:
        return None
    newest: list[Showing] = []
    for showing in sorted(chain.from_iterable(map(_stills, joined(fields).showings)), key=lambda each: each.start):
        if newest and newest[-1].end > showing.start:
            if showing.track.box.centre[1] < newest[-1].track.box.y1:
                continue
            newest[-1] = newest[-1]._replace(end=showing.start)
        newest.append(showing)
    return Field([showing for showing in newest if showing.end > showing.start])


def _stills(showing: Showing) -> Iterator[Showing]:
    """One for each sighting, since a line that scrolls jumps from row to row."""
    seen = showing.sightings
    times = [showing.start, *(each.time for each in seen[1:]), showing.end]
    for each, (start, end) in zip(seen, pairwise(times), strict=True):
        yield showing._replace(start=start, end=end, track=replace(showing.track, box=each.box, path=(each,)))


def median_box(boxes: Iterable[Box]) -> Box:
    return Box(*map(median, zip(*boxes, strict=True)))


def part_of(line: Box, figure: Figure) -> Box:
    """Where the figure is, if all characters are equally wide."""
    return line._replace(x1=line.x1 + figure.left * line.width, x2=line.x1 + figure.right * line.width)


def alike(one: str, other: str) -> bool:
    """Whether two labels are the same but for misreadings."""
    return fuzz.partial_ratio(fold(one), fold(other)) >= SAME_LABEL


def _tallest_snug(sightings: Iterable[Sighting]) -> float:
    heights = sorted(seen.box.height for seen in sightings)
    return SNUG * heights[len(heights) // 6]


def _as_mostly_seen(track: Track) -> Track:
    """A number that is hard to read loses the vote to the few sightings in which it ran into its neighbours."""
    tallest = _tallest_snug(track.path)
    snug = [seen for seen in track.path if seen.box.height <= tallest]
    usual = median_box(seen.box for seen in snug)
    if track.changes or not track.stays_put or track.box.width < RUN_TOGETHER * usual.width:
        return track
    own = max(figures_in(track.text), key=lambda figure: part_of(track.box, figure).iou(usual), default=None)
    path = tuple(seen for seen in snug if seen.box.width < RUN_TOGETHER * usual.width)
    return replace(track, text=own.text, box=usual, path=path) if own and path else track


def _showings(timeline: Timeline) -> Iterator[Showing]:
    tracks = [*timeline.tracks, *map(_as_mostly_seen, timeline.unclear)]
    around = Surroundings(timeline.tracks)
    for track in tracks:
        model = fullest(reading.text for reading in track.changes)
        for text, start, end in track.readings:
            figures = figures_like(text, model)
            for place, figure in enumerate(figures):
                box = part_of(steady_box(track, (start + end) / 2), figure)
                own = labels_within(figures, place)
                # Words in its own line outrank any that lie around it.
                most = FIRM_LABEL if any(label.weight >= FIRM_LABEL for label in own) else 1.0
                near = (each._replace(weight=min(most, each.weight)) for each in around.labels(track, box, start, end))
                yield Showing(track, start, end, figure, place, len(figures), (*own, *near))


def _fit(last: Showing, new: Showing) -> float:
    """How well `new` goes on from `last`; 0 if it is another field."""
    if last.figure.form != new.figure.form or (last.track is new.track and last.start == new.start):
        return 0.0
    one, other = last.box_at(min(last.end, new.start)), new.box_at(new.start)
    across, down = one.gaps(other)
    if -down < 0.6 * max(one.height, other.height) or across >= 0:
        return 0.0
    names = [[label.text for label in each.labels if label.weight >= FIRM_LABEL] for each in (last, new)]
    if all(names) and not any(alike(a, b) for a in names[0] for b in names[1]):
        return 0.0
    same_slot = (last.place, last.among) == (new.place, new.among)
    if not same_slot and -across < 0.4 * min(one.width, other.width):
        return 0.0
    return one.iou(other) + same_slot + (last.figure.unit == new.figure.unit)
