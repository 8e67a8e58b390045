"""How hard a scan looks."""

import math
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Effort:
    interval: float  # seconds between looks while the whole picture moves
    pixels: tuple[float, ...]  # the sizes at which a moving picture is searched, in turn
    tiles: int  # second looks in each frame
    close_looks: bool  # whether a picture at rest is searched at full size
    smallest: float = 0.0  # of the picture's shorter side: smaller lines are not read
    screens: bool = True
    # Times its height, within a line. A stamp's fields lie far apart, but what is far from a subtitle is a logo.
    widest_space: float = field(default=math.inf, repr=False)


# No one size finds both large and small text, and taking turns costs no more than a middling size does.
THOROUGH = Effort(0.35, (900_000, 300_000), 1, True)
FAST = Effort(1.0, (300_000,), 0, False)
CAPTIONS = Effort(0.4, (330_000,), 0, False, 0.028, screens=False, widest_space=2.0)
