"""The adaptive windowing mechanism (section 3.2 of the paper)."""

from collections.abc import Sequence
from itertools import product

from readreel.geometry import Box


def corner_window(frame: Box, right: bool, bottom: bool, share: float) -> Box:
    """The window in that corner whose sides are `share` of the frame's."""
    x1, x2 = (frame.x2 * (1 - share), frame.x2) if right else (0.0, frame.x2 * share)
    y1, y2 = (frame.y2 * (1 - share), frame.y2) if bottom else (0.0, frame.y2 * share)
    return Box(x1, y1, x2, y2)


def text_windows(frame: Box, lines: Sequence[Box], alpha: float, adaptive: bool = True) -> list[Box]:
    """The corner windows that hold text, each grown once so that no line it first touched is cut."""
    windows = []
    for bottom, right in product((False, True), repeat=2):
        if touched := [line for line in lines if line.overlaps(corner_window(frame, right, bottom, alpha))]:
            text = Box.around(touched)
            across = (frame.x2 - text.x1 if right else text.x2) / frame.x2
            down = (frame.y2 - text.y1 if bottom else text.y2) / frame.y2
            windows.append(corner_window(frame, right, bottom, min(1, max(alpha, across, down)) if adaptive else alpha))
    return list(dict.fromkeys(windows))
