"""Bootstrap intervals that resample whole videos, since questions on one video are not independent."""

from collections.abc import Hashable, Sequence

import numpy as np
from numpy.typing import ArrayLike

RESAMPLES = 1000
DRAWS_AT_ONCE = 200_000


class Bootstrap:
    def __init__(self, videos: Sequence[Hashable]) -> None:
        """`videos` names each question's video."""
        numbers: dict[Hashable, int] = {}
        self._video = np.array([numbers.setdefault(video, len(numbers)) for video in videos], int)

    def interval(self, values: ArrayLike, rows: ArrayLike) -> list[float] | None:
        """The 95% interval of the mean of `values[rows]`, in percent; None if one video holds them all."""
        return self.intervals([values], rows)[0]

    def intervals(self, columns: Sequence[ArrayLike], rows: ArrayLike) -> list[list[float] | None]:
        """Each column's, from the same draws. Only the videos of `rows` are drawn, so a small group costs little."""
        rows = np.asarray(rows)
        present, videos = np.unique(self._video[rows], return_inverse=True)
        if (count := len(present)) == 1:
            return [None] * len(columns)
        sums = [np.bincount(videos, np.asarray(values)[rows]) for values in columns]
        per_video = np.stack([*sums, np.bincount(videos)], -1)
        rng, batch, batches = np.random.default_rng(0), max(1, DRAWS_AT_ONCE // count), []
        for done in range(0, RESAMPLES, batch):
            size = min(batch, RESAMPLES - done)
            draws = rng.integers(count, size=(size, count)) + count * np.arange(size)[:, None]
            batches.append(np.bincount(draws.ravel(), minlength=draws.size).reshape(draws.shape) @ per_video)
        totals = np.concatenate(batches)
        edges = np.percentile(100 * totals[:, :-1] / totals[:, -1:], [2.5, 97.5], axis=0)
        return [[round(float(edge), 2) for edge in pair] for pair in edges.T]
