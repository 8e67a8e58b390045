"""A value over time."""

from collections.abc import Sequence
from typing import NamedTuple

from readreel.errors import UsageError
from readreel.geometry import Box
from readreel.index.clip import Clip
from readreel.models.embedder import Embedder
from readreel.queries.fields import Field, Value, fields_of
from readreel.queries.naming import FITS, scores

TIED = 0.93  # of the best score: higher guesses more often, and lower asks more often
PLAIN_MATCH = 0.55  # a score by words alone that makes the embedder needless
MOST_LISTED = 12


class Series(NamedTuple):
    name: str
    values: list[Value]
    warnings: list[str]


def follow_value(clip: Clip, what: str, region: Box | None = None) -> Series:
    fields = clip.once("fields", lambda: fields_of(clip.scan()))
    if region:
        fields = [field for field in fields if field.box.share_inside(region) >= 0.5]
    fits = scores(fields, what) if what else [1.0] * len(fields)
    if max(fits, default=0) < PLAIN_MATCH:
        fits = scores(fields, what, Embedder())
    best = [field for field, fit in zip(fields, fits, strict=True) if fit >= max(FITS, TIED * max(fits))]
    if len(best) != 1:
        raise UsageError(f"no one value fits {what!r}: name one of {_listed(best or fields)}")
    return Series(best[0].label or what, best[0].values, list(clip.scan().warnings))


def _listed(fields: Sequence[Field]) -> str:
    return "; ".join(f"{field.label} {field.values[0].text}" for field in fields[:MOST_LISTED])
