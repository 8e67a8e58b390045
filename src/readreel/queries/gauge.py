"""One field's place in the picture, and what it says in a frame."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from readreel.frame import Frame
from readreel.geometry import Box
from readreel.queries.fields import Field, alike, median_box, part_of
from readreel.queries.figures import Figure, figures_like, fullest
from readreel.scan.spotter import Quad, Recognition, TextSpotter, upright_box

SURE = 0.93  # two framings that agree this surely need no third
FAINTEST = 0.6  # a lower confidence is the recogniser's guess at something else
MOST_LOOKS = 5
REFRAMED = 4  # looks that have not settled it, after which the line is detected afresh: it may have grown or moved
LEARNING = 0.3  # how quickly a framing that fails falls behind the others
_LONE_DIGITS = dict.fromkeys("Oo〇", "0") | dict.fromkeys("Il|", "1")  # noqa: RUF001
DETECTED_HEIGHT = 32  # pixels to which a line is scaled for the detector


class Framing(NamedTuple):
    """Margins in line heights, around the line's box or around just the rows that have ink."""

    across: float
    down: float
    to_ink: bool = False


#: A misreading seldom survives a change of framing.
FRAMINGS = (
    Framing(0.15, 0.0),
    Framing(0.3, 0.1, to_ink=True),
    Framing(0.5, 0.12),
    Framing(0.15, 0.03, to_ink=True),
    Framing(0.3, -0.08),
    Framing(0.6, 0.25, to_ink=True),
    Framing(0.0, 0.22),
)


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
        self._model = fullest(each.track.reading_at(each.start).text for each in showings)
        self._is_alone = not field or bool(region) or field.is_alone
        self._merits = dict.fromkeys(FRAMINGS, SURE)
        self._fixed = region
        if field and field.stays_put:
            lines = [line for _, line in field.snug_lines]
            around, usual = Box.around([*lines, *filter(None, [region])]), region or median_box(lines)
            self._fixed = around._replace(y1=usual.y1, y2=usual.y2)  # as wide as its longest value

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

    def read(self, frames: Sequence[Frame], expected: str | None = None) -> Look | None:
        """The vote over frames that look the same. None if the value is not there."""
        looks: dict[Framing, Look | None] = {}
        for framing, look in self._looks(frames):
            looks[framing] = look
            texts = {each.text for each in looks.values() if each}
            sure = sum(each.confidence >= SURE for each in looks.values() if each)
            if (len(texts) == 1 and sure >= 2 - (expected in texts)) or (
                not texts and len(looks) >= REFRAMED and self._field
            ):
                break
        votes: dict[str, list[Look]] = defaultdict(list)
        for look in filter(None, looks.values()):
            votes[look.text].append(look)
        weights = {text: sum(map(_weight, same)) for text, same in votes.items()}
        agreed = votes[max(weights, key=weights.__getitem__)] if votes else []
        if not agreed or (len(agreed) == 1 and agreed[0].confidence < SURE):
            return None
        for framing, look in looks.items():
            self._merits[framing] += LEARNING * (
                (look.confidence if look in agreed and look else 0) - self._merits[framing]
            )
        best = max(agreed, key=lambda look: (look.unit is not None, look.confidence))
        share = weights[best.text] / sum(weights.values())
        backed = len(agreed) > 1 or len(looks) == 1
        return best._replace(
            confidence=max(look.confidence for look in agreed) * min(1, share / 0.7) * (1 if backed else 0.9)
        )

    def _looks(self, frames: Sequence[Frame]) -> Iterator[tuple[Framing, Look | None]]:
        """In the framings that have served best so far."""
        found = None if self._fixed else self._detected(frames[0])
        for number, framing in enumerate(sorted(FRAMINGS, key=lambda each: -self._merits[each])[:MOST_LOOKS]):
            frame = frames[number % len(frames)]
            if number == REFRAMED and self._fixed:
                found = self._detected(frame)
            line = self.line_at(frame.time)
            if framing.to_ink and (found is None or self._fixed):
                quad = _quad(_inked(frame, line))
            else:
                quad = _quad(line) if found is None else found
            yield framing, self._look(frame, _padded(quad, framing.across / (2 if self._region else 1), framing.down))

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
        text = _LONE_DIGITS.get(text, text)
        figures, line = figures_like(text, self._model), self.line_at(frame.time)
        if (figure := self._chosen(figures, frame.time)) is None:
            return None
        if (confidence := _confidence(read, figure)) < FAINTEST:
            return None
        if self._field and (known := self._field.showing_at(frame.time)).figure.text == figure.text:
            line = known.track.box_at(frame.time)  # the fixed box may be wider than this text
        return Look(figure.text, figure.unit, confidence, self._region or part_of(line, figure))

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
                is_renamed = min(len(figure.before), len(known.figure.before)) > 2 and not alike(
                    figure.before, known.figure.before
                )
                marks = (figure.unit, known.figure.unit), (figure.before, known.figure.before)
                return 0.0 if is_renamed else len(figure.text) + 9 * any(one and one == own for one, own in marks)
            found = part_of(line, figure)
            away = min(abs(found.x1 - expected.x1), abs(found.x2 - expected.x2)) / line.height
            return (
                float((place, len(figures)) in self._slots or figure.form != "number")
                + 0.45 * (place == known.place)
                + 0.8 * max(0.0, 1 - away / 2)
                + _agreement(figure.unit, known.figure.unit)
                + _agreement(figure.before, known.figure.before)
            )

        best = max(range(len(figures)), key=fit, default=None)
        return figures[best] if best is not None and fit(best) >= 1 else None


