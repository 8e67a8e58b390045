"""Evidence as pictures."""

import base64
import io
from collections.abc import Sequence
from itertools import count
from pathlib import Path

from PIL import Image, ImageDraw

from readreel.geometry import Box
from readreel.records import Evidence, Frame
from readreel.video import Video

MARK = (255, 214, 0)


def marked(frame: Frame, box: Box, longest_side: int | None = None) -> Image.Image:
    """The frame with the region outlined."""
    picture = frame.picture()
    width = picture.width
    if longest_side:
        picture.thumbnail((longest_side, longest_side))
    return outlined(picture, box.scaled(picture.width / width))


def outlined(picture: Image.Image, box: Box) -> Image.Image:
    line = max(2, max(picture.size) // 320)
    outline = box.padded(line, line).clipped(Box(0, 0, *picture.size))
    ImageDraw.Draw(picture).rectangle(outline.pixels(), outline=MARK, width=line)
    return picture


def data_url(picture: Image.Image) -> str:
    """For a page that needs no other file."""
    file = io.BytesIO()
    picture.save(file, "JPEG", quality=70)
    return f"data:image/jpeg;base64,{base64.b64encode(file.getvalue()).decode()}"


def save_evidence(video: Video, evidence: Sequence[Evidence], folder: Path) -> Path:
    """Writes each frame and crop, the best first, into a new numbered folder inside `folder`, and returns it."""
    folder.mkdir(parents=True, exist_ok=True)
    target = next(path for number in count(1) if not (path := folder / f"question-{number}").exists())
    target.mkdir()
    in_time_order = sorted(enumerate(evidence, 1), key=lambda ranked: ranked[1].time)
    for (rank, item), frame in zip(in_time_order, video.frames_at(e.time for _, e in in_time_order), strict=True):
        marked(frame, item.box).save(target / f"{rank}-frame-{item.time:.2f}s.jpg", quality=92)
        frame.picture(item.crop or item.box).save(target / f"{rank}-crop.jpg", quality=95)
    return target
