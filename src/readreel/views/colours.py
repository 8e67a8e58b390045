"""The colours of a line's letters and of what they are written on."""

import colorsys
from bisect import bisect
from typing import NamedTuple

import numpy as np
from PIL import Image

from readreel.geometry import Box

_HUES = (15, 42, 70, 172, 260, 300, 340), ("red", "orange", "yellow", "green", "blue", "purple", "pink", "red")


class Colours(NamedTuple):
    ink: str
    ground: str


def colours_of(picture: Image.Image, line: Box) -> Colours:
    """The ground is what the box's edge is made of, and the ink is what differs most from it."""
    patch = picture.crop(line.clipped(Box(0, 0, *picture.size)).pixels())
    patch.thumbnail((256, 48))
    pixels = np.asarray(patch, float)
    ground = np.median(np.concatenate([pixels[0], pixels[-1], pixels[:, 0], pixels[:, -1]]), 0)
    distances = np.abs(pixels - ground).sum(-1)
    ink = np.median(pixels[distances >= np.quantile(distances, 0.88)], 0)
    return Colours(_name(ink, ground), _name(ground, ink))


def _name(colour: np.ndarray, other: np.ndarray) -> str:
    """Light varies too much for white and black to be absolute, so they are told by the other colour."""
    hue, saturation, value = colorsys.rgb_to_hsv(*colour / 255)
    lighter = colour.sum() > other.sum()
    if saturation < (0.33 if lighter else 0.25) or value < 0.22:
        return "white" if lighter else "black"
    return _HUES[1][bisect(_HUES[0], 360 * hue)]
