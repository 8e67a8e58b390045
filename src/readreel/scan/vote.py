"""One agreed reading from many."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from readreel.frame import Pixels
from readreel.scan.spotter import Quad, Recognition
from readreel.timeline import Sighting
from readreel.words import fold

BALLOTS = 12
FULL_HEIGHT = 48  # the recogniser sees no more in a taller line


class Cutout(NamedTuple):
    """A line with its surroundings."""

    pixels: Pixels
    quad: Quad


class Ballot(NamedTuple):
    sighting: Sighting
    reading: Recognition
    height: float
    whole: bool  # not cut by the picture's edge
    cutout: Cutout | None = None  # kept if it may need a second reading

    @property
    def size(self) -> float:
        """Of the lettering. A box that took in the next line too is taller, and no clearer."""
        box = self.sighting.box
        return min(self.height, 2.5 * max(box.width, box.height) / max(1, len(self.reading.text)))

    @property
    def weight(self) -> float:
        ink = min(self.size, FULL_HEIGHT) * len(self.reading.text)
        return self.reading.confidence**6 * ink * (1 if self.whole else 0.2)


class Verdict(NamedTuple):
    text: str
    confidence: float
    clearest: Sighting
    rivals: tuple[str, ...]
    foreign: bool


def vote(ballots: Sequence[Ballot]) -> Verdict:
    """The reading nearest to all the others, with each character then put to a vote weighted by confidence."""
    best = sorted(ballots, key=lambda ballot: -ballot.weight)[:BALLOTS]
    pivot = max(best, key=lambda one: sum(b.weight * _likeness(one.reading.text, b.reading.text) ** 2 for b in best))
    text = pivot.reading.text
    tallies: list[dict[str, float]] = [defaultdict(float) for _ in text]
    peaks: dict[tuple[int, str], float] = defaultdict(float)
    for ballot in best:
        other = ballot.reading
        for kind, start, stop, other_start, _ in Levenshtein.opcodes(text, other.text).as_list():
            for at in range(start, stop) if kind in ("equal", "replace") else ():
                letter, confidence = other.text[other_start + at - start], other.confidences[other_start + at - start]
                tallies[at][letter] += (ballot.weight + 1e-12) * confidence**2 * _prior(letter)
                peaks[at, letter] = max(peaks[at, letter], confidence)
    text = "".join(max(tally, key=tally.__getitem__) for tally in tallies)
    # Agreement counts as much as the recogniser's own confidence, which is high for many a wrong reading.
    agreement = sum(b.weight * _containment(text, b.reading.text) for b in best) / (sum(b.weight for b in best) or 1)
    certainty = Recognition(text, tuple(peaks[at, letter] for at, letter in enumerate(text))).confidence
    clearest = max(ballots, key=lambda b: b.weight * b.size**0.5 * _likeness(text, b.reading.text) ** 4)
    rivals = dict.fromkeys(b.reading.text for b in best if b.reading.text != text and b.weight > best[0].weight / 4)
    return Verdict(
        text,
        certainty * agreement,
        clearest.sighting,
        tuple(rivals)[:3],
        2 * sum(b.reading.foreign for b in best) > len(best),
    )


def _prior(letter: str) -> float:
    """A speck above a letter reads as an accent, so an accent must win most of the frames."""
    return 0.3 if fold(letter) != letter.casefold() else 1.0


def _likeness(one: str, other: str) -> float:
    return Levenshtein.normalized_similarity(one, other)


def _containment(text: str, reading: str) -> float:
    """As likeness, but a reading of only part of the line does not count against it."""
    text, reading = ("".join(line.casefold().split()) for line in (text, reading))
    slips = Levenshtein.distance(text, reading) - max(0, len(text) - len(reading))
    return 1 - slips / max(1, len(reading))
