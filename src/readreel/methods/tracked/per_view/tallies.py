"""Candidates for a list or a count: signs of a kind, texts of a form, a slide's bullets or a table's column."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from readreel.answer import Evidence
from readreel.geometry import Box
from readreel.methods.tracked.per_view.candidates import Candidate, derived
from readreel.methods.tracked.per_view.cells import column_fits, tables_in
from readreel.methods.tracked.per_view.expectation import has_form
from readreel.methods.tracked.per_view.inquiry import Inquiry
from readreel.methods.tracked.per_view.places import title_of
from readreel.methods.tracked.per_view.quotes import without_echo
from readreel.methods.tracked.per_view.values import distinct_values
from readreel.methods.tracked.planner import plan_of
from readreel.methods.tracked.planner.plan import Plan
from readreel.numerals import number_in
from readreel.queries.find import LISTED, list_signs
from readreel.queries.judge import Judge, model_identity
from readreel.queries.kinds import one_of
from readreel.queries.repeats import without_repeats
from readreel.views.clues import Clues
from readreel.views.view import Row, View
from readreel.words import numbers, squeezed, words

ENOUGH = 0.6  # the support that saves showing every sign to the model
SURELY_MANY = 0.75  # that it asks for a list or a count: judging an hour's signs takes minutes
JUDGED = 0.6  # the support of what the model lists
UNMET = 0.3  # of the support, where the question sets a condition that was not applied
MOST_VIEWS = 3
_BULLET = re.compile(r"^(?:[^\w\s$£€(\"']\s*|\d{1,2}[.)]\s+)(?=\S)")
_SCREENS = {"slides", "screens", "pages", "titles", "headings", "sections"}
_MORE = {"above": 1, "over": 1, "more": 1, "below": -1, "under": -1, "less": -1}
_DISTINCT = {"different", "distinct", "unique"}
_AND_NAME_THEM = re.compile(r"\b(?:and|,|\?) ?(?:what|which|list|name)\b", re.IGNORECASE)
Items = tuple[Sequence[Evidence], float]  # with their support


def tallies(inquiry: Inquiry) -> Iterator[Candidate]:
    found = [each for source in (_screens, _of_form, _by_words, _listed, _columns) for each in source(inquiry)]
    found = [(items, support) for items, support in (*found, distinct_values(inquiry)) if items]
    is_worth_judging = inquiry.plan.subject and inquiry.plan.sureness >= SURELY_MANY
    if max((support for _, support in found), default=0) < ENOUGH and is_worth_judging:
        found += _judged(inquiry)
    for items, support in found:
        kept, is_met = _qualified(inquiry.plan, items)
        if kept:
            yield tally(inquiry.plan.question, inquiry.plan.sort == "count", kept, support * (1 if is_met else UNMET))


def _qualified(plan: Plan, items: Sequence[Evidence]) -> tuple[Sequence[Evidence], bool]:
    """Those above or below a number, or before or after one of them; and whether the plan's condition was applied."""
    more = plan.extreme or sum(_MORE.get(word, 0) for word in words(plan.question))
    if more and plan.anchor[:1].isdigit():
        return [item for item in items if more * (number_in(item.text) - number_in(plan.anchor)) > 0], True
    at = next(
        (at for at, item in enumerate(items) if plan.anchor and {*words(plan.anchor)} <= {*words(item.text)}), None
    )
    if plan.which in ("before", "after") and at is not None:
        return (items[:at] if plan.which == "before" else items[at + 1 :]), True
    # A heading may hold the condition's own word: "before you leave".
    return items, plan.which == "any" or (not numbers(plan.anchor) and plan.time is None)


def tally(question: str, is_count: bool, items: Sequence[Evidence], support: float) -> Candidate:
    if _DISTINCT.intersection(words(question)):
        firsts = {squeezed(item.text): item for item in reversed(items)}
        items = [item for item in items if firsts[squeezed(item.text)] is item]
    elif not is_count:
        items = [next(run) for _, run in groupby(items, lambda item: squeezed(item.text))]
    text = ", ".join(item.text for item in items)
    if is_count:
        text = f"{len(items)}: {text}" if _AND_NAME_THEM.search(question) else str(len(items))
    return replace(derived(text, support, *items[:3], tally=1), items=tuple(items))


