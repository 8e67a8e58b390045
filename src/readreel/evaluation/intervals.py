"""Bootstrap intervals that resample whole videos, since questions on one video are not independent."""

from collections.abc import Hashable, Sequence

import numpy as np
from numpy.typing import ArrayLike

RESAMPLES = 1000


class Bootstrap:
    def __init__(self, videos: Sequence[Hashable]) -> None:
        """`videos` names each question's video."""
        numbers: dict[Hashable, int] = {}
        self._video = np.array([numbers.setdefault(video, len(numbers)) for video in videos], int)
        self._count = len(numbers)
        rng = np.random.default_rng(0)
        draws = (rng.integers(self._count or 1, size=self._count) for _ in range(RESAMPLES))
        self._weights = np.array([np.bincount(draw, minlength=self._count).astype(np.float32) for draw in draws])

    def interval(self, values: ArrayLike, rows: ArrayLike) -> list[float] | None:
        """The 95% interval of the mean of `values[rows]`, in percent; None if one video holds them all."""
        videos, chosen = self._video[np.asarray(rows)], np.asarray(values)[np.asarray(rows)]
        if videos.min() == videos.max():
            return None
        per_video = np.stack([np.bincount(videos, weights, self._count) for weights in (chosen, None)], -1)
        totals, counts = (self._weights @ per_video.astype(np.float32)).T
        means = 100 * totals[counts > 0] / counts[counts > 0]
        return [round(float(edge), 2) for edge in np.percentile(means, [2.5, 97.5])]
