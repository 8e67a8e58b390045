"""One agreed reading from many."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from rapidfuzz import fuzz
from rapidfuzz.distance import Levenshtein

from readreel.frame import Pixels
from readreel.scan.spotter import Quad, Recognition
from readreel.timeline import Sighting
from readreel.words import fold

BALLOTS = 12
RIVAL = 0.7  # the confidence of a reading that is worth searching
RIVALS_SHOWN = 6
LOST_SPACE = 3  # times as likely as a space that is made up
OWN_LINE = 4  # characters: fewer are too often found by chance in a longer reading
INSIDE = 60  # fuzz.partial_ratio of a line in a longer reading: less takes other text for agreement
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
    letters = _tallied(pivot.reading.text, best)
    text = "".join(letter for letter, _ in letters)
    # Agreement counts as much as the recogniser's own confidence, which is high for many a wrong reading.
    agreement = sum(b.weight * _containment(text, b.reading.text) for b in best) / (sum(b.weight for b in best) or 1)
    certainty = Recognition(text, tuple(confidence for _, confidence in letters)).confidence
    clearest = max(ballots, key=lambda b: b.weight * b.size**0.5 * _likeness(text, b.reading.text) ** 4)
    rivals = dict.fromkeys(b.reading.text for b in best if b.reading.text != text and b.reading.confidence > RIVAL)
    return Verdict(
        text,
        certainty * agreement,
        clearest.sighting,
        tuple(rivals)[:RIVALS_SHOWN],
        2 * sum(b.reading.foreign for b in best) > len(best),
    )


def _tallied(pivot: str, ballots: Sequence[Ballot]) -> list[tuple[str, float]]:
    """The winner, with its best confidence, at each of the pivot's characters and in each gap between two."""
    tallies: list[dict[str, float]] = [defaultdict(float) for _ in range(2 * len(pivot))]
    peaks: dict[tuple[int, str], float] = defaultdict(float)
    for ballot in ballots:
        text, confidences, said = ballot.reading.text, ballot.reading.confidences, dict[int, tuple[str, float]]()
        for kind, start, stop, at, until in Levenshtein.opcodes(pivot, text).as_list():
            if kind == "insert":
                said[2 * start - 1] = text[at], confidences[at] * (until == at + 1)
            elif kind != "delete":
                said |= {2 * (start + n): (text[at + n], confidences[at + n]) for n in range(stop - start)}
        # It has no say on the ends that it lacks, which something may have hidden.
        placed = [place for place in said if not place % 2]
        for place in range(min(placed, default=0), max(placed, default=-1) + 1):
            letter, confidence = said.get(place, ("", ballot.reading.confidence))
            tallies[place][letter] += (ballot.weight + 1e-12) * confidence**2 * _prior(letter)
            peaks[place, letter] = max(peaks[place, letter], confidence)
    winners = ((place, _winner(tally)) for place, tally in enumerate(tallies) if tally)
    return [(letter, peaks[place, letter]) for place, letter in winners if letter]


def _winner(tally: Mapping[str, float]) -> str:
    letter = max(tally, key=tally.__getitem__)
    return " " if not letter and LOST_SPACE * tally.get(" ", 0) > tally[letter] else letter


def _prior(letter: str) -> float:
    """A speck above a letter reads as an accent, so an accent must win most of the frames."""
    return 0.3 if fold(letter) != letter.casefold() else 1.0


def _likeness(one: str, other: str) -> float:
    return Levenshtein.normalized_similarity(one, other)


def _containment(text: str, reading: str) -> float:
    """As likeness, but a reading of only part of the line, or of a neighbour's words too, does not count against it."""
    text, reading = ("".join(line.casefold().split()) for line in (text, _without_neighbours(text, reading)))
    slips = Levenshtein.distance(text, reading) - max(0, len(text) - len(reading))
    return 1 - slips / max(1, len(reading))


def _without_neighbours(text: str, reading: str) -> str:
    """Without the whole words at its ends that lie beyond `text`, as when the detector runs two lines into one."""
    if not OWN_LINE <= len(text) < len(reading):
        return reading
    match = fuzz.partial_ratio_alignment(text, reading, score_cutoff=INSIDE)
    if match is None:
        return reading
    return reading[reading.rfind(" ", 0, match.dest_start + 1) + 1 : f"{reading} ".find(" ", match.dest_end - 1)]
