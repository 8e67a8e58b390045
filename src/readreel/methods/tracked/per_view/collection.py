"""One answer from several clips."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from readreel.answer import Answer
from readreel.errors import ModelError, ModelUnavailableError, VideoError
from readreel.methods.tracked.per_view.inquiry import Inquiry
from readreel.methods.tracked.per_view.places import SURE_ENOUGH, TIED, located, written
from readreel.methods.tracked.per_view.tallies import tally
from readreel.methods.tracked.planner.plan import Plan
from readreel.numerals import number_in

CLIPS_ASKED = 3  # more find an answer that shares no word with the question, and each costs a question


def across(inquiries: Sequence[Inquiry], answer: Callable[[Inquiry], Answer]) -> Answer:
    """A list, a count or an extreme comes from every clip that bears on it, and all else from the likeliest few."""
    plan = inquiries[0].plan
    if plan.sort == "video" and not plan.extreme:
        return _videos(inquiries)
    likeliest = sorted(inquiries, key=_promise, reverse=True)[:CLIPS_ASKED]
    if plan.sort in ("list", "count") or plan.extreme:
        is_named = any(each.clues.coverage for each in inquiries)  # "shops" is written on none of them
        inquiries = [each for each in inquiries if each in likeliest or each.clues.coverage or not is_named]
    else:
        inquiries = likeliest
    answers, errors = [], []
    for each in inquiries:
        path = each.clip.video.path
        try:
            answers.append(_named(answer(_for_a_value(each) if plan.sort == "video" else each), str(path)))
        except ModelUnavailableError:
            raise
        except (ModelError, VideoError) as error:
            errors.append(type(error)(f"{path}: {error}"))
        if each not in likeliest:
            each.gallery.clear()  # hundreds of clips would hold gigabytes
    if not answers:
        raise errors[0]
    joined = _joined(plan, answers)
    return replace(joined, warnings=(*joined.warnings, *(f"skipped a file: {error}" for error in errors)))


def _for_a_value(inquiry: Inquiry) -> Inquiry:
    """Which video has the highest of something is settled by each one's highest."""
    plan = inquiry.plan
    thing = plan.anchor or plan.subject
    question = f"What is the {plan.which} {thing}?"
    return replace(inquiry, plan=Plan(question, expects="number", which=plan.which, subject=thing))


def _joined(plan: Plan, answers: Sequence[Answer]) -> Answer:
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
    best = max(measured, key=lambda each: plan.extreme * number_in(each.best_guess), default=surest)
    return replace(best, best_guess=Path(best.evidence[0].video).name) if plan.sort == "video" else best


def _named(answer: Answer, video: str) -> Answer:
    return answer.with_videos(lambda _: video)


def _promise(inquiry: Inquiry) -> float:
    return inquiry.clues.coverage + float(inquiry.survey.nearness(inquiry.plan.question).max(initial=-1))


def _videos(inquiries: Sequence[Inquiry]) -> Answer:
    """The names of those whose text fits the subject best."""
    phrase = inquiries[0].plan.subject or inquiries[0].plan.question
    found = [(places[0], each.clip.video.path) for each in inquiries if (places := written(each, phrase))]
    if not found and inquiries[0].plan.look:
        found = [(located(each, phrase)[0], each.clip.video.path) for each in inquiries]
    best = max((place.fit for place, _ in found), default=0.0)
    tied = [(place, path) for place, path in found if place.fit >= TIED * best]
    evidence = tuple(replace(place.evidence, video=str(path)) for place, path in tied)
    names = ", ".join(path.name for _, path in tied)
    return Answer(names, best, evidence, declined=best < SURE_ENOUGH / 2, looked_for=phrase)
