"""A line of text while it is being followed."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from rapidfuzz import fuzz
from rapidfuzz.distance import Levenshtein

from readreel.geometry import Box, stays_put
from readreel.scan.detector import Detection
from readreel.scan.patches import Patch
from readreel.scan.spotter import Recognition
from readreel.scan.tickers import Tape
from readreel.scan.vote import BALLOTS, Ballot, vote
from readreel.timeline import Sighting, Track
from readreel.words import numbers, squeezed

SURE = 0.9
LEGIBLE = 0.75
READ_AGAIN_AFTER = 1.5  # seconds, for moving text that is read well enough
GROWN = 1.25
MOVING_GLANCES = 2  # with the scenery in motion: one may be a change of slide


@dataclass(eq=False)
class Trail:
    start: float
    patch: Patch  # at the latest reading
    expected: Box
    detection: Detection  # the latest
    path: list[Sighting] = field(default_factory=list)
    ballots: list[Ballot] = field(default_factory=list)  # the latest is last
    end: float | None = None  # set while the line is out of sight
    replaced: bool = False  # other text has taken its place, or it has vanished as a caption does
    glances_past_moving_scenery: int = 0
    completed: float = 0.0  # when its last letter appeared
    tape: Tape | None = None  # if it scrolls

    @property
    def best(self) -> Ballot:
        return max(self.ballots, key=lambda ballot: ballot.weight)

    @property
    def stays_put(self) -> bool:
        return stays_put(self.path[0].box, self.path[-1].box)

    @property
    def is_fixed(self) -> bool:
        """As a caption or a stamp is."""
        return self.stays_put and not self.tape and self.best.reading.confidence > SURE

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

    def rewritten_part(self, ballot: Ballot) -> Box | None:
        """Where this differs, if it is new text in the old one's place and not a slip in reading it."""
        box, before = ballot.sighting.box, self.path[-1].box
        in_place = self.stays_put and before.overlaps(box) and stays_put(before._replace(x1=box.x1), box)
        letters = _sure_difference(self.ballots[-1].reading, ballot.reading) if in_place else None
        if letters is None:
            return None
        pitch = box.width / len(ballot.reading.text)
        part = box._replace(x1=box.x1 + (letters.start - 1) * pitch, x2=box.x1 + (letters.stop + 1) * pitch)
        return part.clipped(Box.around([box, before]))

    def is_glimpsed_in(self, ballot: Ballot) -> bool:
        """Whether this is the part of a moving line that something in front of it leaves in sight."""
        if self.stays_put or ballot.sighting.box.share_inside(self.expected.padded(ballot.height / 2, 2)) < 0.75:
            return False
        whole, part = squeezed(self.best.reading.text), squeezed(ballot.reading.text)
        narrower = ballot.sighting.box.width < 0.8 * self.expected.width and len(part) < len(whole)
        return narrower and self.best.reading.confidence > SURE and fuzz.partial_ratio(part, whole) >= 60

    def scrolls_on(self, ballot: Ballot) -> bool:
        """Takes the sight if it is this line, moved along as a ticker is."""
        tape = self.tape or Tape(self.ballots[-1])
        sure = min(self.ballots[-1].reading.confidence, ballot.reading.confidence) > (LEGIBLE if self.tape else SURE)
        if taken := sure and not self.replaced and tape.take(ballot):
            self.tape = tape
        return taken

    def typed_part(self, ballot: Ballot) -> Box | None:
        """Where the first new letter is, if this is the same line with more at its end."""
        before, box = self.ballots[-1], ballot.sighting.box
        old, new, was = before.reading.text.replace(" ", ""), ballot.reading.text.replace(" ", ""), before.sighting.box
        if len(new) <= len(old) or not new.startswith(old[:-1]) or box.x2 < was.x2 + box.height / 4:
            return None
        if self.replaced or max(abs(box.x1 - was.x1), 2 * abs(box.centre[1] - was.centre[1])) > box.height / 2:
            return None
        return box._replace(x1=was.x2 - box.height / 3, x2=min(box.x2, was.x2 + box.height))

    def grow(self, box: Box, completed: float) -> None:
        """What was read so far was only the beginning, and the detector's boxes of a few letters are rough."""
        self.path = [Sighting(time, box._replace(x2=max(box.x1 + 1, was.x2))) for time, was in self.path]
        self.ballots, self.completed = [], completed

    def to_tracks(self, more: Sequence[Ballot] = ()) -> list[Track]:
        """`overlay` here says only that the scenery moved behind it."""
        assert self.end is not None
        text, confidence, (time, box), rivals, foreign = vote([*self.ballots, *more])
        behind, path = self.glances_past_moving_scenery >= MOVING_GLANCES, tuple(self.path)
        track = Track(None, text, confidence, self.start, self.end, time, box, path, behind, (), rivals, foreign)
        if self.tape:
            return list(self.tape.items(replace(track, confidence=self.best.reading.confidence, overlay=False)))
        return [track] if text or foreign else []


def _sure_difference(one: Recognition, other: Recognition) -> range | None:
    """The first letters of `other` that are, with confidence on both sides, not what `one` says."""
    if min(one.confidence, other.confidence) < SURE or squeezed(one.text) == squeezed(other.text):
        return None
    marks = "-.,:" if numbers(one.text) != numbers(other.text) else ""  # 1,5 is not 15
    for _, start, stop, other_start, other_stop in _differences(one.text, other.text):
        pairs = [*zip(one.text[start:stop], one.confidences[start:stop], strict=True)]
        pairs += zip(other.text[other_start:other_stop], other.confidences[other_start:other_stop], strict=True)
        certainties = [confidence for letter, confidence in pairs if letter.isalnum() or letter in marks]
        if certainties and sum(certainties) / len(certainties) > 0.95:
            return range(other_start, other_stop)
    return None


def _differences(one: str, other: str) -> list[tuple[str, int, int, int, int]]:
    lowered = ([letter.lower() for letter in text] for text in (one, other))
    return [step for step in Levenshtein.opcodes(*lowered).as_list() if step[0] != "equal"]
