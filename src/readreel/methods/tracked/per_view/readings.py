"""Candidates that are read: the model's reply to each view, and the spans of that view's text that may be meant."""

import math
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from readreel.methods.short_answer import SHORT_ANSWER, short_answer
from readreel.methods.tracked.per_view.candidates import Candidate, Cues
from readreel.methods.tracked.per_view.cues import UNLIKELY, Setting, likelihood_cues
from readreel.methods.tracked.per_view.expectation import NUMERIC, SEEN, fits
from readreel.methods.tracked.per_view.extracts import Extract
from readreel.methods.tracked.per_view.inquiry import Inquiry
from readreel.methods.tracked.per_view.places import Place, pointed_at, title_of
from readreel.methods.tracked.per_view.quotes import Quote, quote_of, without_echo
from readreel.models import Prompt
from readreel.models.protocol import likelihoods
from readreel.queries.figures import figures_in
from readreel.views.view import Line, View
from readreel.words import squeezed

# More of each raises the chance that the answer is among the candidates, and costs about a millisecond a token.
MOST_LINES, MOST_EXTRACTS, LONGEST_SIGN = 3, 3, 60
WORTH_A_VIEW, WORTH_A_TRY = 0.1, 0.02  # of an extract's probability
REFUSAL = "Unanswerable"


class Reading(NamedTuple):
    """The candidates, and the model's own reply to each view with the lines that it quotes."""

    candidates: list[Candidate]
    replies: list[tuple[str, View, Quote | None]]


def readings(inquiry: Inquiry, found: Sequence[Extract]) -> Reading:
    plan, pointed = inquiry.plan, pointed_at(inquiry)
    views = _views(inquiry, found, pointed)
    prompts = inquiry.prompts(views, SHORT_ANSWER.format(question=plan.question), plan.expects not in SEEN)
    replies = inquiry.model.generate(prompts)
    said = [_unbroken(short_answer(reply), view) for reply, view in zip(replies, views, strict=True)]
    thing = plan.look or plan.subject or plan.anchor
    assents = inquiry.assent(views, f"Does this image show {thing}?") if thing else [0.0] * len(views)
    settings = [Setting(inquiry, view, pointed) for view in views]
    proposed = [_proposals(setting, text, found) for setting, text in zip(settings, said, strict=True)]
    rated = []
    for prompt, texts, reply, own in zip(prompts, proposed, replies, said, strict=True):
        rated.append(_rated(inquiry, prompt, [*texts, *filter(squeezed, said), REFUSAL]))
        # A model that gives no probabilities at all is taken at its word.
        rated[-1][own] = max(
            rated[-1].get(own, UNLIKELY), reply.log_probability or (0.0 if not rated[-1] else UNLIKELY)
        )
    candidates = []
    for at, setting in enumerate(settings):
        for text, (quote, cues) in proposed[at].items():
            cues |= setting.cues(text, quote) | likelihood_cues(text, said[at], rated[at], rated)
            cues |= {"shows the thing": assents[at], "refusal": max(UNLIKELY, rated[at].get(REFUSAL, UNLIKELY)) / 4}
            candidates.append(Candidate(text, (setting.view.evidence(quote.lines if quote else ()),), cues))
    return Reading(candidates, [(text, view, quote_of(text, view)) for text, view in zip(said, views, strict=True)])


def _views(inquiry: Inquiry, found: Sequence[Extract], pointed: Sequence[Place]) -> list[View]:
    views = [*(place.view for place in pointed), *inquiry.shortlist(inquiry.room)]
    if inquiry.plan.time is not None and views[-1].kind == "frame":
        clip = inquiry.clip
        views[-1] = inquiry.survey.scenery.whole(min(max(inquiry.plan.time, clip.start), clip.start + clip.duration))
    for extract in found[:1]:
        if extract.probability >= WORTH_A_VIEW and not any(quote_of(extract.text, view) for view in views):
            views.append(extract.view)
    return views


def _unbroken(reply: str, view: View) -> str:
    """The model is given the lines with commas between them, and may copy those."""
    quote = quote_of(reply, view) if ", " in reply else None
    return quote.text if quote and quote.likeness == 100 and len(quote.lines) > 1 else reply


def _proposals(setting: Setting, said: str, found: Sequence[Extract]) -> dict[str, tuple[Quote | None, Cues]]:
    view, plan = setting.view, setting.inquiry.plan
    proposals: dict[str, tuple[Quote | None, Cues]] = {}

    def propose(text: str, source: str, lines: Sequence[Line] = ()) -> None:
        text = re.sub(r"^[^\w$£€#@(\[¿+.-]+|^- |[\s,;:]+$", "", text)
        if squeezed(text):
            quote = Quote(text, tuple(lines), 100) if lines else quote_of(text, view)
            proposals.setdefault(text, (quote, {}))[1][source] = 1.0

    propose(said, "reply")
    if plan.expects in SEEN and fits(plan.expects, said):
        return proposals
    for part in _parts(said, plan.question, plan.expects in NUMERIC):
        propose(part, "part of reply")
    if quote := quote_of(said, view):
        propose(quote.text, "reply as scanned", quote.lines)
        for lines in (quote.lines, view.sign_of(quote.lines)):
            if len(whole := " ".join(line.text for line in lines)) <= LONGEST_SIGN or lines is quote.lines:
                propose(whole, "reply made whole", lines)
    quotable = (each for each in found if each.probability >= WORTH_A_TRY and quote_of(each.text, view))
    for extract, _ in zip(quotable, range(MOST_EXTRACTS), strict=False):
        propose(extract.text, "extract")
    for line in sorted(view.lines, key=setting.promise, reverse=True)[:MOST_LINES]:
        parts = list(_parts(line.text, plan.question, plan.expects in NUMERIC))
        for text in parts[:2] if parts and plan.expects in NUMERIC else [line.text, *parts]:
            propose(text, "line", [line])
    if view.kind == "portrait" and len(view.reading) <= LONGEST_SIGN:
        propose(" ".join(line.text for line in view.lines), "sign", view.lines)
    if view.rows and plan.expects == "title":
        propose(" ".join(line.text for line in title_of(view)), "line", title_of(view))
    return proposals


def _parts(text: str, question: str, numeric: bool) -> Iterator[str]:
    """Without the question's own words, and each figure alone."""
    if (fresh := without_echo(text, question)) and fresh != text:
        yield fresh
    for figure in figures_in(text)[:3] if numeric else ():
        if (alone := figure.with_unit) != text and alone != fresh:
            yield alone


def _rated(inquiry: Inquiry, prompt: Prompt, texts: Sequence[str]) -> dict[str, float]:
    """Each text's log-probability as the reply, as it is written or as a sentence would be. Some models cannot say."""
    forms = {text: {text, text.capitalize() if text.isupper() else text[:1].upper() + text[1:]} for text in texts}
    distinct = sorted(set().union(*forms.values()))
    if (totals := likelihoods(inquiry.model, prompt, distinct)) is None:
        return {}
    chances = dict(zip(distinct, map(math.exp, totals), strict=True))
    return {text: math.log(sum(chances[form] for form in each) + 1e-30) for text, each in forms.items()}
