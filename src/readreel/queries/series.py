"""A value over time."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import partial
from itertools import combinations
from typing import NamedTuple

from readreel import progress
from readreel.errors import DataError, UsageError
from readreel.frame import reported
from readreel.geometry import Box
from readreel.index.clip import Clip
from readreel.models.embedder import Embedder
from readreel.queries.fields import LAPSE, Field, Value, as_log, fields_of, joined
from readreel.queries.figures import decimal_mark, value_of
from readreel.queries.gauge import SURE, Gauge, Look
from readreel.queries.naming import FITS, scores
from readreel.queries.runs import Run, runs_in, smoothed
from readreel.timecodes import format_time

VERSION = 6  # raise it whenever a closer look would come out differently
LONGEST_NAME = 200  # characters
TIED = 0.93  # of the best score: higher guesses more often, and lower asks more often
PLAIN_MATCH = 0.55  # a score by words alone that needs neither the embedder nor a warning
MOST_LISTED = 12
TIGHT = 1.7  # line heights: a region that is no taller is read as it is
PART = 120.0  # seconds that are stored together, so that a stopped run resumes

Span = tuple[float, float]


class Series(NamedTuple):
    name: str
    values: list[Value]
    warnings: list[str]


def follow_value(clip: Clip, what: str, region: Box | None = None) -> Series:
    """The value that is called `what`, or that lies in `region`."""
    what, region = what.strip(), region and _checked(region, clip)
    if len(what) > LONGEST_NAME:
        raise UsageError(f"the name has {len(what):,} characters: keep it under {LONGEST_NAME}")
    timeline = clip.scan()
    fields = clip.once("fields", lambda: fields_of(timeline))
    if region:
        field, doubts = _in_region(fields, what, region)
        if field and not (field.is_alone and field.stays_put and region.height <= TIGHT * field.box.height):
            region = None  # it has served to choose the field
    else:
        field, doubts = _named(fields, what)
    values = read_closely(clip, field, region)
    if not values and field and not region:
        values, doubts = field.values, [*doubts, "a closer look could not read it, so these are the scan's readings"]
    name = what or (field and field.label) or "value"
    doubts += ["no number was read in the region"] * (not values)
    return Series(name, values, list(dict.fromkeys([*timeline.warnings, *doubts])))


def read_closely(clip: Clip, field: Field | None, region: Box | None = None, during: Span | None = None) -> list[Value]:
    """A field's values to the frame, or those of just the pixels in `region`. They are kept in the index."""
    gauge, notes = Gauge(clip.spotter, field, region), clip.index.notes(clip.video.path)
    whole = clip.start, clip.start + clip.duration
    if during:
        whole = max(whole[0], during[0]), min(whole[1], during[1])
    known = _known_spans(field) if field and not region else [whole]
    sought = _merged(((start - LAPSE, end + LAPSE) for start, end in known), 0)
    if field and field.stays_put and not any(label.track for label in field.firm_labels):
        sought = [whole]
    identity = [VERSION, region, field and [field.box, field.start, field.end, field.form, field.label]]
    runs: list[Run] = []
    with progress.task(f"Following {clip.video.path.name}", whole[1]) as report:

        def read(start: float, end: float) -> list[Run]:
            frames = reported(clip.video.frames(start, end), report)
            return runs_in(frames, gauge)

        for part in _parts(sought, whole):
            for start, end, frames, look in notes(["series", *identity, part], partial(read, *part)):
                start = max(start, runs[-1].end if runs else 0.0)  # two parts share a frame
                if end > start or clip.video.is_photo:
                    runs.append(Run(start, end, frames, look and Look._make([*look[:3], Box(*look[3])])))

    def is_own(run: Run) -> bool:
        """Away from where the scan saw the field or its label, a number may be anything that passes by."""
        if any(run.start < end + 0.2 and start - 0.2 < run.end for start, end in known):
            return True
        return sought == [whole] and bool(run.look and run.look.confidence >= SURE)

    return _values(list(filter(is_own, smoothed(runs))))


def _values(runs: Sequence[Run]) -> list[Value]:
    read = [(run, run.look) for run in runs if run.look]
    mark = decimal_mark(look.text for _, look in read)
    spellings = Counter(look.unit for _, look in read if look.unit)
    usual = {unit.casefold(): unit for unit, _ in reversed(spellings.most_common())}
    only = next(iter(usual.values())) if len(usual) == 1 and spellings.total() > len(read) / 2 else None
    units = (usual[look.unit.casefold()] if look.unit else only for _, look in read)
    return [
        Value(run.start, run.end, look.text, value_of(look.text, mark), unit, look.box)
        for (run, look), unit in zip(read, units, strict=True)
    ]


