"""The few views that are worth the model's time. Their number does not grow with the video."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from readreel.views.clues import Clues
from readreel.views.gallery import Gallery
from readreel.views.survey import Survey
from readreel.views.view import View
from readreel.words import words

TINT = 2.0  # what the colour that is named adds to a view's promise
COLOUR_CHECKS = 3  # views decoded for each that is kept, when the question names a colour
SAME_CROP, SAME_TIME = 0.7, 0.5  # overlap and seconds, within which two views are one picture


class Room(NamedTuple):
    portraits: int
    close_ups: int  # screens among them
    frames: int


def shortlist(survey: Survey, gallery: Gallery, clues: Clues, promise: NDArray[np.float64], room: Room) -> list[View]:
    """The most promising of each kind first. Frames take up the room that a video with little text leaves."""
    ranked, worth = [survey.views[n] for n in np.argsort(-promise, kind="stable")], dict[View, float]()
    worth.update(zip(survey.views, promise.tolist(), strict=True))

    def best(views: Iterator[View], count: int) -> list[View]:
        top = list(islice(views, count * (COLOUR_CHECKS if clues.colours else 1)))
        if len(top) > count:
            for view, colours in zip(top, gallery.colours(top), strict=True):
                worth[view] += TINT * clues.tint(colours.values())
        return sorted(top, key=lambda view: -worth[view])[:count]

    portraits = best(_with_new_words([view for view in ranked if view.kind == "portrait"]), room.portraits)
    wider = best(_distinct([view for view in ranked if view.kind != "portrait"]), room.close_ups)
    count = min(len(survey.frames), sum(room) - len(portraits) - len(wider))
    frames = [survey.frames[(2 * n + 1) * len(survey.frames) // (2 * count)] for n in range(count)]
    return [*portraits, *_distinct([*wider, *frames])]


def _with_new_words(views: Sequence[View]) -> Iterator[View]:
    said: set[str] = set()
    for view in views:
        if new := set(words(view.reading)) - said:
            said |= new
            yield view


def _distinct(views: Sequence[View]) -> Iterator[View]:
    kept: list[View] = []
    for view in views:
        if not any(view.crop.iou(other.crop) > SAME_CROP and abs(view.time - other.time) < SAME_TIME for other in kept):
            kept.append(view)
            yield view
