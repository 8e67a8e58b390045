"""Candidates that are read: the model's reply to each view, and the spans of that view's text that may be meant."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from readreel.errors import ModelError
from readreel.methods.tracked.per_view.candidates import Candidate, Cues
from readreel.methods.tracked.per_view.cues import UNLIKELY, Setting, likelihood_cues
from readreel.methods.tracked.per_view.expectation import NUMERIC, UNWRITTEN, fits
from readreel.methods.tracked.per_view.inquiry import Inquiry
from readreel.methods.tracked.per_view.looks import looks_at
from readreel.methods.tracked.per_view.places import pointed_at, title_of
from readreel.methods.tracked.per_view.quotes import Quote, quote_of, trimmed, without_echo
from readreel.methods.tracked.per_view.ratings import UNRATED, favoured_runs, rated
from readreel.models.registry import rater_of
from readreel.queries.figures import figures_in
from readreel.views.clues import Clues
from readreel.views.view import Line, View
from readreel.words import squeezed

# More of each raises the chance that the answer is among the candidates, and costs time.
MOST_LINES, ENDINGS, LONGEST_SIGN = 3, 2, 60
DENIED = -0.6  # of assent, which is a yes of less than 1 in 12
REFUSAL = "Unanswerable"


class Reading(NamedTuple):
    """The candidates, and the model's own reply to each view with the lines that it quotes."""

    candidates: list[Candidate]
    replies: list[tuple[str, View, Quote | None]]


def readings(inquiry: Inquiry, looked_up: Sequence[Candidate]) -> Reading:
    """What a query has `looked_up` is rated too in each view that shows it."""
    plan, pointed = inquiry.plan, pointed_at(inquiry)
    looks = looks_at(inquiry, pointed, looked_up)
    views, prompts, said = [look.view for look in looks], [look.prompt for look in looks], [look.said for look in looks]
    if not any(said):
        raise ModelError("the model gave only empty replies: reword the question or choose another model")
    settings = [Setting(inquiry, view, pointed) for view in views]
    proposed = [_proposals(setting, text, looked_up) for setting, text in zip(settings, said, strict=True)]
    # A model that gives no probabilities is taken at its word.
    ratings = [{look.said: look.log_probability or 0.0} for look in looks]
    if rater := rater_of(inquiry.model):
        for prompt, setting, proposals, rating, own in zip(prompts, settings, proposed, ratings, said, strict=True):
            runs = favoured_runs(rater, prompt, setting.lines)
            texts = [*proposals, *said, REFUSAL, *(quote.text for run in runs for quote in run)]
            rating |= rated(rater, prompt, [text for text in texts if squeezed(text) and text != own])
            for run in runs:
                for span in sorted(run, key=lambda quote: -rating.get(quote.text, UNLIKELY))[:ENDINGS]:
                    proposals.setdefault(span.text, (span, {}))
    else:
        for proposals, rating, own in zip(proposed, ratings, said, strict=True):
            rating |= {text: rating[own] + UNRATED for text in proposals if text != own}
    thing = plan.look or plan.subject or plan.anchor
    assents = inquiry.assent(views, f"Does this image show {thing}?") if thing else [0.0] * len(views)
    is_denied = max(assents) < DENIED and not Clues(inquiry.survey, thing).coverage  # in no view, and on no sign
    candidates = []
    for at, setting in enumerate(settings):
        for text, (quote, cues) in proposed[at].items():
            cues |= setting.cues(text, quote) | likelihood_cues(text, said[at], ratings[at], ratings)
            cues |= {"shows the thing": assents[at], "refusal": max(UNLIKELY, ratings[at].get(REFUSAL, -8)) / 4 + 2}
            evidence = setting.view.evidence(quote.lines if quote else ())
            candidates.append(Candidate(text, (evidence,), cues, ceiling=float(not is_denied)))
    return Reading(candidates, [(text, view, quote_of(text, view)) for text, view in zip(said, views, strict=True)])


def _proposals(setting: Setting, said: str, looked_up: Sequence[Candidate]) -> dict[str, tuple[Quote | None, Cues]]:
    view, plan = setting.view, setting.inquiry.plan
    proposals: dict[str, tuple[Quote | None, Cues]] = {}

    def propose(text: str, lines: Sequence[Line] = ()) -> None:
        if squeezed(text := trimmed(text)):
            quote = Quote(text, tuple(lines), 100) if lines else quote_of(text, view)
            proposals.setdefault(text, (quote, {"reply": text == said}))

    propose(said)
    for option in plan.options:
        propose(option)
    for each in looked_up:
        if quote_of(each.text, view):
            propose(each.text)
    if plan.expects in UNWRITTEN and fits(plan.expects, said):
        return proposals
    for part in _parts(said, plan.question, plan.expects in NUMERIC):
        propose(part)
    if quote := quote_of(said, view):
        propose(quote.text, quote.lines)
        for lines in (quote.lines, view.sign_of(quote.lines)):
            if len(whole := " ".join(line.text for line in lines)) <= LONGEST_SIGN or lines is quote.lines:
                propose(whole, lines)
    for line in sorted(setting.lines, key=setting.promise, reverse=True)[:MOST_LINES]:
        parts = list(_parts(line.text, plan.question, plan.expects in NUMERIC))
        for text in parts[:2] if parts and plan.expects in NUMERIC else [line.text, *parts]:
            propose(text, [line])
    if view.kind == "portrait" and len(view.reading) <= LONGEST_SIGN:
        propose(" ".join(line.text for line in view.lines), view.lines)
    if view.rows and plan.expects == "title":
        propose(" ".join(line.text for line in title_of(view)), title_of(view))
    return proposals


def _parts(text: str, question: str, numeric: bool) -> Iterator[str]:
    """Without the question's own words, and each figure alone."""
    if (fresh := without_echo(text, question)) and fresh != text:
        yield fresh
    for figure in figures_in(text)[:3] if numeric else ():
        if (alone := figure.with_unit) != text and alone != fresh:
            yield alone
