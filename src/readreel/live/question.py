"""A standing question."""

import re
import threading
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import count

from readreel.geometry import Box
from readreel.live.desk import Job
from readreel.live.event import Finding
from readreel.live.presence import Presence, Present, is_told, place_of, ready, tell, text_of
from readreel.live.snapshot import Signs, snapshot
from readreel.methods.protocol import Method
from readreel.methods.tracked.algorithm import Tracked
from readreel.methods.tracked.per_view.expectation import NUMERIC
from readreel.methods.tracked.planner.plan import Plan
from readreel.models import VisionLanguageModel
from readreel.numerals import NUMBER
from readreel.queries.fields import fields_of
from readreel.queries.figures import with_unit
from readreel.queries.naming import scores
from readreel.scan.spotter import TextSpotter
from readreel.views.shortlist import Room
from readreel.words import fold, numbers, squeezed

SURE_ENOUGH = 0.5  # every sign that passes is a chance to be wrong, so this is more than a file's answer needs
LABELLED = 0.6  # the fit from which a number's own label says that it is the one asked for
CLEAR_LEAD = 0.8  # of that fit, which no other number may reach
RELATED = 0.2  # the nearness in meaning that the words beside a number need: lower keeps the model busier


class Question:
    """It is put to each passing sign, and to all the text that stays put whenever some of that changes.

    An answer is reported when it differs from the one before.
    """

    def __init__(self, question: str, plan: Plan, method: Method, model: VisionLanguageModel, spotter: TextSpotter):
        self._question, self._plan, self._method, self._model, self._spotter = question, plan, method, model, spotter
        self._wants_a_number = plan.sort == "value" and plan.expects in NUMERIC
        self._turns, self._answered, self._answer, self._lock = count(), -1, "", threading.Lock()

    def __call__(self, present: Present) -> Iterator[Finding | Job]:
        settled = [(sign, lines) for sign, each in present.signs if (lines := ready(each))]
        settled = [
            (replace(sign, tracks=tuple(line.track.id or 0 for line in lines)), lines) for sign, lines in settled
        ]
        fixed = [each for each in settled if all(line.track.stays_put and line.in_sight for line in each[1])]
        passing = ([each] for each in settled if each not in fixed and not is_told(each[1], self))
        stamps = [each for each in fixed if all(line.track.overlay or line.may_be_a_clock for line in each[1])]
        for signs in (stamps, [each for each in fixed if each not in stamps], *passing):
            if new := [line for line in _lines(signs) if line.marks.get(self) != squeezed(line.text)]:
                labelled = self._labelled(signs, new, turn := next(self._turns))
                if labelled is None and all(line.is_distant for line in new):
                    continue
                for line in new:
                    line.marks[self] = squeezed(line.text)
                yield from [self._job(signs, new, turn)] if labelled is None else labelled

    def _labelled(self, signs: Signs, new: Sequence[Presence], turn: int) -> list[Finding] | None:
        """A number that is written beside the question's own words needs no model. None if there is no such one."""
        plan = self._plan
        is_plain = plan.which == "any" and plan.place == "anywhere" and plan.subject and not plan.look
        if not (self._wants_a_number and is_plain and isinstance(self._method, Tracked)):
            return None
        fields = fields_of(snapshot(place_of(_lines(signs))[1], signs, self._spotter).scan())
        fits = scores(fields, f"{plan.subject} {plan.anchor}")
        leading = [field for field, fit in zip(fields, fits, strict=True) if fit >= CLEAR_LEAD * max(fits)]
        if len(leading) != 1 or max(fits) < LABELLED:
            return None
        track, value = leading[0].showings[0].track, leading[0].values[0]
        [own] = [lines for sign, lines in signs if track.id in sign.tracks]
        if not any(line in new for line in own):
            return []
        return self._found(own, turn, with_unit(value.text, value.unit), value.box, min(1.0, max(fits)), signs)

    def _job(self, signs: Signs, new: Sequence[Presence], turn: int) -> Job:
        changed = [lines for _, lines in signs if any(line in new for line in lines)]
        texts = [*map(text_of, changed)]

        def is_wanted(nearness: float) -> bool:
            if turn < self._answered or all(line.marks[self] != squeezed(line.text) for line in new):
                return False
            if all(line.may_be_a_stamp for line in new):  # which would keep the model busy for good
                return nearness > RELATED
            return not self._wants_a_number or any(_may_hold_a_number(text, nearness) for text in texts)

        def work() -> list[Finding]:
            method, (box, frame) = self._method, place_of(_lines(signs))
            if isinstance(method, Tracked):  # each view costs as much as the wait that a user will bear
                room = Room(portraits=1, close_ups=len(signs) > 1, frames=0)
                method = replace(method, per_view=replace(method.per_view, room=room))
            answer = method.answer(snapshot(frame, signs, self._spotter), self._question, self._model)
            if not answer.text or (answer.confidence is not None and answer.confidence < SURE_ENOUGH):
                return []
            box = answer.places[0].box if answer.places else box
            read = [line for line in _lines(signs) if line.track.box_at(frame.time).overlaps(box)]
            return self._found(read, turn, answer.text, box, answer.confidence, signs)

        return Job(self._question, texts, is_wanted, work)

    def _found(
        self, read: Sequence[Presence], turn: int, answer: str, box: Box, confidence: float | None, signs: Signs
    ) -> list[Finding]:
        """What the model says of an earlier sign must not undo the answer from a later one."""
        tell(read, self)
        with self._lock:
            if turn < self._answered:
                return []
            before, self._answer, self._answered = self._answer, answer, turn
        if _gist(before) == _gist(answer):
            return []
        details = {"question": self._question, "confidence": confidence and round(confidence, 3)}
        return [Finding("answer", answer, box, place_of(_lines(signs))[1], details)]


def _lines(signs: Signs) -> list[Presence]:
    return [line for _, lines in signs for line in lines]


def _may_hold_a_number(text: str, nearness: float) -> bool:
    """A bare one may be anything, and so may one among words in a script that the vectors do not cover."""
    is_foreign = any(letter.isalpha() and not letter.isascii() for letter in fold(text))
    return bool(numbers(text) and (nearness > RELATED or NUMBER.fullmatch(text) or is_foreign))


def _gist(answer: str) -> str:
    """With or without its unit, a number is the same answer."""
    return match[1] if (match := re.fullmatch(r"([-\d.,:]+)[^\W\d]{0,4}", text := squeezed(answer))) else text
