"""Finding the thing that a phrase names: by its words in the index, or else by asking the model where it shows."""

from typing import NamedTuple

from readreel.geometry import Box
from readreel.methods.tracked.cues import Cues
from readreel.methods.tracked.inquiry import Inquiry
from readreel.methods.tracked.shortlist import Room
from readreel.methods.tracked.views import Line, View
from readreel.records import Evidence, Track

SIGHTED = 0.75  # how far the model is trusted, at best, to pick the right view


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
    cues = Cues(survey, phrase)
    if not survey.portraits:
        return None
    fits = cues.overlaps() + 0.01 * cues.placements()  # the side or the moment only tells repeats apart
    view = survey.views[int(fits[: len(survey.portraits)].argmax())]
    held = cues.held_by(view.lines)
    if not held or len(held) < share * len(cues.keywords):
        return None
    best = max(view.lines, key=lambda line: cues.overlap([line]))
    others = [line for line in view.lines if cues.held_by([line]) - cues.held_by([best])]
    lines = tuple(line for line in view.lines if line is best or line in others)
    return Place(view, survey.portraits[view], lines, 0.6 + 0.35 * len(held) / len(cues.keywords))


def by_sight(inquiry: Inquiry, phrase: str) -> Place:
    survey = inquiry.survey
    views = inquiry.shortlist(Cues(survey, phrase), Room(portraits=4, close_ups=0, frames=1))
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
