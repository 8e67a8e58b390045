"""Whether a line has letters that the built-in recogniser cannot spell.

The network gives a blank or a look-alike for such a letter, and is sure of it. Its last features still differ, and a
small classifier tells them apart. `benchmarks/fit_foreign.py` fits it.
"""

from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from readreel.scan.ctc import Steps

WEIGHTS = Path(__file__).with_name("foreign.npz")
SURE = 2.0  # log odds; lower flags more short foreign words, and more logos and mirrored text


def is_foreign(steps: Steps) -> bool:
    weights = _weights()
    hidden = np.maximum(0, steps.features @ weights["hidden"] + weights["hidden_bias"])
    return bool(np.logaddexp.reduce(hidden @ weights["odds"]) + weights["odds_bias"] > SURE)


@cache
def _weights() -> dict[str, Any]:
    with np.load(WEIGHTS) as file:
        return dict(file)
