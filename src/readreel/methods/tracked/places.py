"""Where the thing is that a phrase names, and the text that lies beside it."""

from typing import NamedTuple

from readreel.answer import Evidence
from readreel.geometry import Box
from readreel.methods.tracked.inquiry import Inquiry
from readreel.timeline import Track
from readreel.views.clues import Clues
from readreel.views.english import DIRECTIONS, relation_in
from readreel.views.shortlist import Room
from readreel.views.view import Line, View
from readreel.words import fold

SIGHTED = 0.75  # how far the model is trusted, at best, to pick the right view
REACH = 6  # line heights


class Place(NamedTuple):
    """`sign` is None for a thing without words, and `lines` are those that hold the phrase's words."""

    view: View
    sign: Track | None
    lines: tuple[Line, ...]
    sureness: float

    @property
    def box(self) -> Box:
        return self.evidence.box

    @property
    def evidence(self) -> Evidence:
        return self.view.evidence(self.lines, self.sureness)


def by_words(inquiry: Inquiry, phrase: str, share: float = 0.5) -> Place | None:
    """The most telling sign among those that hold most of the phrase's keywords, and at least `share` of them."""
    survey = inquiry.survey
    clues = Clues(survey, phrase)
    if not survey.portraits:
        return None
    fits = clues.overlaps() + 0.01 * clues.placements()  # the side or the moment only tells repeats apart
    view = survey.views[int(fits[: len(survey.portraits)].argmax())]
    held = clues.held_by(view.lines)
    if not held or len(held) < share * len(clues.keywords):
        return None
    best = max(view.lines, key=lambda line: clues.overlap([line]))
    others = [line for line in view.lines if clues.held_by([line]) - clues.held_by([best])]
    lines = tuple(line for line in view.lines if line is best or line in others)
    return Place(view, survey.portraits[view], lines, 0.6 + 0.35 * len(held) / len(clues.keywords))


def by_sight(inquiry: Inquiry, phrase: str) -> Place:
    survey = inquiry.survey
    views = inquiry.shortlist(Clues(survey, phrase), Room(portraits=4, close_ups=0, frames=1))
    views = [part for view in views for part in (_halves(view) if view.kind == "frame" else [view])]
    yeses = inquiry.scores(views, f"Does this image show {phrase}?")
    view = views[yeses.index(max(yeses))]
    return Place(view, survey.portraits.get(view), (), SIGHTED * max(yeses))


def locate(inquiry: Inquiry, phrase: str) -> Place:
    return by_words(inquiry, phrase) or by_sight(inquiry, phrase)


def _halves(frame: View) -> list[View]:
    middle = round(frame.crop.centre[0])
    halves = frame.crop._replace(x2=middle), frame.crop._replace(x1=middle)
    return [View("frame", frame.time, half, half, ()) for half in halves if half.area] or [frame]


def pointed_at(inquiry: Inquiry, question: str) -> list[View]:
    """A portrait of the nearest line in each direction that the question allows."""
    direction, word, phrase = relation_in(question)
    anchor = by_words(inquiry, phrase) if phrase and "geometry" not in inquiry.without else None
    if not anchor or any(word in fold(line.text) for line in anchor.lines):  # "under" may be the sign's own word
        return []
    scenery, time = inquiry.survey.scenery, anchor.view.time
    others = [line for row in scenery.rows_at(time, scenery.frame) for line in row if not _is_among(line, anchor.lines)]
    views = []
    for heading in ("left", "right") if direction == "beside" else (direction,):
        reachable = [(gap, line) for line in others if (gap := _gap(anchor.box, line.box, heading)) is not None]
        if reachable:
            _, nearest = min(reachable, key=lambda pair: pair[0])
            views.append(scenery.portrait_of([(nearest,)], time))
    return views


def _is_among(line: Line, lines: tuple[Line, ...]) -> bool:
    return any(line.track is other.track for other in lines)


def _gap(anchor: Box, other: Box, heading: str) -> float | None:
    """How far off `other` is, if it lies that way and in line with the anchor. Boxes of slanted lines overlap."""
    axis = int(DIRECTIONS[heading][0] == 0)
    gaps = anchor.gaps(other)
    onward = (other.centre[axis] - anchor.centre[axis]) * DIRECTIONS[heading][axis]
    clear = onward > 0.3 * (anchor.height if axis else anchor.width)
    return onward if clear and gaps[1 - axis] < 0 and gaps[axis] < REACH * max(anchor.height, other.height) else None
