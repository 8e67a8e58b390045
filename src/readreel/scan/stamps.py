"""The date, time and position in what a dashcam prints on its picture. What is in doubt is left out, with a note."""

import datetime
import re
from dataclasses import dataclass
from typing import Any

UNSURE = "?"  # stands for a character that was not read with confidence
_MONTHS = {name: number for number, name in enumerate("jan feb mar apr may jun jul aug sep oct nov dec".split(), 1)}  # noqa: SIM905
_MONTH = rf"(?:{'|'.join(_MONTHS)})[a-z]*\.?"
_BEGIN, _END = r"(?<![\d?.])", r"(?![\d?])"
# A recogniser may drop the space between a date and its time.
_DATE_END = r"(?:(?![\d?]|\.\d)|(?=\d\d:))"
_DATES = [
    re.compile(_BEGIN + form + _DATE_END, re.IGNORECASE)
    for form in (
        r"(?P<year>\d{4}) ?(?P<mark>[-/.]) ?(?P<month>\d\d?) ?(?P=mark) ?(?P<day>\d\d?)",
        r"(?P<year>\d{4})年(?P<month>\d\d?)月(?P<day>\d\d?)",
        r"(?P<one>\d\d?) ?(?P<mark>[-/.]) ?(?P<other>\d\d?) ?(?P=mark) ?(?P<year>\d{4}|\d\d)",
        rf"(?P<day>\d\d?)[-/. ]?(?P<month>{_MONTH})[-/., ]*(?P<year>\d{{4}})",
        rf"(?P<month>{_MONTH})[-/ ]?(?P<day>\d\d?)[-/., ]+(?P<year>\d{{4}})",
    )
]
_HALF_DAY = r"[AP]\.?M\.?"
_AFTERNOON = ("P", "下午", "午後")
_TIME = re.compile(
    rf"(?P<recording>REC[ :]*(?=0?0:))?(?:(?P<before>(?<![a-z]){_HALF_DAY}|上午|下午|午前|午後) ?)?"
    r"(?<![\d?:])(?P<hour>\d\d?) ?: ?(?P<minute>\d\d)(?: ?: ?(?P<second>\d\d))?(?![\d?:])"
    rf"(?: ?(?P<after>{_HALF_DAY}))?",
    re.IGNORECASE,
)
_DEGREES = r"\d{1,3}[.,]\d{3,}°?"
_SEXAGESIMAL = r"\d{1,3} ?[°º] ?\d\d?(?:\.\d+ ?['\u2019\u2032]?|[ '\u2019\u2032]+\d\d?(?:\.\d+)? ?[\"'\u201d\u2033]*)"
_ANGLE = rf"{_BEGIN}(?:{_DEGREES}|{_SEXAGESIMAL}){_END}"
_LAT, _LON = (rf"(?P<{name}_sign>[-\u2212]?)(?P<{name}>{_ANGLE})" for name in ("lat", "lon"))
_NORTH, _EAST = rf"(?P<lat_before>[NS])[: ]*{_LAT}", rf"(?P<lon_before>[EW])[: ]*{_LON}"
# A letter after a labelled angle is its hemisphere. If it runs on into a word, there is no telling.
_LATITUDE, _LONGITUDE = (
    rf"(?i:{label})[:= ]*(?:(?P<{name}_before>[{sides}])[: ]*)?{angle}"
    rf"(?: ?(?P<{name}_after>[{sides}])(?![A-KM-Za-z])|(?![° ]*(?i:[{sides}])))"
    for name, label, sides, angle in (
        ("lat", r"lat(?:itude|\.)?", "NS", _LAT),
        ("lon", r"(?:long?|lng)(?:itude|\.)?", "EW", _LON),
    )
)
_POSITIONS = [
    re.compile(rf"{first}[ ,;/]*{second}")
    for first, second in (
        (_LATITUDE, _LONGITUDE),
        (_LONGITUDE, _LATITUDE),
        (_NORTH, _EAST),
        (_EAST, _NORTH),
        (rf"{_LAT} ?(?P<lat_after>[NS])", rf"{_LON} ?(?P<lon_after>[EW])"),
    )
]


