"""Signs of a kind, as they pass."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

from readreel.live.desk import Job
from readreel.live.event import Finding
from readreel.live.presence import Presence, Present, is_told, place_of, ready, tell, text_of
from readreel.live.snapshot import snapshot
from readreel.queries.find import LISTED, list_signs
from readreel.queries.hunches import SURE
from readreel.queries.judge import Judge
from readreel.queries.kinds import is_about_looks
from readreel.scan.spotter import TextSpotter
from readreel.timeline import Sign
from readreel.words import squeezed


class Kind:
    """A sign is judged once it has settled, and again if more of it is read. Only a new number is reported twice."""

    def __init__(self, judge: Judge, spotter: TextSpotter) -> None:
        self._judge, self._spotter = judge, spotter
        self._chance = lru_cache(1024)(lambda text: judge.hunches.chances([text])[0])

    def __call__(self, present: Present) -> Iterator[Finding | Job]:
        for sign, lines in present.signs:
            settled = ready(lines)
            if all(squeezed(line.text) in line.marks.get(self, "") for line in settled) or is_told(lines, self):
                continue
            if any(line.may_be_a_stamp for line in lines):
                continue
            # What its words settle must not wait behind the pictures of other signs.
            chance = self._chance("\n".join(line.text for line in settled))
            if chance >= SURE and not is_about_looks(self._judge.kind):
                yield from self._found(settled, chance)
            elif len(settled) == len(lines) and not all(line.is_distant for line in lines):
                for line in lines:
                    line.marks[self] = squeezed(text_of(lines))
                yield self._job(sign, lines)

    def _found(self, lines: Sequence[Presence], score: float) -> list[Finding]:
        details = {"kind": self._judge.kind, "score": round(score, 3)}
        return [Finding("match", text_of(lines), *place_of(lines), details)] if tell(lines, self) else []

    def _job(self, sign: Sign, lines: Sequence[Presence]) -> Job:
        def is_wanted(_: float) -> bool:
            return any(line.marks[self] == squeezed(text_of(lines)) for line in lines) and not is_told(lines, self)

        def work() -> list[Finding]:
            hits = list_signs(snapshot(place_of(lines)[1], [(sign, lines)], self._spotter), self._judge, LISTED).hits
            return self._found(lines, hits[0].score) if hits else []

        return Job(self._judge.kind, [text_of(lines)], is_wanted, work)
