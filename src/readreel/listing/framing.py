"""A sign's portrait without its neighbours, which a model would judge in its place."""

from dataclasses import replace

from readreel.geometry import Box
from readreel.methods.tracked.views import Scenery, View
from readreel.records import Sign


def portrait_alone(scenery: Scenery, sign: Sign) -> View:
    view = scenery.portrait(sign)
    crop = view.crop
    for row in scenery.rows_at(view.time, scenery.frame):
        for line in row:
            if line.track.id not in sign.tracks and not line.track.overlay and line.box.share_inside(crop) > 0.3:
                crop = _without(crop, line.box, view.subject)
    return replace(view, crop=crop)


def _without(crop: Box, other: Box, subject: Box) -> Box:
    """The largest part of the crop that lies to one side of `other` and holds the subject, if there is one."""
    x1, y1, x2, y2 = other.pixels()
    parts = crop._replace(x2=x1), crop._replace(y2=y1), crop._replace(x1=x2), crop._replace(y1=y2)
    holding = (part.clipped(crop) for part in parts if subject.clipped(crop).share_inside(part) > 0.9)
    return max(holding, key=lambda part: part.area, default=crop)
