"""A contact sheet: one page, needing nothing else, with a picture of each row so that a person can check it."""

import os
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from urllib.parse import quote

from jinja2 import Environment, PackageLoader, StrictUndefined

from readreel import progress
from readreel.errors import VideoError
from readreel.exports.evidence import outlined
from readreel.frame import Frame
from readreel.geometry import Box
from readreel.jpeg import data_url
from readreel.queries.hits import Hit
from readreel.timecodes import format_time
from readreel.video import Video
from readreel.words import printable

PICTURE = 300, 180


def templates(package: str) -> Environment:
    """Escaping leaves control characters alone, so they are taken out of every value too."""
    environment = Environment(
        loader=PackageLoader(package, "."),
        autoescape=True,
        undefined=StrictUndefined,
        finalize=lambda value: value if hasattr(value, "__html__") else printable(str(value)),
    )
    environment.filters["time"] = format_time
    return environment


def sheet(title: str, hits: Sequence[Hit], warnings: Sequence[str] = (), folder: Path = Path()) -> Iterator[str]:
    """The page in pieces. Its links to the videos hold if it is saved in `folder`."""
    environment = templates("readreel.exports")
    environment.filters["link"] = lambda video: quote(os.fsencode(Path(os.path.relpath(video, folder)).as_posix()))
    pictures, failures = _pictures(hits)
    template = environment.get_template("sheet.html.jinja")
    return template.generate(title=title, hits=hits, pictures=pictures, warnings=[*warnings, *failures])


def _pictures(hits: Sequence[Hit]) -> tuple[dict[int, str], list[str]]:
    by_video: dict[str, dict[int, float]] = defaultdict(dict)
    for index, hit in enumerate(hits):
        by_video[hit.video][index] = hit.time
    pictures, failures = dict[int, str](), []
    for video, times in progress.counted(by_video.items(), "Drawing the sheet", len(by_video)):
        try:
            pictures |= {index: _crop(frame, hits[index].box) for index, frame in Video(video).frames_for(times)}
        except VideoError as error:
            failures.append(str(error))
    return pictures, failures


def _crop(frame: Frame, box: Box) -> str:
    width, height = PICTURE
    scale = max(1.2 * box.width / width, 1.5 * box.height / height, 0.3)
    crop = Box(*Box.centred(*box.centre, scale * width, scale * height).moved_inside(frame.bounds).pixels())
    zoom = min(width / crop.width, height / crop.height)
    picture = frame.picture(crop).resize((max(1, round(crop.width * zoom)), max(1, round(crop.height * zoom))))
    return data_url(outlined(picture, box.shifted(-crop.x1, -crop.y1).scaled(zoom)))
