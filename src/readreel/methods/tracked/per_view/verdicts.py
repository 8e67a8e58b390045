"""Candidates for yes or no. What the timeline holds, what it settles and what the model sees all go into one pair."""

import math
import re
from collections.abc import Iterator
from itertools import islice

from rapidfuzz.distance import Levenshtein

from readreel.answer import Evidence
from readreel.index.catalogue import skeleton
from readreel.methods.tracked.per_view.bearings import amount, offset, precedence
from readreel.methods.tracked.per_view.candidates import Candidate
from readreel.methods.tracked.per_view.expectation import SHADES
from readreel.methods.tracked.per_view.inquiry import Inquiry
from readreel.methods.tracked.per_view.places import HEADINGS, MOST_PLACES, VERY_WORDS, Place, written
from readreel.views.clues import Clues
from readreel.views.english import DIRECTIONS, keywords
from readreel.views.shortlist import Room
from readreel.views.view import Line
from readreel.words import fold, numbers, squeezed, words

Settled = tuple[bool, float, tuple[Evidence, ...]]  # whether it holds, how surely, and where that shows
READ_SHARE = 0.8  # of the text that is there, how much a clean scan reads
MISREAD = 0.7  # the fit of a text that is the phrase but for a slip of the scan
LETTERS_PER_SLIP = 8  # a shorter word with one letter changed is often another word
_OF_WRITING = re.compile(r"\b(?:say|mention|list|writ|word|name|advertis|print|read|spel)")


def verdicts(inquiry: Inquiry) -> list[Candidate]:
    plan = inquiry.plan
    if settled := _SETTLERS.get(plan.check, lambda _: None)(inquiry):
        holds, sureness, evidence = settled
        cues = {"settled": sureness if holds else -sureness}
    else:
        cues, evidence = {}, ()
    views = inquiry.shortlist(Room(portraits=1, close_ups=1, frames=1))
    assents = inquiry.assent(views, plan.question)
    seen = views[assents.index(max(assents))].evidence()
    inquiry.considered += [view.evidence(score=(1 + each) / 2) for view, each in zip(views, assents, strict=True)]
    if not settled:
        cues, evidence = _presence(inquiry)
    unsettled = 1 - (settled[1] if settled else 0)
    cues |= {"seen in one view": unsettled * max(assents), "seen in all": unsettled * sum(assents) / len(assents)}
    halves = [(text, {name: way * cue / 2 for name, cue in cues.items()}) for text, way in (("yes", 1), ("no", -1))]
    return [Candidate(text, evidence or (seen,), half | {"verdict": 1}) for text, half in halves]


def _presence(inquiry: Inquiry) -> tuple[dict[str, float], tuple[Evidence, ...]]:
    plan, clues = inquiry.plan, inquiry.clues
    phrase = plan.subject if keywords(plan.subject) else plan.anchor if keywords(plan.anchor) else plan.question
    places = written(inquiry, phrase)
    fit = places[0].fit if places else 0.0
    # What is asked about mostly comes last: "does the sign on the door mention dogs".
    last = Clues(inquiry.survey, " ".join(clues.keywords[-1:]))
    is_missing = not places or Clues(inquiry.survey, phrase).coverage < 1
    cues = {
        "yes": 1.0,
        "found": fit * (not is_missing) * (plan.check == "presence"),
        "subject missing": is_missing * (plan.check == "presence"),
        "last keyword missing": bool(last.keywords) and last.coverage < 1,
        "all keywords there": bool(clues.keywords) and clues.coverage == 1,
        "meaning found": float(inquiry.survey.nearness(phrase).max(initial=0)),
    }
    return cues, tuple(place.evidence for place in places[:1])


def _writing(inquiry: Inquiry) -> Settled | None:
    """Whether some very words are written. A description, such as "prices", is left to the other cues."""
    plan = inquiry.plan
    if not keywords(plan.subject):
        return None
    places = [place for place in written(inquiry, plan.subject) if place.fit >= VERY_WORDS]
    places = places or list(islice(_misread(inquiry, plan.subject), MOST_PLACES))
    is_elsewhere = plan.time is not None and Clues(inquiry.survey, plan.subject).coverage == 1
    signs = [place for place in written(inquiry, plan.anchor) if place.fit >= VERY_WORDS]
    if signs and places and _OF_WRITING.search(fold(plan.question)):
        places = [place for place in places if any(_are_together(place, sign) for sign in signs)]
        is_elsewhere = True
    is_exact = plan.is_literal or plan.time is not None or _OF_WRITING.search(fold(plan.question))
    if places:
        return (True, places[0].fit, (places[0].evidence,)) if is_exact else None
    is_partly_there = Clues(inquiry.survey, plan.subject).coverage > 0 and not plan.is_literal
    is_description = is_partly_there or not (plan.is_literal or (is_exact and "are" not in words(plan.question)))
    if is_elsewhere:
        return False, READ_SHARE, ()
    return None if is_description else (False, READ_SHARE * _cleanness(inquiry), ())


