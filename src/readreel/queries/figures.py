"""The numbers, clocks and dates in a line of text, each with its unit and the words beside it."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import Literal, NamedTuple

Form = Literal["number", "clock", "date"]

#: Units, and the words that people use for what they measure.
UNITS = {
    r"km ?/ ?hr?|kmh|kph|mph|m/s|kts?|knots|kn": "speed velocity fast",
    r"[kmg]?(?:bps|bit/s|i?b/s)": "speed fast rate bandwidth throughput",
    r"° ?[cf]|(?-i:[CF])": "temperature degrees hot cold warm",
    r"°|deg": "temperature degrees angle heading",
    r"%": "percent percentage progress battery humidity",
    r"[mµμn]s": "latency delay ping time milliseconds",
    r"secs?|s|mins?|hrs?|h": "time duration",
    r"[kcm]?m|mi|miles|ft|yds?": "distance length altitude height elevation depth",
    r"[km]?g|lbs?|oz": "weight mass",
    r"[km]?wh": "energy",
    r"kcal|cal": "calories energy",
    r"kw|mw|(?-i:W)|hp": "power watts",
    r"[km]?v": "voltage volts",
    r"ma|(?-i:A)": "current amps",
    r"[kmg]?hz": "frequency",
    r"rpm": "revs engine rotation cadence",
    r"bpm": "heart rate pulse tempo",
    r"fps": "frame rate framerate",
    r"[hkm]?pa|m?bar|psi|mmhg": "pressure",
    r"[kmgt]i?b": "size memory",
    r"dbm?": "loudness noise signal",
    r"ml|l|gal": "volume fuel",
    r"ppm": "concentration",
    r"pts?": "points score",
    r"[$£€¥₹]|usd|eur|gbp": "price cost money balance",
}
_FIGURE = re.compile(
    r"(?P<date>(?:\d{4}(?P<a>[-/.])\d\d?(?P=a)\d\d?|\d\d?(?P<b>[-/.])\d\d?(?P=b)(?:\d{4}|\d\d))(?=\d\d:|(?![.\d])))"
    r"|(?P<clock>(?:(?<![\w-])-)?\d{1,3}(?::\d\d){1,3}(?:[.,]\d+)?(?!\d)(?: ?[ap]m\b)?)"
    r"|(?:(?P<sign>(?<![\w%.)-])(?<!\d )[-+]|(?<=\d )-(?=\d))?(?P<currency>[$£€¥₹]) ?|(?<![\w.])(?=\.\d)|(?=[-+\d]))"
    r"(?P<number>(?:(?<![\w%.)-])[-+])?"
    r"(?:[1-9]\d{0,2}(?:[ ']\d{3})+(?![\d:])(?:[.,]\d+)?|\d+[-/:]\d+(?![.,]?\d)|\.?\d+(?:[.,]\d+)*))"
    rf"(?: ?(?:-(?=[a-z]{{2}}))?(?P<unit>{'|'.join(UNITS)})(?![a-z/]|(?<=[a-z]):|(?<=\b[a-z]) ?\d))?",
    re.IGNORECASE | re.ASCII,
)
_NAME = re.compile(r"\b(?!x)[a-z]{1,3}\d\d?(?:\.\d)?(?=[ :=]+-?\d)", re.IGNORECASE)  # p95, CO2, PM2.5
_TEAMS = re.compile(r"(?<=[^\W\d]{2} )(\d+)[-:](\d)(?= [^\W\d]{2})|(?<=[^\W\d]{2} )(\d+)-(\d+)(?= [^\W\d]{2})")
_NOUGHTS = "OoØøÕõ"  # letters that a zero is taken for
_ZEROS = re.compile(rf"(?<![^\W\d])(?:[{_NOUGHTS}]*\d[\d{_NOUGHTS}.:]*|OO+)(?![^\W\d])")
_MENDS = (
    (re.compile("×"), "x"),
    (re.compile("[\u2010-\u2015\u2212]"), "-"),
    (re.compile(r"(^|[:=] ?)- +(?=\d)"), r"\1-"),
    (re.compile(r"(?<=\d)(?: : ?|: )(?=\d\d(?![\d.]))"), ":"),
    (re.compile(r"(?<=\d) \. ?(?=\d)"), "."),
    (re.compile(r"(?<=\d)[Il|](?=\d)"), "1"),
)
_LONGEST_NUMBER = 40  # characters; more is no quantity, and may not fit a float


class Figure(NamedTuple):
    """`left` and `right` are shares of the line's length. `before` and `after` reach to the next figures.

    A comma between two figures parts their words: "1.0 IP, 17 P".
    """

    text: str
    form: Form
    unit: str | None
    before: str
    after: str
    left: float
    right: float

    @property
    def with_unit(self) -> str:
        return with_unit(self.text, self.unit)


def with_unit(text: str, unit: str | None) -> str:
    if not unit:
        return text
    return unit + text if unit in "$£€¥₹" else text + " " * unit[0].isalpha() + unit


def figures_in(line: str) -> list[Figure]:
    line = _mended(line)
    masked = _NAME.sub(lambda name: "_" * len(name[0]), line)
    found = list(_FIGURE.finditer(masked))
    edges = [0, *(edge for match in found for edge in match.span()), len(line)]
    between = [line[start:stop] for start, stop in zip(edges[::2], edges[1::2], strict=True)]
    return [
        Figure(
            match["date"] or match["clock"] or (match["sign"] or "") + match["number"],
            "date" if match["date"] else "clock" if match["clock"] else "number",
            match["currency"] or match["unit"],
            _trimmed(between[n].split(", ")[-1] if n else between[n]),
            _trimmed(between[n + 1].split(", ")[0] if n + 1 < len(found) else between[n + 1]),
            match.start() / len(line),
            match.end() / len(line),
        )
        for n, match in enumerate(found)
    ]


def fullest(readings: Iterable[str]) -> list[Figure]:
    """The figures of the reading of a line that has the most."""
    return max(map(figures_in, dict.fromkeys(readings)), key=len, default=[])


def figures_like(line: str, model: Sequence[Figure]) -> list[Figure]:
    """With numbers that ran together parted, where the `model` shows how many decimals the first one has."""
    figures = figures_in(line)
    for one, following in pairwise(model if len(figures) < len(model) else ()):
        whole, point, decimals = one.text.lstrip("+-").rpartition(".")
        # Without a unit or a point of its own, the second may be the first one's decimals, split by a slip.
        is_apart = following.form == "number" and (following.unit or "." in following.text)
        if point and not one.unit and not one.after and is_apart:
            joint = rf"(?<![\d.])(\d{{{len(whole)}}}\.\d{{{len(decimals)}}})(?=\d)"
            parted = figures_in(line := re.sub(joint, r"\1 ", line))
            figures = parted if len(parted) <= len(model) else figures
    return figures


def measured_by(unit: str) -> list[str]:
    return next((names.split() for units, names in UNITS.items() if re.fullmatch(units, unit, re.IGNORECASE)), [])


def decimal_mark(texts: Iterable[str]) -> str:
    """Of one display. "1,234" alone is a thousand, but not after "0,987"; "1.234" after "987" is one too."""
    votes = {".": 0.0, ",": 0.0}
    for text in texts:
        marks, groups = re.findall("[.,]", text), re.split("[.,]", text.lstrip("+-"))
        if not marks:
            continue
        last, other = marks[-1], "." if marks[-1] == "," else ","
        if marks.count(last) > 1:
            votes[other] += 1
        elif len(marks) > 1 or len(groups[-1]) != 3 or not re.fullmatch(r"[1-9]\d{0,2}", groups[0]):
            votes[last] += 1
    return max(votes, key=votes.__getitem__)


def value_of(text: str, mark: str | None = None) -> float | None:
    """Of a figure's text. A clock gives seconds, "3/10" gives 3, and a date or a result such as "2-1" gives None."""
    if len(text) > _LONGEST_NUMBER:
        return None
    if clock := re.fullmatch(r"(-?)(\d+(?::\d\d){1,2}(?:[.,]\d+)?) ?([ap]m)?", text, re.IGNORECASE):
        parts = [float(part) for part in clock[2].replace(",", ".").split(":")]
        if clock[3]:
            parts = [parts[0] % 12 + 12 * (clock[3].lower() == "pm"), *parts[1:], 0][:3]
        return (-1 if clock[1] else 1) * sum(part * 60.0**power for power, part in enumerate(reversed(parts)))
    text = re.sub(r"[ ']|^([^/]+)/\d+$", r"\1", text)
    grouping = re.escape("," if (mark or decimal_mark([text])) == "." else ".")
    plain = re.sub(rf"(?<=\d){grouping}(?=\d\d\d(?!\d)|\d\d{grouping}\d\d)", "", text).replace(",", ".")
    if re.fullmatch(r"[-+]?\d+", plain):
        return int(plain)
    return float(plain) if re.fullmatch(r"[-+]?\d*\.\d+", plain) else None


def _mended(line: str) -> str:
    """Without the slips that a recogniser makes in numbers."""
    line = unicodedata.normalize("NFKC", line.replace("º", "°")).strip()
    line = _ZEROS.sub(lambda run: re.sub(f"[{_NOUGHTS}]", "0", run[0]), line)
    for pattern, mend in _MENDS:
        line = pattern.sub(mend, line)
    return _TEAMS.sub(lambda result: " - ".join(filter(None, result.groups())), line)


def _trimmed(text: str) -> str:
    return re.sub(r"^[\W_]+|[\W_]+$", "", text)