def _weight(look: Look) -> float:
    """A point or a minus sign is more often missed than imagined."""
    return look.confidence**4 * (1.6 if re.search("[-.,:]", look.text) else 1)


def _agreement(one: str | None, other: str | None) -> float:
    return (0.8 if alike(one, other) else -0.5) if one and other else -0.2 * (bool(one) != bool(other))


def _confidence(read: Recognition, figure: Figure) -> float:
    """Between the mean and the least over the figure's own characters."""
    count = len(read.text)
    own = slice(int(figure.left * count), round(figure.right * count))
    sure = [p for letter, p in zip(read.text[own], read.confidences[own], strict=True) if letter.isdecimal()]
    return (min(sure) + sum(sure) / len(sure)) / 2 if sure else read.confidence


def _inked(frame: Frame, box: Box) -> Box:
    """Without the margins, and without the edges of the lines above and below."""
    inside = Box(*box.clipped(frame.bounds).pixels())
    if min(inside.width, inside.height) < 6:
        return box
    edges = np.abs(np.diff(frame.grey[inside.slices()].astype(np.int16))).mean(1)
    third = len(edges) // 3

    def margin(rows: NDArray[np.float64]) -> int:
        quiet = rows[:third].min() + 0.2 * max(0, np.median(rows[third:-third]) - rows[:third].min())
        last = int(np.flatnonzero(rows[:third] <= quiet)[-1])
        return last + 1 if rows[last] < 0.5 * np.median(rows[third:-third]) else 0

    return box._replace(y1=inside.y1 + margin(edges), y2=inside.y2 - margin(edges[::-1]))


def _quad(box: Box) -> Quad:
    box = box.padded(max(0.0, 0.6 * box.height - box.width) / 2, 0)  # or one digit is taken to run down the picture
    return np.array([[box.x1, box.y1], [box.x2, box.y1], [box.x2, box.y2], [box.x1, box.y2]], np.float32)


def _padded(quad: Quad, across: float, down: float) -> Quad:
    along, downwards = quad[1] - quad[0], quad[3] - quad[0]
    along = along * np.linalg.norm(downwards) / max(1.0, float(np.linalg.norm(along)))
    signs = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]])
    return np.array(quad + signs @ np.array([along * across, downwards * down]), np.float32)
