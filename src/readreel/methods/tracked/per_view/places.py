"""Where the thing is that a phrase names, and the text that lies beside it."""

import math
from collections.abc import Iterator
from typing import NamedTuple

from readreel.answer import Evidence
from readreel.errors import UsageError
from readreel.geometry import Box
from readreel.methods.tracked.per_view.inquiry import Inquiry
from readreel.queries.search import Search
from readreel.views.clues import Clues
from readreel.views.english import keywords, moment_in
from readreel.views.shortlist import Room
from readreel.views.view import Line, View
from readreel.words import fold, squeezed, words

MOST_PLACES = 200
ABOUT = 1.0  # seconds by which a time that is named may be off
TIED = 0.9  # of the best fit: places that fit this well are sightings of the same thing
VERY_WORDS = 0.75  # the fit of a phrase that is all there, without a slip in a short word
SURE_ENOUGH = 0.5  # a fit by words that saves asking the model
SIGHTED = 0.6  # the fit of the model's firmest yes
NEAR_MEANING = 0.5  # a cosine, from which a sign says the phrase in other words
REACH = 6  # line heights
HEADINGS = {"above": (0, -1), "below": (0, 1), "left_of": (-1, 0), "right_of": (1, 0)}
_WAYS = {"before": ("above", "left_of"), "after": ("below", "right_of"), "beside": tuple(HEADINGS)}


class Place(NamedTuple):
    """`lines` hold the phrase's words, and a thing without words has none. `fit` is from 0 to 1."""

    view: View
    lines: tuple[Line, ...]
    fit: float

    @property
    def evidence(self) -> Evidence:
        return self.view.evidence(self.lines, self.fit)

    @property
    def box(self) -> Box:
        return self.evidence.box

    @property
    def start(self) -> float:
        return min((line.track.reading_at(self.view.time).start for line in self.lines), default=self.view.start)

    @property
    def end(self) -> float:
        return max((line.track.reading_at(self.view.time).end for line in self.lines), default=self.view.end)


def written(inquiry: Inquiry, phrase: str) -> list[Place]:
    """The places whose text fits best, the likeliest first: by the very words, by some of them, or by meaning."""
    places = [*_by_search(inquiry, phrase), *_by_keywords(inquiry, phrase)] or _by_meaning(inquiry, phrase)
    if (time := inquiry.plan.time) is not None:
        places = [place for place in places if place.start - ABOUT <= time <= place.end + ABOUT]
    best, clues = max((place.fit for place in places), default=0), Clues(inquiry.survey, phrase, moment_in(phrase))
    tied = (place for place in places if place.fit >= TIED * best)
    return sorted(tied, key=lambda place: -place.fit - 0.1 * clues.placement(place.box, place.view.time))


def located(inquiry: Inquiry, phrase: str) -> list[Place]:
    """`written`, or for a thing without words the view in which the model sees it best."""
    places = written(inquiry, phrase)
    if places and places[0].fit >= SURE_ENOUGH:
        return places
    views = inquiry.shortlist(Room(portraits=3, close_ups=0, frames=1), phrase)
    views = [part for view in views for part in (_halves(view) if view.kind == "frame" else [view])]
    assents = inquiry.assent(views, f"Does this image show {phrase}?")
    seen = Place(views[assents.index(max(assents))], (), SIGHTED * max(0.0, 0.5 + max(assents)) / 1.5)
    return places if places and places[0].fit >= seen.fit / 2 else [seen]


