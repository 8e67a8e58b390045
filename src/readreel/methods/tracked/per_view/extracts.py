"""The spans that a text model picks from the part of the timeline that bears on the question."""

import re
from typing import NamedTuple

from readreel.methods.tracked.per_view.inquiry import Inquiry
from readreel.views.shortlist import with_new_words
from readreel.views.view import Line, View
from readreel.words import squeezed

LONGEST_TEXT = 800  # characters, which is about what the model takes
LONGEST_VIEW = 600


class Extract(NamedTuple):
    text: str
    view: View
    lines: tuple[Line, ...]
    probability: float


def extracts(inquiry: Inquiry) -> list[Extract]:
    """The likeliest first."""
    text, placed = "", list[tuple[int, View, Line]]()
    for view, lines in sorted(_chosen(inquiry), key=lambda pair: pair[0].start):
        row_ends = {id(row[-1]) for row in view.rows}
        for line in lines:
            placed.append((len(text), view, line))
            text += line.text + ("\n" if id(line) in row_ends and view.kind == "screen" else " ")
        text = text.rstrip() + "\n\n"
    # Capitals fall apart into many tokens, and the model has seen few of them.
    calm = re.sub(r"[A-Z]{4,}", lambda word: word[0].capitalize(), text)
    found = []
    for start, end, probability in inquiry.extractor.spans(inquiry.plan.question, calm) if text else ():
        within = [(view, line) for at, view, line in placed if at < end and start < at + len(line.text)]
        span = " ".join(text[start:end].split()).strip(" ,;:•-").removesuffix(".")
        if squeezed(span) and all(view is within[0][0] for view, _ in within):
            found.append(Extract(span, within[0][0], tuple(line for _, line in within), probability))
    return found


def _chosen(inquiry: Inquiry) -> list[tuple[View, list[Line]]]:
    chosen, room = [], LONGEST_TEXT
    views = [view for view in inquiry.ranked if view.kind != "close-up"]
    screens = [view for view in views if view.kind == "screen"]
    # A sign that is part of a slide comes with the slide.
    whole = (next((screen for screen in screens if _holds(screen, view)), view) for view in views[:40])
    for view in with_new_words(list(whole)):
        lines = [view.lines[at] for at in inquiry.excerpt(view, min(room, LONGEST_VIEW))]
        chosen.append((view, lines))
        if (room := room - sum(len(line.text) + 2 for line in lines)) <= 0:
            break
    return chosen


def _holds(screen: View, view: View) -> bool:
    is_then = screen.start <= view.time <= screen.end
    return is_then and all(squeezed(line.text) in squeezed(screen.reading) for line in view.lines)