def _cleanness(inquiry: Inquiry) -> float:
    """From 1 down to a half, as more lines are unclear: the words may be on one of those."""
    scan = inquiry.clip.scan()
    return 1 - len(scan.unclear) / (len(scan.tracks) + len(scan.unclear) or 1) / 2


def _misread(inquiry: Inquiry, phrase: str) -> Iterator[Place]:
    """Where the scan has the phrase with a slip, or read it without being sure."""
    scan, scenery, time = inquiry.clip.scan(), inquiry.survey.scenery, inquiry.plan.time
    wanted = [squeezed(word) for word in phrase.split()]
    for track in (*scan.tracks, *scan.unclear):
        for text, start, end in track.readings:
            chunks = text.split()
            runs = (chunks[at : at + len(wanted)] for at in range(len(chunks) - len(wanted) + 1))
            is_there = any(all(map(_is_slip, wanted, map(squeezed, run))) for run in runs)  # "Gate A" is no "Gate B"
            if (time is None or start <= time <= end) and wanted and is_there:
                seen = min(max(track.time, start), end) if time is None else time
                line = Line(text, track.box_at(seen), track, None)
                yield Place(scenery.portrait_of([(line,)], seen), (line,), MISREAD)


def _is_slip(wanted: str, read: str) -> bool:
    """Of squeezed texts. A digit may be read as a letter that looks like it, but never as another digit."""
    slips = Levenshtein.distance(wanted, read)
    if numbers(wanted) == numbers(read):
        return slips <= sum(map(str.isalpha, wanted)) // LETTERS_PER_SLIP
    return slips == 1 and len(wanted) > 2 and skeleton(wanted) == skeleton(read)


def _are_together(one: Place, other: Place) -> bool:
    return one.start < other.end and other.start < one.end


def _order(inquiry: Inquiry) -> Settled | None:
    plan = inquiry.plan
    if plan.which not in ("before", "after") or not keywords(plan.subject) or not keywords(plan.anchor):
        return None
    ahead, one, other = precedence(inquiry)
    if not ahead:
        return None
    return (ahead > 0) == (plan.which == "before"), min(one.fit, other.fit), (one.evidence, other.evidence)


def _place(inquiry: Inquiry) -> Settled | None:
    plan = inquiry.plan
    if not (heading := DIRECTIONS.get(plan.place) or HEADINGS.get(plan.which)):
        return None
    moved, places = offset(inquiry)
    holds = moved[0] * heading[0] + moved[1] * heading[1] > 0
    return holds, min(place.fit for place in places), tuple(place.evidence for place in places)


def _numbers(inquiry: Inquiry) -> Settled | None:
    """A small model agrees to whatever is put to it, so it is asked for the values, and those are compared."""
    plan = inquiry.plan
    if plan.check == "value" and SHADES.intersection(words(plan.anchor)):
        seen = inquiry.ask(f"What colour is the {plan.subject}?", "colour")
        return bool({*words(seen.best_guess)} & {*words(plan.anchor)}), seen.confidence or 0, seen.evidence[:1]
    subject = plan.subject or " ".join(word for word in keywords(plan.question) if not numbers(word))
    if not subject or not plan.anchor or (plan.check == "value" and not plan.anchor.lstrip("$£€-")[:1].isdigit()):
        return None
    # One moment is enough for "ever".
    most = {1: "highest ", -1: "lowest ", 0: ""}[plan.extreme] if "ever" in words(plan.question) else ""
    (one, sure, here), (other, also_sure, there) = amount(inquiry, most + subject), amount(inquiry, plan.anchor)
    if math.isnan(one + other) or (here and here == there):
        return None
    holds = (one - other) * plan.extreme > 0 if plan.check == "compare" else one == other
    return holds, (1 + min(sure, also_sure)) / 2, here + there


_SETTLERS = {"presence": _writing, "order": _order, "place": _place, "compare": _numbers, "value": _numbers}
