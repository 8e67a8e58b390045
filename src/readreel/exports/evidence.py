"""Evidence as pictures."""

from collections.abc import Sequence
from contextlib import suppress
from itertools import count
from pathlib import Path

from PIL import Image, ImageDraw

from readreel.answer import Evidence
from readreel.frame import Frame
from readreel.geometry import Box
from readreel.jpeg import jpeg
from readreel.safe_files import replacing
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


def save_evidence(video: Video, evidence: Sequence[Evidence], folder: Path) -> Path:
    """Writes each frame and crop, the best first, into a new numbered folder inside `folder`, and returns it."""
    target = _new_folder(folder)
    for rank, frame in video.frames_for({rank: item.time for rank, item in enumerate(evidence, 1)}):
        item = evidence[rank - 1]
        pictures = {f"frame-{item.time:.2f}s": marked(frame, item.box), "crop": frame.picture(item.crop or item.box)}
        for name, picture in pictures.items():
            with replacing(target / f"{rank}-{name}.jpg") as draft:
                draft.write_bytes(jpeg(picture, quality=95))
    return target


def _new_folder(parent: Path) -> Path:
    for number in count(1):
        with suppress(FileExistsError):
            (folder := parent / f"question-{number}").mkdir(parents=True)
            break
    return folder
