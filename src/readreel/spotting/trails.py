"""A line of text while it is being followed."""

from dataclasses import dataclass, field

from rapidfuzz.distance import Levenshtein

from readreel.geometry import Box, stays_put
from readreel.records import Sighting, Track
from readreel.spotting.patches import Patch
from readreel.spotting.protocol import Reading
from readreel.spotting.voting import BALLOTS, Ballot, vote
from readreel.words import squeezed

SURE = 0.9
LEGIBLE = 0.75
READ_AGAIN_AFTER = 1.5  # seconds, for moving text that is read well enough
GROWN = 1.25


@dataclass(eq=False)
class Trail:
    start: float
    patch: Patch  # at the latest reading
    expected: Box
    path: list[Sighting] = field(default_factory=list)
    ballots: list[Ballot] = field(default_factory=list)  # the latest is last
    end: float | None = None  # set while the line is out of sight
    looks_past_moving_scenery: int = 0

    @property
    def best(self) -> Ballot:
        return max(self.ballots, key=lambda ballot: ballot.weight)

    def add(self, ballot: Ballot, patch: Patch) -> None:
        self.ballots = [*sorted(self.ballots, key=lambda ballot: -ballot.weight)[:BALLOTS], ballot]
        self.patch = patch

    def needs_reading(self, seen: Sighting, height: float) -> bool:
        """Text that keeps its place may be a caption that changed; a passing sign only ever gets clearer."""
        latest = self.ballots[-1]
        if len(self.ballots) < 2 or stays_put(self.path[-1].box, seen.box):
            return True
        agreed = squeezed(latest.reading.text) == squeezed(self.best.reading.text) and latest.reading.confidence > SURE
        hopeless = self.best.reading.confidence < 0.5
        larger = height > GROWN * latest.height or seen.box.width > GROWN * latest.sighting.box.width
        return larger or seen.time - latest.sighting.time > READ_AGAIN_AFTER or not (agreed or hopeless)

    def is_rewritten_as(self, ballot: Ballot) -> bool:
        """Whether this is new text in the old one's place, and not a slip in reading it."""
        latest = self.ballots[-1]
        in_place = all(stays_put(earlier.box, ballot.sighting.box) for earlier in self.path[-2:])
        return in_place and _surely_differ(latest.reading, ballot.reading)

    def to_track(self) -> Track:
        """`overlay` here says only that the scenery moved behind it."""
        assert self.end is not None
        text, confidence, (time, box), rivals = vote(self.ballots)
        behind = self.looks_past_moving_scenery > 0
        return Track(0, text, confidence, self.start, self.end, time, box, tuple(self.path), behind, rivals=rivals)


def _surely_differ(one: Reading, other: Reading) -> bool:
    if min(one.confidence, other.confidence) < SURE or squeezed(one.text) == squeezed(other.text):
        return False
    for _, start, stop, other_start, other_stop in _differences(one.text, other.text):
        pairs = [*zip(one.text[start:stop], one.confidences[start:stop], strict=True)]
        pairs += zip(other.text[other_start:other_stop], other.confidences[other_start:other_stop], strict=True)
        certainties = [confidence for letter, confidence in pairs if letter.isalnum()]
        if certainties and sum(certainties) / len(certainties) > 0.95:
            return True
    return False


def _differences(one: str, other: str) -> list[tuple[str, int, int, int, int]]:
    lowered = ([letter.lower() for letter in text] for text in (one, other))
    return [step for step in Levenshtein.opcodes(*lowered).as_list() if step[0] != "equal"]
