"""What speaks for a text as the answer. Each cue is about 0 to 1, and means the same in any video."""

import math
import re
from collections.abc import Mapping, Sequence
from functools import cached_property

from rapidfuzz import fuzz

from readreel.methods.tracked.per_view.candidates import Candidate, Cues
from readreel.methods.tracked.per_view.expectation import (
    NUMERIC,
    SEEN,
    asks_for_overlay,
    fits,
    is_refusal,
    misfit,
    misses_length,
)
from readreel.methods.tracked.per_view.inquiry import Inquiry
from readreel.methods.tracked.per_view.places import VERY_WORDS, Place, title_of
from readreel.methods.tracked.per_view.quotes import Quote, singulars
from readreel.views.view import Line, View
from readreel.words import numbers, squeezed, words

UNLIKELY = -16.0  # a log-probability, below which differences say nothing
LONGEST_PAGE = 3000  # characters
ALIKE = 80  # fuzz.ratio
_SAYS = {"say", "says", "written", "read", "reads", "text", "title", "words", "phrase", "message"}


class Setting:
    """A view, as it bears on the question."""

    def __init__(self, inquiry: Inquiry, view: View, pointed: Sequence[Place]) -> None:
        self.inquiry, self.view, self._pointed = inquiry, view, pointed
        #: Of a long page, only the part that bears on the question.
        self.lines = [view.lines[at] for at in inquiry.excerpt(view, LONGEST_PAGE)] if view.rows else []
        self._tallest = max((line.height for line in view.lines), default=1.0)
        self._colours = inquiry.gallery.colours([view])[0]

    def promise(self, line: Line) -> float:
        """Which lines are worth the model's rating."""
        clues, plan = self.inquiry.clues, self.inquiry.plan
        near = clues.nearby(line.box, self.lines) * (0.2 if _echo(line.text, plan.question) == 1 else 1)
        looks = self._tint([line]) + clues.placement(line.box, self.view.time) / 2 + line.height / self._tallest
        is_long_enough = not misses_length(plan.question, line.text)
        return (
            2 * fits(plan.expects, line.text)
            + is_long_enough
            + 2 * near
            + looks
            + line.track.confidence
            + self._end([line])
        )

    def cues(self, text: str, quote: Quote | None) -> Cues:
        view, clues, plan = self.view, self.inquiry.clues, self.inquiry.plan
        cues = {
            "in a portrait": view.kind == "portrait",
            "keywords in view": clues.overlap(view.lines),
            "view's meaning": self._meaning,
            "placement": clues.placement(quote.box if quote else view.subject, view.time) if not plan.end else 0.0,
            "end of the clip": plan.end * self.inquiry.survey.place(view.subject, view.time)[2],
        }
        if not quote:
            is_unwritten, is_pointing = plan.expects not in SEEN, any(each.fit >= VERY_WORDS for each in self._pointed)
            missed = is_unwritten and is_pointing
            return cues | {"unwritten": is_unwritten, "beside the point": missed, "no text in view": not view.rows}
        lines, sign = quote.lines, view.sign_of(quote.lines)
        sureness = min(line.track.confidence for line in lines)
        boxes = {line.box for line in lines}
        row = [line for row in view.rows if any(line.box in boxes for line in row) for line in row]
        rivals = {squeezed(rival) for line in lines for rival in line.track.rivals}
        is_exact, is_overlay = quote.likeness == 100, any(line.track.overlay for line in lines)
        place = Place(view, lines, 1)
        pointed = max((each.fit for each in self._pointed if _meets(each, view, lines)), default=0.0)
        return cues | {
            "as scanned": is_exact * sureness**4,
            "against a sure scan": (not is_exact) * sureness**8,
            "a rival": not is_exact and squeezed(text) in rivals,
            "whole lines": quote.is_whole,
            "whole sign": quote.is_whole and len(sign) == len(lines),
            "all that it says": len(lines) / len(sign) * quote.is_whole * (not _SAYS.isdisjoint(words(plan.question))),
            "several lines": len(lines) > 1,
            "overlay": is_overlay,
            "overlay asked for": is_overlay and asks_for_overlay(plan.question),
            "on time": plan.time is not None and place.start <= plan.time <= place.end,
            "size": max(line.height for line in lines) / self._tallest,
            "size in frame": min(
                1.0, 10 * max(line.height for line in lines) / self.inquiry.survey.scenery.frame.height
            ),
            "keywords in line": clues.overlap(lines),
            "keywords in row": clues.overlap(row),
            "keywords on sign": clues.overlap(sign),
            "keywords nearby": clues.nearby(quote.box, view.lines),
            "colour": self._tint(lines),
            "end of the sign": self._end(lines),
            "title": plan.expects == "title" and quote.is_whole and lines[0] in title_of(view),
            "pointed at": pointed * (0.5 + 0.5 * quote.is_whole),
        }

    @cached_property
    def _meaning(self) -> float:
        return self.inquiry.nearness(self.inquiry.plan.question, [self.view.reading])[0]

    def _tint(self, lines: Sequence[Line]) -> float:
        return self.inquiry.clues.tint(self._colours[line.box] for line in lines if line.box in self._colours)

    def _end(self, lines: Sequence[Line]) -> float:
        """How far the lines are towards the first, last or nth place on their sign, if that is asked for."""
        plan = self.inquiry.plan
        sign = self.view.sign_of(lines) if plan.end or plan.rank else lines
        if len(sign) == len(lines) or lines[0] not in sign:
            return 0.0
        if plan.rank:
            return float(sign[min(plan.rank - (plan.rank > 0), len(sign) - 1) % len(sign)] in lines)
        return plan.end * (2 * sign.index(lines[0]) / (len(sign) - 1) - 1)


