"""The events that need the model: a kind of sign, and a standing question. They only hand out jobs."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import count

from readreel.live.desk import Job
from readreel.live.event import Finding
from readreel.live.presence import Presence, Present, place_of, text_of
from readreel.live.snapshot import snapshot
from readreel.methods.protocol import Method
from readreel.methods.tracked.algorithm import Tracked
from readreel.models import VisionLanguageModel
from readreel.queries.find import list_signs
from readreel.queries.judge import NEUTRAL, Judge, is_unrelated
from readreel.scan.spotter import TextSpotter
from readreel.timeline import Sign
from readreel.views.shortlist import Room
from readreel.words import numbers, squeezed

LISTED = 0.5  # the score from which a sign is of the kind
ONE_VIEW = Room(portraits=1, close_ups=0, frames=0)

Signs = Sequence[tuple[Sign, Sequence[Presence]]]


class Kind:
    """A sign is judged once it has settled, and again if more of it is read. Only a new number is reported twice."""

    def __init__(self, judge: Judge, spotter: TextSpotter) -> None:
        self._judge, self._spotter = judge, spotter

    def __call__(self, present: Present) -> Iterator[Job]:
        for sign, lines in present.signs:
            is_judged = all(squeezed(line.text) in line.marks.get(self, "") for line in lines if not line.is_ticking)
            is_new = not is_judged or not any(self in line.marks for line in lines)
            if is_new and not sign.overlay and all(line.is_settled for line in lines) and not self._is_told(lines):
                yield self._job(sign, lines)

    def _is_told(self, lines: Sequence[Presence]) -> bool:
        told = [line.marks[self, "told"] for line in lines if (self, "told") in line.marks]
        return bool(told) and {*numbers(text_of(lines))} <= {number for text in told for number in numbers(text)}

    def _job(self, sign: Sign, lines: Sequence[Presence]) -> Job:
        text, (box, frame) = text_of(lines), place_of(lines)
        for line in lines:
            line.marks[self] = squeezed(text)

        def is_wanted(_: float) -> bool:
            return any(line.marks[self] == squeezed(text) for line in lines) and not self._is_told(lines)

        def work() -> list[Finding]:
            hits = list_signs(snapshot(frame, [(sign, lines)], self._spotter), self._judge, LISTED).hits
            for line in lines if hits else ():
                line.marks[self, "told"] = text
            return [Finding("match", text, box, frame, {"kind": self._judge.kind, "score": h.score}) for h in hits[:1]]

        return Job(self._judge.kind, [text], is_wanted, work)


class Question:
    """It is put to each passing sign, and to all the text that stays put whenever some of that changes.

    An answer is reported when it differs from the one before.
    """

    def __init__(self, question: str, method: Method, model: VisionLanguageModel, spotter: TextSpotter) -> None:
        self._question, self._method, self._model, self._spotter = question, method, model, spotter
        self._turns, self._answered, self._answer = count(), -1, ""

    def __call__(self, present: Present) -> Iterator[Job]:
        settled = [(sign, lines) for sign, lines in present.signs if all(line.is_settled for line in lines)]
        fixed = [each for each in settled if all(line.track.stays_put and line.in_sight for line in each[1])]
        for signs in (fixed, *([each] for each in settled if each not in fixed)):
            lines = [line for _, lines in signs for line in lines]
            if new := [line for line in lines if line.marks.get(self) != squeezed(line.text)]:
                yield self._job(signs, lines, new)

    def _job(self, signs: Signs, lines: Sequence[Presence], new: Sequence[Presence]) -> Job:
        turn, (_, frame) = next(self._turns), place_of(lines)
        texts = [text_of(own) for _, own in signs if any(line in new for line in own)]
        for line in new:
            line.marks[self] = squeezed(line.text)

        def is_wanted(nearness: float) -> bool:
            """A clock would otherwise keep the model busy for good."""
            is_current = turn > self._answered and any(line.marks[self] == squeezed(line.text) for line in new)
            if all(line.ticks or line.track.overlay for line in new):
                return is_current and nearness > NEUTRAL
            return is_current and not all(is_unrelated(self._question, text, nearness) for text in texts)

        def work() -> list[Finding]:
            method = self._method
            if isinstance(method, Tracked) and len(signs) == 1:
                method = replace(method, per_view=replace(method.per_view, room=ONE_VIEW))
            answer = method.answer(snapshot(frame, signs, self._spotter), self._question, self._model)
            if not answer.text:
                return []
            before, self._answer, self._answered = self._answer, answer.text, turn
            box = answer.places[0].box if answer.places else place_of(lines)[0]
            details = {"question": self._question, "confidence": answer.to_json()["confidence"]}
            return [Finding("answer", answer.text, box, frame, details)] * (squeezed(before) != squeezed(answer.text))

        return Job(self._question, texts, is_wanted, work)
