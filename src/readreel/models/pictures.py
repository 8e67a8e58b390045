"""Pictures at the size that a model takes."""

import hashlib
import math
from dataclasses import dataclass

from PIL import Image

from readreel.models.protocol import Picture

PICTURE_PIXELS = 1280 * 720  # about 1,200 tokens for Qwen


def within(picture: Picture, pixels: float) -> Picture:
    scale = math.sqrt(pixels / (picture.width * picture.height))
    size = max(1, round(picture.width * scale)), max(1, round(picture.height * scale))
    return picture.resize(size, Image.Resampling.LANCZOS) if scale < 1 else picture


@dataclass(frozen=True)
class Prepared:
    """A picture at the size that a model takes, named by its content. Its features are computed on first use."""

    key: str
    picture: Picture

    @classmethod
    def of(cls, picture: Picture) -> "Prepared":
        digest = hashlib.sha256(repr(picture.size).encode() + picture.tobytes())
        return cls(digest.hexdigest()[:32], picture)
