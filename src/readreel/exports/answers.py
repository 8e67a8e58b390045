"""Answers as text or as CSV."""

from collections.abc import Iterator
from typing import Any


def answer_table(answers: Any) -> Iterator[str]:
    raise NotImplementedError


def answer_csv(answers: Any) -> Iterator[str]:
    raise NotImplementedError