def _meets(place: Place, view: View, lines: Sequence[Line]) -> bool:
    return place.view is view or any(line.track is other.track for line in lines for other in place.lines)


def likelihood_cues(text: str, said: str, own: Mapping[str, float], every: Sequence[Mapping[str, float]]) -> Cues:
    """`own` are the log-probabilities of texts in this view, where the model `said` one of them."""
    likelihood = max(UNLIKELY, own.get(text, UNLIKELY))
    everywhere = [
        max((rated[each] for each in rated if squeezed(each) == squeezed(text)), default=UNLIKELY) for rated in every
    ]
    return {
        "likelihood": likelihood / 4,
        "likelihood a letter": max(-2.0, likelihood / (2 + len(squeezed(text)))),
        "probability": math.exp(likelihood),
        "likelihood in all views": math.log(sum(map(math.exp, everywhere)) / len(every) + math.exp(UNLIKELY)) / 4,
        "likelihood of the reply": max(UNLIKELY, own[said]) / 4 * _kinship(text, said),
    }


def add_shared_cues(inquiry: Inquiry, candidates: Sequence[Candidate], said: Sequence[str]) -> None:
    """Those of the text itself, wherever it came from."""
    plan, texts = inquiry.plan, [each.text for each in candidates]
    nearness = inquiry.nearness(plan.subject or plan.question, texts)
    for each, near in zip(candidates, nearness, strict=True):
        text, key = each.text, squeezed(each.text)
        echo, length = _echo(text, plan.question), len(text.split())
        twins = [len(words(other)) for other in texts if squeezed(other) == key]
        each.ceiling *= not is_refusal(text)
        each.cues |= {
            "votes": math.log1p(sum(squeezed(reply) == key for reply in said)),
            "near votes": math.log1p(sum(_kinship(text, reply) for reply in said)),
            **dict(zip(("wrong sort", "unmarked"), misfit(plan, text), strict=True)),
            "wrong length": misses_length(plan.question, text),
            "echo": echo,
            "all echo": echo == 1,
            "meaning": near,
            "words": math.log(length),
            "words of a sentence": math.log(length) * (plan.expects in ("sentence", "title")),
            "words round a number": (plan.expects in NUMERIC) * min(2, len(words(text)) - len(numbers(text))),
            "marks at the ends": bool(re.search(r"^[^\w$£€@#(]|[^\w%°)+!?]$", text)),
            "a scrap": len(key) < 3 and plan.expects not in NUMERIC,
            "run together": len(words(text)) < max(twins),
        }


def _echo(text: str, question: str) -> float:
    """The share of its words that are the question's own."""
    asked, own = singulars(question), words(text)
    return sum(word.removesuffix("s") in asked for word in own) / (len(own) or 1)


def _kinship(one: str, other: str) -> float:
    """1 for the same text, less for a slip or a part, and 0 for another text or number."""
    short, long = sorted((squeezed(one), squeezed(other)), key=len)
    if short == long:
        return 1.0
    ours, theirs = sorted((set(numbers(one)), set(numbers(other))), key=len)
    if not short or not ours <= theirs:
        return 0.0
    is_part = (len(short) > 2 or bool(ours)) and fuzz.partial_ratio(short, long) >= ALIKE
    return 0.8 if fuzz.ratio(short, long) >= ALIKE else 0.5 * is_part
