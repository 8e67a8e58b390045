"""A clip's views as pictures, each decoded and encoded once."""

from collections.abc import Sequence
from typing import NamedTuple

from cachetools import LRUCache

from readreel.geometry import Box
from readreel.index.clip import Clip
from readreel.models import Encoded, VisionLanguageModel
from readreel.views.colours import Colours, colours_of
from readreel.views.view import View

VIEWS_KEPT = 64
LINES_COLOURED = 40


class _Developed(NamedTuple):
    picture: Encoded
    colours: dict[Box, Colours]


class Gallery:
    def __init__(self, clip: Clip, model: VisionLanguageModel) -> None:
        self._video, self._model = clip.video, model
        self._kept: LRUCache[object, _Developed] = LRUCache(VIEWS_KEPT)

    def clear(self) -> None:
        self._kept.clear()

    def pictures(self, views: Sequence[View]) -> list[Encoded]:
        return [developed.picture for developed in self._developed(views)]

    def colours(self, views: Sequence[View]) -> list[dict[Box, Colours]]:
        """For each view, the colours of its lines, by their boxes."""
        return [developed.colours for developed in self._developed(views)]

    def _developed(self, views: Sequence[View]) -> list[_Developed]:
        ready = {view: kept for view in views if (kept := self._kept.get(_key(view)))}
        for view, frame in self._video.frames_for({view: view.time for view in views if view not in ready}):
            picture, corner = frame.picture(view.crop), (-view.crop.x1, -view.crop.y1)
            lines = [line for line in view.lines if line.box.share_inside(view.crop)][:LINES_COLOURED]
            colours = {line.box: colours_of(picture, line.box.shifted(*corner)) for line in lines}
            ready[view] = self._kept[_key(view)] = _Developed(self._model.encode([picture])[0], colours)
        return [ready[view] for view in views]


def _key(view: View) -> tuple[float, Box, Box]:
    return view.time, view.crop, view.subject
