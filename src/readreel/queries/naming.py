"""How well each field fits a name given in plain words."""

import re
from collections.abc import Iterator, Sequence

from rapidfuzz import fuzz

from readreel.models.embedder import Embedder
from readreel.queries.fields import Field
from readreel.queries.figures import measured_by
from readreel.views.english import DIRECTIONS, FILLER
from readreel.words import fold

FITS = 0.3  # a lower score is no match
IMPLIED = 0.85  # a unit or a form says what a number is a little less surely than a label does
VAGUE_WEIGHT = 0.25  # of a word that is seldom written beside its number
CONTRADICTED = 0.45  # what is left when the name and the label each have a word that the other lacks
NEAR_MEANING = 0.45  # the cosine from which two texts count as related

_VAGUE_WORDS = """
    number value count counter score points reading readout level total amount current figure display
    team player game car vehicle now
"""
_VAGUE = frozenset(_VAGUE_WORDS.split())
_COUNTS = ("score", "points", "count", "counter", "number")
_FORMS = {"clock": ("clock", "time", "timer", "timestamp", "countdown", "stopwatch"), "date": ("date", "day")}
_LETTERS = {"n": "latitude", "s": "latitude", "e": "longitude", "w": "longitude", "x": "count", "q": "quarter"}
#: Words that displays use for one another, and that sentence vectors miss.
_SAME = [
    set(group.split())
    for group in (
        "away guest guests visitor visitors visiting",
        "outside outdoor out exterior external ext",
        "inside indoor in interior internal int",
        "max maximum highest peak",
        "min minimum lowest",
        "avg average mean",
        "make makes made",
        "clock time timer",
        "altitude elevation height",
        "upload send sending sent tx",
        "download receive receiving received rx",
    )
]
#: Sentence vectors put opposites close together.
_OPPOSED = [("home", "away"), ("inside", "outside"), ("min", "max"), ("upload", "download"), ("latitude", "longitude")]


def scores(fields: Sequence[Field], phrase: str, embedder: Embedder | None = None) -> list[float]:
    """From 0 to about 1 for each field; under `FITS` is no match. With an embedder, meaning counts as well as words.

    Among equal matches, a field that lasts, stays put, changes, and lies where the phrase says scores a little more.
    """
    wanted = terms(phrase)
    if not wanted or not fields:
        return [0.0] * len(fields)
    meanings = _meanings(fields, wanted, embedder) if embedder else {}
    longest = max(field.seconds for field in fields)
    ways = [DIRECTIONS[word] for word in _words(phrase) if word in DIRECTIONS]
    fits = [_fit(field, wanted, meanings) for field in fields]
    rivals = [field.box.centre for field, fit in zip(fields, fits, strict=True) if fit >= 0.8 * max(fits)]

    def merit(field: Field) -> float:
        lasting = 0.7 + 0.3 * min(1.0, 8 * field.seconds / longest if longest else 1.0)
        lasting *= 1 if field.stays_put else 0.85
        x, y = field.box.centre
        passed = any((a - x) * dx + (b - y) * dy > field.box.height / 2 for dx, dy in ways for a, b in rivals)
        return lasting * (1 + 0.02 * (len(field.values) > 1)) * (1 if field.is_sure else 0.8) * (0.7 if passed else 1)

    return [fit and fit * merit(field) for field, fit in zip(fields, fits, strict=True)]


def terms(phrase: str) -> list[str]:
    """The words of a phrase that may name a field."""
    every = _words(re.sub(r"['\u2019]s\b", "", phrase))
    kept = [
        word for n, word in enumerate(every) if word not in FILLER or (n and len(word) == 1 and n == len(every) - 1)
    ]
    return list(dict.fromkeys(kept or every))


def _words(text: str) -> list[str]:
    """Without the ending of a host's name, which tells no two hosts apart."""
    return re.findall(r"[^\W_]+", re.sub(r"(?<=\w)\.(?:com|org|net)\b", "", fold(text)))


