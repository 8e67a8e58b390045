"""The text that lies above, below or beside another, for questions that point at their answer that way."""

from readreel.geometry import Box
from readreel.methods.tracked.inquiry import Inquiry
from readreel.methods.tracked.locating import by_words
from readreel.methods.tracked.phrasing import DIRECTIONS, relation_in
from readreel.methods.tracked.views import Line, View

REACH = 6  # line heights


def pointed_at(inquiry: Inquiry, question: str) -> list[View]:
    """A portrait of the nearest line in each direction that the question allows."""
    direction, phrase = relation_in(question) or ("", "")
    anchor = by_words(inquiry, phrase) if phrase and "geometry" not in inquiry.without else None
    if not anchor:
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
