"""Pictures at the size that a model takes."""

import hashlib
import math
from collections.abc import Mapping
from dataclasses import dataclass

from PIL import Image, ImageDraw, ImageFont, ImageOps

from readreel.errors import ContextOverflowError
from readreel.models.protocol import Picture

PICTURE_PIXELS = 1280 * 720  # about 1,200 tokens for Qwen
CAPTION = 20  # pixels of height for a tile's name


class PictureLimitError(ContextOverflowError):
    """A prompt has more pictures than the `most` that the model takes."""

    def __init__(self, message: str, most: int = 1) -> None:
        super().__init__(message)
        self.most = most


def within(picture: Picture, pixels: float) -> Picture:
    scale = math.sqrt(pixels / (picture.width * picture.height))
    size = max(1, round(picture.width * scale)), max(1, round(picture.height * scale))
    return picture.resize(size, Image.Resampling.LANCZOS) if scale < 1 else picture


def tiled(pictures: Mapping[str, Picture], pixels: float) -> Picture:
    """One picture of about that size with all of these in a grid, each under its name."""
    columns = math.ceil(math.sqrt(len(pictures)))
    rows = math.ceil(len(pictures) / columns)
    height = max(2 * CAPTION, round(math.sqrt(pixels / (columns * rows) * 3 / 4)))
    width = height * 4 // 3
    sheet = Image.new("RGB", (columns * width, rows * height), "white")
    pen, font = ImageDraw.Draw(sheet), ImageFont.load_default(CAPTION - 4)
    for number, (name, picture) in enumerate(pictures.items()):
        x, y = number % columns * width, number // columns * height
        sheet.paste(ImageOps.contain(picture, (width - 4, height - CAPTION)), (x, y + CAPTION))
        pen.text((x + 2, y + 1), name, "black", font)
    return sheet


@dataclass(frozen=True)
class Prepared:
    """A picture at the size that a model takes, named by its content. Its features are computed on first use."""

    key: str
    picture: Picture

    @classmethod
    def of(cls, picture: Picture) -> "Prepared":
        digest = hashlib.sha256(repr(picture.size).encode() + picture.tobytes())
        return cls(digest.hexdigest()[:32], picture)
