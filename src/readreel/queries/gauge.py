"""One field's place in the picture, and what it says in a frame."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from statistics import median
from typing import NamedTuple

import numpy as np

from readreel.frame import Frame
from readreel.geometry import Box
from readreel.queries.fields import Field, alike, part_of
from readreel.queries.figures import Figure, figures_in
from readreel.scan.spotter import Quad, Recognition, TextSpotter, upright_box

SURE = 0.93  # two framings that agree this surely need no third
FAINTEST = 0.6  # a lower confidence is the recogniser's guess at something else
#: Margins across and down, in line heights. A misreading seldom survives a change of framing.
FRAMINGS = ((0.15, 0.0), (0.5, 0.12), (0.3, -0.08), (0.0, 0.22), (1.0, 0.05))
DETECTED_HEIGHT = 32  # pixels to which a line is scaled for the detector


class Look(NamedTuple):
    text: str
    unit: str | None
    confidence: float
    box: Box


class Gauge:
    """Reads a `field` where the scan saw it, or else whatever is in `region`."""

    def __init__(self, spotter: TextSpotter, field: Field | None, region: Box | None = None) -> None:
        self._spotter, self._field, self._region = spotter, field, region
        showings = field.showings if field else ()
        self._slots = {(showing.place, showing.among) for showing in showings}
        self._is_alone = bool(region) or all(showing.among == 1 for showing in showings)
        lines = [showing.track.box_at(showing.start) for showing in showings]
        self._fixed = region
        if field and not region and field.stays_put:
            top, bottom = median(line.y1 for line in lines), median(line.y2 for line in lines)
            self._fixed = Box.around(lines)._replace(y1=top, y2=bottom)

    def line_at(self, time: float) -> Box:
        if self._fixed:
            return self._fixed
        assert self._field
        return self._field.showing_at(time).track.box_at(time)

    def watched_at(self, time: float) -> Box:
        """The pixels whose change may be a new value."""
        line = self.line_at(time)
        if self._field and not self._is_alone:
            own = self._field.showing_at(time).box_at(time)
            line = line.clipped(own.padded(2 * line.height, line.height))
        return line.padded(0.3 * line.height * (not self._region), 0)

    def read(self, frames: Sequence[Frame]) -> Look | None:
        """The vote over frames that look the same. None if the value is not there."""
        looks: list[Look | None] = []
        for look in self._looks(frames):
            looks.append(look)
            sure = [(each.text, each.unit) for each in looks if each and each.confidence >= SURE]
            if len(sure) == len(looks) == 2 and len(set(sure)) == 1:
                break
        votes: dict[str, list[Look]] = defaultdict(list)
        for look in filter(None, looks):
            votes[look.text].append(look)
        agreed = max(votes.values(), key=lambda same: sum(self._weight(look) for look in same), default=[])
        if len(agreed) < 2:
            return None
        best = max(agreed, key=lambda look: (look.unit is not None, look.confidence))
        return best._replace(confidence=sum(look.confidence for look in agreed) / len(looks))

    def _weight(self, look: Look) -> float:
        """A point or a minus sign is more often missed than imagined."""
        return look.confidence**4 * (1.6 if re.search("[-.,:]", look.text) else 1)

    def _looks(self, frames: Sequence[Frame]) -> Iterator[Look | None]:
        found = None if self._fixed else self._detected(frames[0])
        for number, (across, down) in enumerate(FRAMINGS):
            frame = frames[number % len(frames)]
            if number == 3 and self._fixed:  # three framings have not settled it: the text may have grown or moved
                found = self._detected(frame)
            quad = _quad(self.line_at(frame.time)) if found is None else found
            yield self._look(frame, _padded(quad, across / (2 if self._region else 1), down))

    def _detected(self, frame: Frame) -> Quad | None:
        line = self.line_at(frame.time)
        around = (self._region or line.padded(2 * line.height, line.height)).clipped(frame.bounds)
        around = Box(*around.padded(0.3 * line.height, 0.3 * line.height).clipped(frame.bounds).pixels())
        if not around.area:
            return None
        scale = min(4.0, DETECTED_HEIGHT / line.height) if self._field else 1.0
        corner = np.array(around[:2], np.float32)
        quads = [quad + corner for quad in self._spotter.detect(frame.pixels[around.slices()], scale)]
        best = max(quads, key=lambda quad: upright_box(quad).iou(line), default=None)
        is_it = best is not None and (not self._field or upright_box(best).iou(line) > 0.3)
        return best if is_it else None

    def _look(self, frame: Frame, quad: Quad) -> Look | None:
        [read] = self._spotter.read(frame.pixels, [quad])
        text = re.sub(r"^([-+]?\d) (?=[\d.]\d?\b)", r"\1", read.text) if self._is_alone else read.text
        figures, line = figures_in(text), self.line_at(frame.time)
        if (figure := self._chosen(figures, frame.time)) is None:
            return None
        if (confidence := _confidence(read, figure)) < FAINTEST:
            return None
        return Look(figure.text, figure.unit, confidence, line if self._region else part_of(line, figure))

    def _chosen(self, figures: Sequence[Figure], time: float) -> Figure | None:
        """The field's own, among those in its line."""
        if not self._field:
            return max(figures, key=lambda figure: len(figure.text), default=None)
        known = self._field.showing_at(time)
        line, expected = self.line_at(time), known.box_at(time)

        def fit(place: int) -> float:
            figure = figures[place]
            if figure.form != known.figure.form:
                return 0.0
            if self._is_alone:
                return len(figure.text) + 9 * bool(figure.unit and figure.unit == known.figure.unit)
            away = abs(part_of(line, figure).centre[0] - expected.centre[0]) / line.height
            return (
                0.9 * ((place, len(figures)) in self._slots)
                + 0.8 * max(0.0, 1 - away / 2)
                + _agreement(figure.unit, known.figure.unit)
                + _agreement(figure.before, known.figure.before)
            )

        best = max(range(len(figures)), key=fit, default=None)
        return figures[best] if best is not None and fit(best) >= 1 else None


def _agreement(one: str | None, other: str | None) -> float:
    return (0.8 if alike(one, other) else -0.5) if one and other else -0.2 * (bool(one) != bool(other))


def _confidence(read: Recognition, figure: Figure) -> float:
    """Between the mean and the least over the figure's own characters."""
    count = len(read.text)
    own = slice(int(figure.left * count), round(figure.right * count))
    sure = [p for letter, p in zip(read.text[own], read.confidences[own], strict=True) if letter.isdecimal()]
    return (min(sure) + sum(sure) / len(sure)) / 2 if sure else read.confidence


def _quad(box: Box) -> Quad:
    box = box.padded(max(0.0, 0.6 * box.height - box.width) / 2, 0)  # or one digit is taken to run down the picture
    return np.array([[box.x1, box.y1], [box.x2, box.y1], [box.x2, box.y2], [box.x1, box.y2]], np.float32)


def _padded(quad: Quad, across: float, down: float) -> Quad:
    along, downwards = quad[1] - quad[0], quad[3] - quad[0]
    along = along * np.linalg.norm(downwards) / max(1.0, float(np.linalg.norm(along)))
    signs = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]])
    return (quad + signs @ np.array([along * across, downwards * down])).astype(np.float32)
