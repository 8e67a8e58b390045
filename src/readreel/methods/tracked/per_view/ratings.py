"""How likely the model is to give each of some texts as its reply, and the runs of a view's words that it favours."""

import math
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from readreel.methods.tracked.per_view.quotes import Quote, trimmed
from readreel.models import Prompt
from readreel.models.protocol import Rater
from readreel.timeline import RIVALS_SHOWN
from readreel.views.view import Line
from readreel.words import squeezed

# Rating costs time for each token. Each of these spends less, and leaves more answers out.
HOPELESS = -5.0  # the log-probability of a first token
LESSER_FORM = 1.0  # by which a spelling's first token may trail the best one's
MOST_RUNS, LONGEST_RUN, MOST_WORDS = 3, 5, 400
UNRATED = -4.0  # what is taken to be lost, where a text or the rest of it is not rated


class Word(NamedTuple):
    text: str
    line: Line


def rated(rater: Rater, prompt: Prompt, texts: Sequence[str]) -> dict[str, float]:
    """Log-probabilities, over the ways in which the model might write each text."""
    openings = _openings(rater, prompt, texts)
    best = {text: max(map(openings.__getitem__, _forms(text))) for text in texts}
    tried = {
        text: [f for f in _forms(text) if openings[f] >= max(HOPELESS, best[text] - LESSER_FORM)] for text in texts
    }
    distinct = sorted({form for forms in tried.values() for form in forms})
    totals = dict(zip(distinct, rater.likelihoods(prompt, distinct) if distinct else [], strict=True))
    return {
        text: math.log(sum(math.exp(totals[form]) for form in forms) + 1e-30) if forms else best[text] + UNRATED
        for text, forms in tried.items()
    }


def favoured_runs(rater: Rater, prompt: Prompt, lines: Sequence[Line]) -> list[list[Quote]]:
    """For each of the words that the reply most likely starts with, the runs from there to the next few words."""
    runs = [run for run in islice(_runs(lines), MOST_WORDS) if squeezed(trimmed(run[0].text))]
    openings = _openings(rater, prompt, [trimmed(run[0].text) for run in runs])
    scored = [(max(map(openings.__getitem__, _forms(trimmed(run[0].text)))), run) for run in runs]
    kept: dict[str, Sequence[Word]] = {}
    for opening, run in sorted(scored, key=lambda pair: -pair[0]):
        if opening >= HOPELESS and len(kept) < MOST_RUNS:
            kept.setdefault(squeezed(" ".join(word.text for word in run[:2])), run)
    return [[_quote(run[: last + 1]) for last in range(len(run))] for run in kept.values()]


def _runs(lines: Sequence[Line]) -> Iterator[Sequence[Word]]:
    """They stay on one sign. What else a line may say comes last."""
    words = [Word(text, line) for line in lines for text in line.text.split()]
    for at, first in enumerate(words):
        yield [word for word in words[at : at + LONGEST_RUN] if word.line.sign == first.line.sign]
    for line in lines:
        for rival in line.track.rivals[:RIVALS_SHOWN] if not line.track.changes else ():
            words = [Word(text, line) for text in rival.split()]
            yield from (words[at : at + LONGEST_RUN] for at in range(len(words)))


def _quote(run: Sequence[Word]) -> Quote:
    text, lines = " ".join(word.text for word in run), tuple({word.line.box: word.line for word in run}.values())
    is_voted = squeezed(text) in squeezed(" ".join(line.text for line in lines))
    return Quote(trimmed(text), lines, 100 if is_voted else 90)


def _forms(text: str) -> list[str]:
    calm = " ".join(word.capitalize() if word.isupper() else word for word in text.split())
    return list(dict.fromkeys([text, calm[:1].upper() + calm[1:]]))


def _openings(rater: Rater, prompt: Prompt, texts: Sequence[str]) -> dict[str, float]:
    forms = sorted({form for text in texts for form in _forms(text)})
    return dict(zip(forms, rater.openings(prompt, forms), strict=True))
