"""Each view's reply as a candidate answer, and what speaks for it."""

import math
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace

from readreel.answer import Evidence
from readreel.geometry import Box
from readreel.methods.short_answer import short_answer
from readreel.methods.tracked.expectation import A_NUMBER, Expectation
from readreel.methods.tracked.quotes import Quote, quote_of, respelled, without_echo
from readreel.models import Reply
from readreel.numerals import NUMBER, number_in, shape
from readreel.views.clues import Clues
from readreel.views.colours import Colours
from readreel.views.view import View
from readreel.words import numbers, squeezed

WEIGHTS = {
    "likelihood": 1.3,  # the reply's log-probability
    "agreement": 0.5,  # the log of how many views gave it
    "quotation": 1.5,  # it is in the view's reading
    "keywords": 2.7,  # the question's words are in that view, that sign and that line
    "colour": 1.3,  # its line has the colours that the question names
    "placement": 1.3,  # it lies on the side, or at the end of the clip, that the question names
    "neighbour": 4.2,  # it is the line above, below or beside the one that the question names
    "expectation": 10.0,  # it is the sort of thing asked for, and not the question said back
}
LEAST_LIKELY = -6.0


@dataclass
class Candidate:
    text: str
    view: View
    quote: Quote | None
    merits: dict[str, float]  # by the names in WEIGHTS
    score: float = 0.0

    @property
    def evidence(self) -> Evidence:
        return self.view.evidence(self.quote.lines if self.quote else ())


def candidate(
    view: View, reply: Reply, colours: Mapping[Box, Colours], clues: Clues, expected: Expectation
) -> Candidate:
    text, quote = _quoted(short_answer(reply), view, clues.phrase, expected)
    own = quote.lines if quote else ()
    sign = [line for line in view.lines if any(line.sign == mine.sign for mine in own)]
    echo = expected.written and not expected.may_echo and not without_echo(text, clues.phrase)
    merits = {
        "likelihood": max(LEAST_LIKELY, reply.log_probability or 0.0),
        "quotation": bool(quote),
        "keywords": 0.45 * clues.overlap(view.lines) + 0.4 * clues.overlap(sign) + 0.15 * clues.overlap(own),
        "colour": clues.tint(colours[line.box] for line in own if line.box in colours),
        "placement": clues.placement(quote.box if quote else view.subject, view.time),
        "expectation": expected.fits(text) and not echo,
    }
    return Candidate(text, view, quote, merits)


def _quoted(text: str, view: View, question: str, expected: Expectation) -> tuple[str, Quote | None]:
    if not expected.written:
        return text, None
    fresh = without_echo(text, question)
    if fresh != text and not expected.may_echo and (inner := quote_of(fresh, view)) and inner.is_whole:
        return respelled(fresh, inner), inner
    if quote := quote_of(text, view):
        return respelled(text, quote), quote
    number = next(iter(numbers(text)), "")
    return text, quote_of(number, view) if expected.fits is A_NUMBER.fits else None  # the model may add a unit


def ranked(candidates: Sequence[Candidate], ignored: Collection[str] = ()) -> list[Candidate]:
    votes = Counter(squeezed(each.text) for each in candidates)
    for each in candidates:
        each.merits["agreement"] = math.log(votes[squeezed(each.text)])
        each.score = sum(WEIGHTS[name] * merit for name, merit in each.merits.items() if name not in ignored)
    return sorted(candidates, key=lambda each: -each.score)


def most_extreme(best: Candidate, direction: int) -> Candidate:
    """The answer with the largest (1) or smallest (-1) number among the sign's readings that differ only in theirs."""
    if not best.quote or len(best.quote.lines) > 1 or math.isnan(number_in(best.text)):
        return best
    [own] = best.quote.lines
    if number_in(own.text) != number_in(best.text):
        return best
    shown = [(best.view.time, line) for line in best.view.lines if line.sign == own.sign]
    shown += [(time, own._replace(text=text, box=own.track.box_at(time))) for text, time, _ in own.track.changes]
    alike = [(time, line) for time, line in shown if _pattern(line.text) == _pattern(own.text)]
    time, line = max(alike, key=lambda pair: direction * number_in(pair[1].text))
    text = NUMBER.sub(NUMBER.findall(line.text)[0], best.text, count=1)
    return replace(best, text=text, view=replace(best.view, time=time), quote=Quote(text, (line,), 100))


def _pattern(text: str) -> str:
    return "".join(shape(text).casefold().split())