def _known_spans(field: Field) -> list[Span]:
    """When the scan saw it. A fixed label vouches for the times when the scan missed the number."""
    spans = [(showing.start, showing.end) for showing in field.showings]
    if field.stays_put:
        names = {label.text for label in field.firm_labels}
        tracks = (label.track for showing in field.showings for label in showing.labels if label.text in names)
        spans += [(track.start, track.end) for track in tracks if track]
    return _merged(spans, LAPSE)


def _merged(spans: Iterable[Span], gap: float) -> list[Span]:
    merged: list[Span] = []
    for start, end in sorted(spans):
        if merged and start <= merged[-1][1] + gap:
            merged[-1] = merged[-1][0], max(end, merged[-1][1])
        else:
            merged.append((start, end))
    return merged


def _parts(spans: Iterable[Span], whole: Span) -> Iterable[Span]:
    for span in spans:
        start, end = max(span[0], whole[0]), min(span[1], whole[1])
        for number in range(max(1, math.ceil((end - start) / PART))):
            yield start + number * PART, min(end, start + (number + 1) * PART)


def _checked(region: Box, clip: Clip) -> Box:
    inside = region.clipped(clip.video.bounds)
    if min(inside.width, inside.height) < 4:
        size = f"{clip.video.width}×{clip.video.height}"
        raise UsageError(f"the region covers next to nothing of the {size} picture: give x1,y1,x2,y2 in its pixels")
    return inside


def _in_region(fields: Sequence[Field], what: str, region: Box) -> tuple[Field | None, list[str]]:
    inside = [field for field in fields if max(field.box.share_inside(region), region.share_inside(field.box)) >= 0.5]
    longest = max((field.seconds for field in inside), default=0)
    lasting = [field for field in inside if field.seconds >= longest / 4]
    if not lasting:
        return None, []
    if _are_one(lasting):
        return joined(lasting), []
    if any(field.box.iou(region) >= 0.5 for field in lasting):
        return max(lasting, key=lambda field: field.box.iou(region)), []
    return _named(inside if what else lasting, what)


def _named(fields: Sequence[Field], what: str) -> tuple[Field, list[str]]:
    if not fields:
        raise DataError("no number was found in the video: if there is one, give its box with --region")
    if not what:
        if _are_one(fields):
            return joined(fields), []
        raise UsageError(f"there are several values: name one, or give its --region: {_listed(fields)}")
    fits = scores(fields, what)
    if is_guess := max(fits) < PLAIN_MATCH:
        fits = scores(fields, what, Embedder())
    if (top := max(fits)) < FITS:
        raise DataError(f"no value is called {what!r}: name one of these, or give its --region: {_listed(fields)}")
    best = [field for field, fit in zip(fields, fits, strict=True) if fit >= TIED * top]
    if not _are_one(best):
        if log := as_log(best):
            return log, [f"{log.label!r} is on several lines, so the newest was followed"]
        raise DataError(f"several values fit {what!r}: name one, or give its --region: {_listed(best)}")
    # The same label elsewhere at another time is the same value, as when a scoreboard changes corner.
    for field in fields:
        if field not in best and field.firm_labels and field.is_sure and _is_moved(field, best):
            best.append(field)
    field = joined(best)
    return field, [f"nothing is labelled {what!r}, so this is the nearest: {_described(field)}"] * is_guess


def _is_moved(field: Field, others: Sequence[Field]) -> bool:
    same = all((field.label, field.unit, field.form) == (other.label, other.unit, other.form) for other in others)
    return same and _are_one([field, *others])


def _are_one(fields: Sequence[Field]) -> bool:
    """Whether they are readings of one place, or follow each other under one label."""

    def is_one(one: Field, other: Field) -> bool:
        if max(one.box.share_inside(other.box), other.box.share_inside(one.box)) >= 0.6:
            return True
        return one.label == other.label != "" and min(one.end, other.end) - max(one.start, other.start) < 0.5

    return all(is_one(*pair) for pair in combinations(fields, 2))


def _listed(fields: Sequence[Field]) -> str:
    first = sorted(fields, key=lambda field: (not field.is_sure, -field.seconds * min(2, len(field.values))))
    more = len(fields) - MOST_LISTED
    return "; ".join([*map(_described, first[:MOST_LISTED]), *[f"and {more} more"] * (more > 0)])


def _described(field: Field) -> str:
    """Such as `HOME = 07 (125,286,323,452)`."""
    names = " / ".join(label.text[:30] for label in field.labels[:2] if label.weight >= 0.55)
    shown = " ".join(filter(None, [field.values[0].text[:30], field.unit]))
    since = f" from {format_time(field.start)}" * (field.start >= 1)
    return f"{names + ' = ' if names else ''}{shown}{since} ({','.join(map(str, field.box.pixels()))})"
