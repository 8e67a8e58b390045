"""A board's face, drawn flat."""

from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont

from readreel.geometry import Box
from readreel.synthetic.scene import COLOURS, Board

PIXELS_PER_METRE = 140


class Face(NamedTuple):
    pixels: NDArray[np.uint8]
    lines: list[Box]


@cache
def font(name: str, size: int) -> ImageFont.FreeTypeFont:
    """One of the DejaVu fonts that come with readreel, so that every machine draws the same clip."""
    return ImageFont.FreeTypeFont(Path(__file__).with_name("fonts") / f"{name}.ttf", size)


def draw_face(board: Board) -> Face:
    width, height = round(board.width * PIXELS_PER_METRE), round(board.height * PIXELS_PER_METRE)
    ink = COLOURS["black" if board.colour in ("white", "yellow") else "white"]
    image = Image.new("RGB", (width, height), COLOURS[board.colour])
    pen = ImageDraw.Draw(image)
    pen.rounded_rectangle((4, 4, width - 5, height - 5), 10, outline=ink, width=3)
    weights = {"speed limit": (1, 1, 1.9), "shop": (1.3, 1)}.get(board.kind, (1,) * len(board.lines))
    top, boxes = 12.0, []
    for line, weight in zip(board.lines, weights, strict=True):
        row = (height - 24) * weight / sum(weights)
        size = int(min(0.8 * row, 100 * (width - 36) / font(board.font, 100).getlength(line)))
        centre = width / 2, top + row / 2
        pen.text(centre, line, ink, font(board.font, size), anchor="mm")
        boxes.append(Box(*pen.textbbox(centre, line, font(board.font, size), anchor="mm")))
        top += row
    return Face(np.asarray(image), boxes)