def _screens(inquiry: Inquiry) -> Iterator[Items]:
    if _SCREENS.intersection(words(inquiry.plan.subject)):
        yield [view.evidence(title_of(view)) for view in inquiry.survey.screens], 0.9


def _of_form(inquiry: Inquiry) -> Iterator[Items]:
    """Such as phone numbers or websites, which are known by their looks."""
    subject = inquiry.plan.subject
    expects = plan_of(f"What is the {one_of(subject).partition(' ')[2]}?", inquiry.embedder).expects if subject else ""
    if expects == "phone" or expects == "address":
        tracks = {squeezed(track.text): track for track in inquiry.clip.scan().tracks if has_form(expects, track.text)}
        together = " ".join(tracks)
        whole = [track for key, track in tracks.items() if together.count(key) == 1]
        yield [Evidence(track.time, track.box, track.text) for track in whole], 0.8


def _by_words(inquiry: Inquiry) -> Iterator[Items]:
    """Signs that say what they are, as a speed limit does."""
    clues, subject = Clues(inquiry.survey, inquiry.plan.subject), inquiry.plan.subject
    if not clues.keywords or clues.coverage < 1:
        return
    signs = without_repeats([sign for sign in inquiry.clip.scan().signs if not sign.overlay])
    items = []
    for sign in sorted(signs, key=lambda sign: sign.time):
        lines = [track.text for track in inquiry.survey.scenery.lines_of(sign)]
        if len(set().union(*map(clues.held_in, lines))) == len(clues.keywords):
            held = [at for at, line in enumerate(lines) if clues.held_in(line)]
            text = " ".join(lines[held[0] : held[-1] + 2])
            items.append(Evidence(sign.time, sign.box, without_echo(text, subject) or text))
    yield items, 0.85 if len(items) > 1 else 0.4


def _listed(inquiry: Inquiry) -> Iterator[Items]:
    """The bullets of a slide, or the rows under a heading that has the question's words."""
    views = [view for view in inquiry.ranked if view.kind != "close-up" and len(view.rows) > 2]
    for view in views[:MOST_VIEWS]:
        fit = [inquiry.clues.overlap(row) for row in view.rows[:-2]]
        heading = fit.index(max(fit))
        rows = view.rows[heading + 1 :]
        near = inquiry.nearness(inquiry.plan.question, [" ".join(line.text for line in view.rows[heading])])[0]
        bullets = _bullets(view, rows)
        if bullets or fit[heading]:
            support = min(1.0, 0.3 * fit[heading] + max(0.0, near)) * (1 if bullets else 0.5)
            yield bullets or [view.evidence(row) for row in rows], support


def _bullets(view: View, rows: Sequence[Row]) -> list[Evidence]:
    """The first run of them, each with the rows that it wraps onto."""
    items: list[Evidence] = []
    for row in rows:
        place = view.evidence(row)
        if _BULLET.match(place.text):
            items.append(replace(place, text=_BULLET.sub("", place.text)))
        elif items and place.box.x1 > items[-1].box.x1 and place.box.gaps(items[-1].box)[1] < row[0].height / 2:
            items[-1] = replace(
                items[-1], text=f"{items[-1].text} {place.text}", box=Box.around([items[-1].box, place.box])
            )
        elif items:
            break
    return items if len(items) > 1 else []


def _columns(inquiry: Inquiry) -> Iterator[Items]:
    for view, table in tables_in(inquiry):
        columns = column_fits(inquiry, table)
        cells = (row[columns.index(max(columns))] for row in table.rows)
        of_rows = "rows" in words(inquiry.plan.subject)
        yield [Evidence(view.time, cell.box, cell.text) for cell in cells if cell.text], max(*columns, 0.8 * of_rows)


def _judged(inquiry: Inquiry) -> list[Items]:
    judge = Judge(inquiry.plan.subject, inquiry.model, inquiry.embedder, model_identity(inquiry.model))
    clip = inquiry.clip
    hits = clip.once((Judge, judge.kind, id(judge.model)), lambda: list_signs(clip, judge, LISTED).hits)
    return [([Evidence(hit.time, hit.box, hit.text) for hit in hits], JUDGED)]
