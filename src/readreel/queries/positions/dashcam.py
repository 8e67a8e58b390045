"""A stamp's speed, and a position that is printed as two bare numbers."""

import re
from collections.abc import Iterable
from dataclasses import replace

from readreel.queries.figures import figures_in, value_of
from readreel.scan.stamps import Stamp, parse_stamp

_KMH_IN = {"km ?/ ?hr?|kmh|kph": 1.0, "mph": 1.609344, "kts?|knots|kn": 1.852, "m/s": 3.6}
_UNIT = rf" ?(?i:{'|'.join(_KMH_IN)})"
# Both angles have as many decimals, which shows where each ends when the spaces are lost.
_DECIMALS = range(4, 8)
_RUN_ON = [re.compile(rf"\.\d{{{n}}}\D+\d{{1,3}}\.\d{{{n}}}(?=\d{{1,3}}{_UNIT})") for n in _DECIMALS]
_BARE = [
    re.compile(rf"(?<![\w.:-])(-?\d\d?\.\d{{{n}}})[ ,;]*([-+]?\d{{1,3}}\.\d{{{n}}})(?![\d.]| ?[NSEW]\b)")
    for n in _DECIMALS
]
_SPEED = re.compile(rf"\d{_UNIT}(?![a-z])")
_LABEL = re.compile(r"[^\W\d_][:= ]*$")
# A position's own label, or the end of the field before it.
_HARMLESS = re.compile(rf"(?i)(?:\b(?:gps|pos|position|utc|gmt)|\d ?[ap]m|\d{_UNIT})[:= ]*$")
_ASSUMED = "the position has no labels: latitude is assumed to come first"


def read_stamp(text: str, sure: str, seen: Iterable[str] = ()) -> Stamp:
    """`sure` is as for `parse_stamp`. `seen` is what the overlay said in other frames."""
    parted, sure = _parted(text, sure)
    stamp = replace(parse_stamp(parted, sure), text=text)
    pairs = [pair for form in _BARE if (pair := form.search(parted)) and not _is_labelled(parted[: pair.start()])]
    # Two numbers alone may be anything, but beside a clock and a speed they are a dashcam's.
    if stamp.latitude is not None or len(pairs) != 1 or not stamp.clock or not _SPEED.search(parted):
        return stamp
    shown, certain = (
        f"Lat {each[slice(*pairs[0].span(1))]} Lon {each[slice(*pairs[0].span(2))].lstrip('+')}"
        for each in (parted, sure)
    )
    elsewhere = " ".join(seen)
    if any(f"-{angle.partition('.')[0]}." in elsewhere for angle in pairs[0].groups()):
        return replace(stamp, notes=(*stamp.notes, "the position was not read clearly: a minus may be missing"))
    place = parse_stamp(shown, certain)
    notes = (*stamp.notes, *place.notes, *[_ASSUMED] * (place.latitude is not None))
    return replace(stamp, latitude=place.latitude, longitude=place.longitude, notes=notes)


def speed_in(text: str, sure: str) -> float | None:
    """In km/h, if the stamp shows one speed and it was read clearly."""
    shown, certain = map(_speeds, _parted(text, sure))
    return shown[0] if len(shown) == 1 and shown == certain else None


def _is_labelled(before: str) -> bool:
    return bool(_LABEL.search(before)) and not _HARMLESS.search(before)


def _speeds(text: str) -> list[float]:
    return [
        round(value * factor, 1)
        for figure in figures_in(text)
        for units, factor in _KMH_IN.items()
        if re.fullmatch(units, figure.unit or "", re.IGNORECASE) and re.fullmatch(r"\d{1,3}([.,]\d)?", figure.text)
        if (value := value_of(figure.text)) is not None
    ]


def _parted(text: str, sure: str) -> tuple[str, str]:
    """With a mark between the longitude and the speed."""
    if not (joint := next(filter(None, (form.search(text) for form in _RUN_ON)), None)):
        return text, sure
    return f"{text[: joint.end()]} ; {text[joint.end() :]}", f"{sure[: joint.end()]} ; {sure[joint.end() :]}"
