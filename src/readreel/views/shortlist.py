"""The few views that are worth the model's time. Their number does not grow with the video."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np

from readreel.views.clues import Clues
from readreel.views.gallery import Gallery
from readreel.views.survey import Survey
from readreel.views.view import View
from readreel.words import words

# What each cue adds to a view's promise, beside a salience of 0 to 1.
OVERLAP, PLACEMENT, MEANING, TINT = 2.0, 0.7, 3.0, 1.0
COLOUR_CHECKS = 3  # views decoded for each that is kept, when the question names a colour


class Room(NamedTuple):
    portraits: int
    close_ups: int
    frames: int


def shortlist(survey: Survey, gallery: Gallery, clues: Clues, room: Room, by_meaning: bool = True) -> list[View]:
    """The most promising of each kind first. Frames take up the room that a video with little text leaves."""
    promise = survey.salience + OVERLAP * clues.overlaps() + PLACEMENT * clues.placements()
    if by_meaning and (len(survey.portraits) > room.portraits or len(survey.close_ups) > room.close_ups):
        promise += MEANING * survey.nearness(clues.phrase)
    ranked = np.argsort(-promise, kind="stable")

    def best(numbers: Iterable[int], count: int) -> list[View]:
        top = {survey.views[n]: promise[n] for n in islice(numbers, count * (COLOUR_CHECKS if clues.colours else 1))}
        if len(top) > count:
            for view, colours in zip(list(top), gallery.colours(list(top)), strict=True):
                top[view] += TINT * clues.tint(colours.values())
        return sorted(top, key=lambda view: -top[view])[:count]

    chosen = best(_with_new_words(survey, ranked[ranked < len(survey.portraits)]), room.portraits)
    chosen += best(ranked[ranked >= len(survey.portraits)], room.close_ups)
    count = min(len(survey.frames), sum(room) - len(chosen))
    return chosen + [survey.frames[(2 * n + 1) * len(survey.frames) // (2 * count)] for n in range(count)]


def _with_new_words(survey: Survey, numbers: Iterable[int]) -> Iterator[int]:
    said: set[str] = set()
    for number in numbers:
        if new := set(words(survey.views[number].reading)) - said:
            said |= new
            yield number
