"""A clip's views as pictures, each decoded and encoded once."""

from collections.abc import Sequence
from typing import NamedTuple

from readreel.geometry import Box
from readreel.methods.protocol import Clip
from readreel.methods.tracked.colours import Colours, colours_of
from readreel.methods.tracked.views import View
from readreel.models import Encoded, VisionLanguageModel
from readreel.models.memory import Recent

VIEWS_KEPT = 256
LINES_COLOURED = 40


class _Developed(NamedTuple):
    picture: Encoded
    colours: dict[Box, Colours]


class Gallery:
    def __init__(self, clip: Clip, model: VisionLanguageModel) -> None:
        self._video, self._model = clip.video, model
        self._kept: Recent[_Developed] = Recent(VIEWS_KEPT)

    def pictures(self, views: Sequence[View]) -> list[Encoded]:
        return [developed.picture for developed in self._developed(views)]

    def colours(self, views: Sequence[View]) -> list[dict[Box, Colours]]:
        """For each view, the colours of its lines, by their boxes."""
        return [developed.colours for developed in self._developed(views)]

    def _developed(self, views: Sequence[View]) -> list[_Developed]:
        ready = {view: kept for view in views if (kept := self._kept.get(_key(view)))}
        missing = sorted(set(views) - ready.keys(), key=_key)
        for view, frame in zip(missing, self._video.frames_at(view.time for view in missing), strict=True):
            picture, corner = frame.picture(view.crop), (-view.crop.x1, -view.crop.y1)
            lines = view.lines[:LINES_COLOURED]
            colours = {line.box: colours_of(picture, line.box.shifted(*corner)) for line in lines}
            ready[view] = _Developed(self._model.encode([picture])[0], colours)
            self._kept.put(_key(view), ready[view], 1)
        return [ready[view] for view in views]


def _key(view: View) -> tuple[float, Box, Box]:
    return view.time, view.crop, view.subject
