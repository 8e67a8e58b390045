"""A line that is longer than the picture, put together as it scrolls by."""

import re
from collections.abc import Iterator
from dataclasses import replace
from difflib import SequenceMatcher

from readreel.scan.vote import Ballot
from readreel.timeline import Track

SHORTEST_OVERLAP = 8  # characters: fewer would join captions that share a word
OVERLAP = 0.5  # of the shorter sight: less follows a faster ticker, and joins more strangers
CUT = 2  # characters at either end, which an edge may have cut
_ITEM = re.compile(r"[^•●■◆►▶|]+")


class Tape:
    """`text` is all that has come into sight so far."""

    def __init__(self, first: Ballot) -> None:
        self.text = first.reading.text
        self._sights = [(first, 0)]  # each with where its text begins on the tape

    def take(self, ballot: Ballot) -> bool:
        """Adds the sight if it is the latest one moved to the left."""
        (before, begins), text, box = self._sights[-1], ballot.reading.text, ballot.sighting.box
        old, was = self.text[begins:], before.sighting.box
        if abs(box.centre[1] - was.centre[1]) > 0.25 * box.height or not 0.7 < box.height / was.height < 1.4:
            return False
        at, new_at, size = SequenceMatcher(None, old, text, autojunk=False).find_longest_match()
        rolling, lost, gained = len(self._sights) > 1, at - new_at, len(text) - new_at - (len(old) - at)
        if size < max(SHORTEST_OVERLAP - 4 * rolling, OVERLAP * min(len(old), len(text)) * (not rolling)):
            return False
        moved = was.x1 + was.width * (at + size / 2) / len(old) - box.x1 - box.width * (new_at + size / 2) / len(text)
        enters = gained > CUT and abs(box.x2 - was.x2) < box.height
        if moved < box.height / 2 or lost < -CUT or not (rolling or enters or min(lost, gained) > 0):
            return False
        if not rolling and (new_at > CUT or len(old) - at - size > CUT):
            return False
        if len(text) - new_at >= len(old) - at:
            self.text = self.text[: begins + at + size // 2] + text[new_at + size // 2 :]
        self._sights.append((ballot, max(0, begins + lost)))
        return True

    def items(self, whole: Track) -> Iterator[Track]:
        """A track for each piece of news, from when it came into sight until it went."""
        for item in _ITEM.finditer(self.text):
            seen = [b.sighting for b, at in self._sights if at < item.end() and item.start() < at + len(b.reading.text)]
            if seen and (text := item[0].strip()):
                start = whole.start if seen[0] is self._sights[0][0].sighting else seen[0].time
                end = min(
                    (b.sighting.time for b, _ in self._sights if b.sighting.time > seen[-1].time), default=whole.end
                )
                time, box = seen[len(seen) // 2]
                yield replace(whole, text=text, start=start, end=end, time=time, box=box, path=tuple(seen), rivals=())
