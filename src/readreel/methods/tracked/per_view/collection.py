"""One answer from several clips."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace

from readreel.answer import Answer
from readreel.methods.tracked.per_view.inquiry import Inquiry
from readreel.methods.tracked.per_view.places import SURE_ENOUGH, TIED, written
from readreel.methods.tracked.per_view.tallies import tally
from readreel.numerals import number_in

CLIPS_ASKED = 3  # more find an answer that shares no word with the question, and each costs a question


def across(inquiries: Sequence[Inquiry], answer: Callable[[Inquiry], Answer]) -> Answer:
    """A list, a count or an extreme comes from every clip, and anything else from the few that are most promising."""
    plan = inquiries[0].plan
    if plan.sort == "video":
        return _videos(inquiries)
    if plan.sort not in ("list", "count") and not plan.extreme:
        inquiries = sorted(inquiries, key=_promise, reverse=True)[:CLIPS_ASKED]
    answers = [_named(answer(each), str(each.clip.video.path)) for each in inquiries]
    surest = max(answers, key=lambda each: each.confidence or 0)
    given = [each for each in answers if not each.declined]
    if listed := [each for each in given if each.items]:
        items = [item for each in listed for item in each.items or ()]
        whole, confidence = (
            tally(plan.question, plan.sort == "count", items, 1),
            min(each.confidence or 0 for each in listed),
        )
        return Answer(whole.text, confidence, whole.evidence, items=whole.items)
    if plan.sort == "yes_no":  # one clip that shows it is enough
        return max(answers, key=lambda each: (each.text == "yes", each.confidence or 0))
    measured = [each for each in given if not math.isnan(number_in(each.best_guess))] if plan.extreme else []
    return max(measured, key=lambda each: plan.extreme * number_in(each.best_guess), default=surest)


def _named(answer: Answer, video: str) -> Answer:
    return answer.with_videos(lambda _: video)


def _promise(inquiry: Inquiry) -> float:
    return inquiry.clues.coverage + float(inquiry.survey.nearness(inquiry.plan.question).max(initial=-1))


def _videos(inquiries: Sequence[Inquiry]) -> Answer:
    """The names of those whose text fits the subject best."""
    phrase = inquiries[0].plan.subject or inquiries[0].plan.question
    found = [(places[0], each.clip.video.path) for each in inquiries if (places := written(each, phrase))]
    best = max((place.fit for place, _ in found), default=0.0)
    tied = [(place, path) for place, path in found if place.fit >= TIED * best]
    evidence = tuple(replace(place.evidence, video=str(path)) for place, path in tied)
    names = ", ".join(path.name for _, path in tied)
    return Answer(names, best, evidence, declined=best < SURE_ENOUGH / 2, looked_for=phrase)
