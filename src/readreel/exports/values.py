"""A series as a table, as CSV or as a plot."""

from collections.abc import Iterator
from typing import Any


def value_table(series: Any) -> Iterator[str]:
    raise NotImplementedError


def value_csv(series: Any) -> Iterator[str]:
    raise NotImplementedError