@dataclass(frozen=True)
class Stamp:
    """`text` is the overlay as shown. The clock is the camera's own, in an unknown time zone."""

    text: str
    date: datetime.date | None = None
    clock: datetime.time | None = None
    latitude: float | None = None
    longitude: float | None = None
    notes: tuple[str, ...] = ()

    def to_json(self) -> dict[str, Any]:
        moments = {"date": self.date, "clock": self.clock}
        return vars(self) | {name: value and value.isoformat() for name, value in moments.items()}


class _Doubt(ValueError):
    pass


def parse_stamp(text: str, sure: str | None = None) -> Stamp:
    """`sure` is the text with UNSURE for each doubtful character. A value with one in it is not given."""
    sure, found, notes = text if sure is None else sure, dict[str, Any](), []
    for name, parse in (("date", _date), ("time", _clock), ("position", _position)):
        try:
            if (values := parse(text)) != parse(sure):
                raise _Doubt("was not read clearly")
            found |= values
        except _Doubt as doubt:
            notes.append(f"the {name} {doubt}")
        except ValueError:
            notes.append(f"the {name} is not a possible one")
    return Stamp(text, **found, notes=tuple(notes))


def _date_match(text: str) -> re.Match[str] | None:
    return next(filter(None, (form.search(text) for form in _DATES)), None)


def _date(text: str) -> dict[str, Any]:
    if not (match := _date_match(text)):
        return {}
    parts = match.groupdict()
    if len(parts["year"]) < 4:
        raise _Doubt(f"{match[0]} is ambiguous: any part of it may be the year")
    if "one" in parts:
        month, day = sorted(int(parts[name]) for name in ("one", "other"))
        if 0 < month < day <= 12:
            raise _Doubt(f"{match[0]} is ambiguous: it may be day/month or month/day")
    else:
        month, day = _MONTHS.get(parts["month"][:3].lower()) or int(parts["month"]), int(parts["day"])
    if not 1970 <= int(parts["year"]) < 2100:
        raise ValueError
    return {"date": datetime.date(int(parts["year"]), month, day)}


def _clock(text: str) -> dict[str, Any]:
    date = _date_match(text)
    text = text.replace(date[0], "\0") if date else text
    # Without a date, two numbers are as likely a running time or a score.
    times = [time for time in _TIME.finditer(text) if date or time["second"]]
    if len(times) > 1 or not date:
        times = [time for time in times if not time["recording"]]
    if len(times) > 1:
        times = [
            t for t in times if re.search(r"\0\D{0,6}$", text[: t.start()]) or re.match(r"\D{0,6}\0", text[t.end() :])
        ]
        if len(times) != 1:
            raise _Doubt("is ambiguous: several are shown")
    if not times:
        return {}
    hour, minute, second = (int(times[0][part] or 0) for part in ("hour", "minute", "second"))
    if (half := times[0]["after"] or times[0]["before"]) and hour <= 12:
        hour = hour % 12 + 12 * half.upper().startswith(_AFTERNOON)
    return {"clock": datetime.time(hour, minute, second)}


def _position(text: str) -> dict[str, Any]:
    if not (match := next(filter(None, (form.search(text) for form in _POSITIONS)), None)):
        return {}
    latitude, longitude = _degrees(match["lat"], 90), _degrees(match["lon"], 180)
    if not latitude and not longitude:
        raise _Doubt("is zero, as before a camera has found its satellites")
    return {
        "latitude": round(_sign(match, "lat") * latitude, 6),
        "longitude": round(_sign(match, "lon") * longitude, 6),
    }


def _sign(match: re.Match[str], name: str) -> int:
    marks = filter(None, (match.groupdict().get(f"{name}_{place}") for place in ("before", "sign", "after")))
    signs = {1 if mark in "NE" else -1 for mark in marks}
    if len(signs) > 1:
        raise _Doubt(f"{match[0]} is ambiguous: its signs and hemispheres disagree")
    return signs.pop() if signs else 1


def _degrees(angle: str, most: int) -> float:
    degrees, *sixtieths = map(float, re.findall(r"\d+(?:\.\d+)?", angle.replace(",", ".")))
    degrees += sum(part / 60**place for place, part in enumerate(sixtieths, 1))
    if degrees > most or any(part >= 60 for part in sixtieths):
        raise ValueError
    return degrees