def _fit(field: Field, wanted: Sequence[str], meanings: dict[tuple[str, str], float]) -> float:
    matches = dict.fromkeys(wanted, 0.0)
    spare = 0.0  # the share of words in the best matching label that were not asked for
    best = 0.0
    for text, weight, is_written in _names(field):
        shown = _words(text)
        found = {term: max((_likeness(term, word) for word in shown), default=0.0) for term in wanted}
        if is_written:
            found = {term: found[term] or meanings.get((term, text), 0.0) for term in wanted}
            if len(wanted) > 1 and {"".join(wanted), "".join(term[0] for term in wanted)} & {*shown}:
                found, shown = dict.fromkeys(wanted, 0.9), []
        for term, likeness in found.items():
            matches[term] = max(matches[term], likeness * weight)
        if (total := weight * sum(found.values())) > best:
            extra = [w for w in shown if w not in _VAGUE and not any(_likeness(term, w) for term in wanted)]
            best, spare = total, len(extra) / max(1, len(shown)) * is_written
    weights = {term: VAGUE_WEIGHT if term in _VAGUE else 1.0 for term in wanted}
    fit = sum(matches[term] * weights[term] for term in wanted) / sum(weights.values())
    missing = [term for term in wanted if not matches[term] and term not in _VAGUE]
    opposed = any(_opposed(term, word) for term in missing for word in _words(field.label))
    return fit * (0 if opposed else CONTRADICTED if missing and spare else 1 - 0.25 * spare)


def _names(field: Field) -> Iterator[tuple[str, float, bool]]:
    """Texts that name the field, how surely, and whether they are written in the picture."""
    yield from ((label.text, label.weight, True) for label in field.labels)
    implied = [*_FORMS.get(field.form, ()), *([field.unit, *measured_by(field.unit)] if field.unit else [])]
    if field.label.lower() in _LETTERS:
        implied.append(_LETTERS[field.label.lower()])
    yield " ".join(implied), IMPLIED, False
    if field.form == "number":
        is_bare = not field.unit and field.label.lower() not in _LETTERS
        is_count = is_bare and field.showings[0].figure.text.replace(",", "").isdecimal()
        yield " ".join([*_COUNTS * is_count, "number value reading"]), 0.5, False


def _likeness(term: str, word: str) -> float:
    if term == word or term.removesuffix("s") == word.removesuffix("s") != "":
        return 1.0
    if any(term in group and word in group for group in _SAME):
        return 0.85
    short, long = sorted((term, word), key=len)
    if re.findall(r"\d+", term) != re.findall(r"\d+", word) or _opposed(term, word):
        return 0.0
    if (len(short) >= 3 and long.startswith(short)) or (len(short) >= (4 if short.isascii() else 2) and short in long):
        return 0.9 if long.startswith(short) else 0.75
    if len(word) >= 3 and not re.search("[aeiou]", word[1:]) and re.match(".*".join(word[:6]), term[:20]):
        return 0.8  # SPD, PTS
    return 0.8 if len(short) >= 4 and fuzz.ratio(term, word) >= 80 else 0.0


def _opposed(one: str, other: str) -> bool:
    ones, others = (next((group for group in _SAME if word in group), {word}) for word in (one, other))
    return any((a in ones and b in others) or (b in ones and a in others) for a, b in _OPPOSED)


def _meanings(fields: Sequence[Field], wanted: Sequence[str], embedder: Embedder) -> dict[tuple[str, str], float]:
    """How near each term is to each label."""
    labels = sorted({label.text for field in fields for label in field.labels})
    if not labels:
        return {}
    cosines = embedder.vectors(wanted) @ embedder.stored_vectors([fold(label) for label in labels]).T
    return {
        (term, label): min(0.75, float(cosine) + 0.1)
        for term, row in zip(wanted, cosines, strict=True)
        for label, cosine in zip(labels, row, strict=True)
        if cosine >= NEAR_MEANING and not any(_opposed(term, word) for word in _words(label))
    }