def _by_search(inquiry: Inquiry, phrase: str) -> Iterator[Place]:
    try:
        hits = list(Search(phrase, overlays=True).hits(inquiry.survey.catalogue, ""))
    except UsageError:  # it has no letters, or too many to be on a sign
        return
    best = max((hit.score for hit in hits), default=0)
    hits = sorted((hit for hit in hits if hit.score >= TIED * best and keywords(phrase)), key=lambda hit: hit.start)
    del hits[MOST_PLACES // 2 : -MOST_PLACES // 2]  # a question is about the first few or the last few
    for hit in hits:
        rows = inquiry.survey.scenery.rows_at(hit.time, hit.box.padded(hit.box.height / 4, hit.box.height / 4))
        if rows:
            view = inquiry.survey.scenery.portrait_of(rows, hit.time)
            # A slip in a word of one or two letters makes another name: "Gate B" for "Gate A".
            is_other = hit.score < 1 and not {word for word in words(phrase) if len(word) < 3} <= {*words(hit.text)}
            yield Place(view, tuple(view.lines), hit.score**2 / (1 + is_other))


def _by_keywords(inquiry: Inquiry, phrase: str) -> Iterator[Place]:
    survey, clues = inquiry.survey, Clues(inquiry.survey, phrase)
    overlaps = clues.overlaps()[: len(survey.portraits) + len(survey.screens)]
    for number in (-overlaps).argsort(kind="stable")[:MOST_PLACES]:
        if overlaps[number]:
            view = survey.views[number]
            best = max(view.lines, key=lambda line: clues.overlap([line]))
            lines = tuple(line for line in view.lines if line is best or clues.held_by([line]) - clues.held_by([best]))
            exact = sum(word in squeezed(view.reading) for word in clues.held_by(lines))
            share = (len(clues.held_by(lines)) + exact) / 2 / len(clues.keywords)
            together = 1 if len(lines) == 1 else 0.5 + 0.35 * clues.nearby(best.box, lines) / clues.overlap(lines)
            yield Place(view, lines, 0.85 * share * together)


def _by_meaning(inquiry: Inquiry, phrase: str) -> list[Place]:
    nearness = inquiry.survey.nearness(phrase)[: len(inquiry.survey.portraits)].tolist()
    near = ((view, cosine) for view, cosine in zip(inquiry.survey.portraits, nearness, strict=True))
    return [Place(view, tuple(view.lines), 0.8 * cosine) for view, cosine in near if cosine >= NEAR_MEANING]


def _halves(frame: View) -> list[View]:
    middle = round(frame.crop.centre[0])
    halves = frame.crop._replace(x2=middle), frame.crop._replace(x1=middle)
    return [View("frame", frame.time, half, half, ()) for half in halves if half.area] or [frame]


def pointed_at(inquiry: Inquiry) -> list[Place]:
    """The text that stands to the anchor as the plan says: the next line that way, or the next sign or slide."""
    plan = inquiry.plan
    if (plan.end or plan.rank) and plan.expects == "title":
        return _nth_slide(inquiry, plan.rank or -plan.end)
    ways = _WAYS.get(plan.which, (plan.which,) if plan.which in HEADINGS else ())
    anchors = written(inquiry, plan.anchor) if ways and plan.anchor else []
    relation = words(fold(plan.question).partition(fold(plan.anchor) or "?")[0])[-1:]
    # The word for the relation may be the sign's own, as in "children under 12".
    if not anchors or any(({plan.which, *relation} - {"the", "of"}) & {*words(line.text)} for line in anchors[0].lines):
        return []
    anchor, scenery = anchors[0], inquiry.survey.scenery
    slides = [view for view in inquiry.survey.screens if view.start <= anchor.view.time <= view.end]
    slides = [view for view in slides if squeezed(anchor.lines[0].text) in squeezed(view.reading)]
    if plan.which in ("before", "after") and (following := _next_slide(inquiry)):
        return following
    around = slides[0] if slides else scenery.whole(anchor.view.time)
    others = [line for line in around.lines if line.box.share_inside(anchor.box) < 0.7]
    places, reach = [], math.inf if around.kind == "screen" else REACH
    for way in ways:
        if reachable := [(gap, line) for line in others if (gap := _gap(anchor.box, line.box, way, reach))]:
            _, nearest = min(reachable, key=lambda pair: pair[0])
            places.append(Place(scenery.portrait_of([(nearest,)], around.time), (nearest,), anchor.fit))
    if plan.which in ("before", "after") and not (slides and places):
        places += _next_sign(inquiry, min(anchors, key=lambda place: place.start))
    return places


def _nth_slide(inquiry: Inquiry, rank: int) -> list[Place]:
    slides = list(inquiry.survey.screens)
    return [_heading(inquiry, slides[rank - (rank > 0)], VERY_WORDS)] if abs(rank) <= len(slides) else []


def _next_slide(inquiry: Inquiry) -> list[Place]:
    """Its title, if the anchor is the title of another."""
    slides, clues = list(inquiry.survey.screens), Clues(inquiry.survey, inquiry.plan.anchor)
    titled = [view for view in slides if 0 < len(clues.held_by(title_of(view))) == len(clues.keywords)]
    others = [view for view in slides if view not in titled]
    return _next(inquiry, others, titled[0].start, 1.0) if titled else []


def _next_sign(inquiry: Inquiry, anchor: Place) -> list[Place]:
    views = [view for view, sign in inquiry.survey.portraits.items() if sign.id and not sign.overlay]
    others = [view for view in views if squeezed(anchor.evidence.text) not in squeezed(view.reading)]
    return _next(inquiry, others, anchor.start, anchor.fit)


def _next(inquiry: Inquiry, views: list[View], since: float, fit: float) -> list[Place]:
    way = 1 if inquiry.plan.which == "after" else -1
    onward = [view for view in views if way * (view.start - since) > 0]
    if not (view := min(onward, key=lambda view: way * view.start, default=None)):
        return []
    return [_heading(inquiry, view, fit)]


def _heading(inquiry: Inquiry, view: View, fit: float) -> Place:
    """A slide's title, or all of a sign."""
    lines = title_of(view) if view.kind == "screen" else tuple(view.lines)
    return Place(inquiry.survey.scenery.portrait_of([lines], view.time), lines, fit)


def title_of(view: View) -> tuple[Line, ...]:
    """The largest of the top rows; where they are alike, the first."""
    rows = [row for row in view.rows[:3] if sum(map(str.isalpha, "".join(line.text for line in row))) > 2]
    tallest = max((line.height for row in rows for line in row), default=0)
    return next((row for row in rows if max(line.height for line in row) > 0.8 * tallest), view.rows[0])


def _gap(anchor: Box, other: Box, way: str, reach: float) -> float | None:
    """How far off `other` is, if it lies that way and in line with the anchor. Boxes of slanted lines overlap."""
    axis = int(HEADINGS[way][0] == 0)
    gaps = anchor.gaps(other)
    onward = (other.centre[axis] - anchor.centre[axis]) * HEADINGS[way][axis]
    clear = onward > 0.3 * (anchor.height if axis else anchor.width)
    return onward if clear and gaps[1 - axis] < 0 and gaps[axis] < reach * max(anchor.height, other.height) else None
