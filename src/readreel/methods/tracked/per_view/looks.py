"""The model's replies to the most promising views. It looks at more of them only while it is not sure."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from readreel.methods.short_answer import SHORT_ANSWER, short_answer
from readreel.methods.tracked.per_view.candidates import Candidate
from readreel.methods.tracked.per_view.expectation import SEEN, fits
from readreel.methods.tracked.per_view.inquiry import Inquiry
from readreel.methods.tracked.per_view.places import Place
from readreel.methods.tracked.per_view.quotes import quote_of, trimmed, without_echo
from readreel.models import Prompt
from readreel.models.registry import rater_of
from readreel.views.view import View
from readreel.words import squeezed

LONGEST_REPLY = 20  # tokens
# The probability at which a reply ends the looking: one that the scan bears out, and one that two views give.
SURE_ALONE, SURE_TOGETHER = 0.5, 0.3
WELL_READ = 0.85  # a track's confidence


class Look(NamedTuple):
    view: View
    prompt: Prompt
    said: str
    log_probability: float | None


def looks_at(inquiry: Inquiry, pointed: Sequence[Place], looked_up: Sequence[Candidate]) -> list[Look]:
    looks: list[Look] = []
    stages = list(filter(None, _stages(inquiry, pointed, looked_up)))
    if inquiry.plan.which != "any" or not rater_of(inquiry.model):  # no early end, and a server takes them all at once
        stages = [[view for views in stages for view in views]]
    for views in stages:
        prompts = inquiry.prompts(views, SHORT_ANSWER.format(question=inquiry.plan.question))
        replies = inquiry.model.generate([replace(prompt, max_tokens=LONGEST_REPLY) for prompt in prompts])
        for view, prompt, reply in zip(views, prompts, replies, strict=True):
            line = short_answer(reply).partition("\n")[0].strip().removesuffix(".")
            looks.append(Look(view, prompt, trimmed(_unbroken(line, view)), reply.log_probability))
        if _is_settled(inquiry, looks):
            break
    return looks


def _stages(inquiry: Inquiry, pointed: Sequence[Place], looked_up: Sequence[Candidate]) -> Iterator[list[View]]:
    """The best portrait, then the wider views, then the other portraits."""
    plan, room = inquiry.plan, inquiry.room
    tabled = {each.evidence[0].time for each in looked_up if "cell" in each.cues}
    table = next((view for view in inquiry.ranked if view.kind == "screen" and view.time in tabled), None)
    if room.portraits > 1 and (plan.expects in SEEN or plan.time is not None or table):
        room = room._replace(portraits=room.portraits - 1, frames=room.frames + 1)
    views = inquiry.shortlist(room)
    if plan.time is not None and views[-1].kind == "frame":
        views[-1] = inquiry.survey.scenery.whole(inquiry.moment)
    if table and table not in views:
        views[-1] = table  # a named row is best read under its headings
    portraits = [view for view in views if view.kind == "portrait"]
    yield [*(place.view for place in pointed), *portraits[:1]]
    yield [view for view in views if view.kind != "portrait"]
    yield portraits[1:]


def _is_settled(inquiry: Inquiry, looks: Sequence[Look]) -> bool:
    plan, text = inquiry.plan, looks[0].said
    probability = max((math.exp(look.log_probability) for look in looks if look.log_probability is not None), default=0)
    is_unanimous = all(squeezed(look.said) == squeezed(text) for look in looks)
    if not (is_unanimous and fits(plan.expects, text) and without_echo(text, plan.question)):
        return False
    if len(looks) > 1:
        return probability > SURE_TOGETHER
    quote = quote_of(text, looks[0].view)
    is_borne_out = quote and quote.likeness == 100 and all(line.track.confidence > WELL_READ for line in quote.lines)
    # A portrait shows too little to tell the red van from another.
    return bool(is_borne_out) and probability > SURE_ALONE and not (plan.look or inquiry.clues.colours)


def _unbroken(reply: str, view: View) -> str:
    """The model is given the lines with commas between them, as in its training, and may copy those."""
    for above, below in pairwise(line.text.split() for line in view.lines) if ", " in reply else ():
        if above and below and not above[-1].endswith(","):
            pattern = rf"({re.escape(above[-1][-3:])}),(?= {re.escape(below[0][:3])})"
            reply = re.sub(pattern, r"\1", reply, flags=re.IGNORECASE)
    return reply
