"""More fonts than readreel's own four."""

from functools import cache
from pathlib import Path

import matplotlib
from PIL import ImageFont


@cache
def font(name: str, size: int) -> ImageFont.FreeTypeFont:
    """A font file, or the name of one that comes with matplotlib."""
    bundled = Path(matplotlib.get_data_path(), f"fonts/ttf/{name}.ttf")
    return ImageFont.truetype(name if Path(name).is_file() else bundled, size)
