"""One question's dealings with the model."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field

from readreel.answer import Evidence
from readreel.methods.short_answer import SHORT_ANSWER
from readreel.methods.tracked.candidates import Candidate, candidate, ranked
from readreel.methods.tracked.expectation import Expectation
from readreel.models import Prompt, Reply, VisionLanguageModel
from readreel.views.clues import Clues
from readreel.views.gallery import Gallery
from readreel.views.shortlist import Room, shortlist
from readreel.views.survey import Survey
from readreel.views.view import READING, View

LONGEST_READING = 300  # characters


@dataclass
class Inquiry:
    survey: Survey
    gallery: Gallery
    model: VisionLanguageModel
    room: Room
    without: frozenset[str]
    considered: list[Evidence] = field(default_factory=list)

    def shortlist(self, clues: Clues, room: Room) -> list[View]:
        return shortlist(self.survey, self.gallery, clues, room, "meaning" not in self.without)

    def candidates(self, question: str, expected: Expectation, neighbours: Sequence[View] = ()) -> list[Candidate]:
        """Each view is asked alone, since small models mix several up. The best reply comes first."""
        clues = Clues(self.survey, question)
        views = [*neighbours, *self.shortlist(clues, self.room)]
        prompts = self._prompts(views, SHORT_ANSWER.format(question=question), clues, expected.written)
        found = []
        for view, reply, colours in zip(views, self.model.generate(prompts), self.gallery.colours(views), strict=True):
            found.append(candidate(view, reply, colours, clues, expected))
            if view in neighbours:
                if not found[-1].quote:  # the model read some other line in the picture
                    found[-1] = candidate(view, Reply(view.reading, reply.log_probability), colours, clues, expected)
                found[-1].merits["neighbour"] = 1
        found = ranked(found, self.without)
        total = sum(math.exp(each.score - found[0].score) for each in found)
        for each in found:
            self._note(each.view, each.text, math.exp(each.score - found[0].score) / total)
        return found

    def yeses(self, views: Sequence[View], question: str) -> list[float]:
        """For each view, the probability that the model says yes."""
        prompts = self._prompts(views, f"{question} Answer yes or no.", Clues(self.survey, question))
        return [yes for yes, _ in self.model.choose(prompts, ("yes", "no"))]

    def scores(self, views: Sequence[View], question: str) -> list[float]:
        """`yeses`, kept among what was considered."""
        yeses = self.yeses(views, question)
        for view, yes in zip(views, yeses, strict=True):
            self._note(view, view.reading, yes)
        return yeses

    def _note(self, view: View, text: str, score: float) -> None:
        self.considered.append(Evidence(view.time, view.crop, text, score=score))

    def _prompts(self, views: Sequence[View], text: str, clues: Clues, with_reading: bool = True) -> list[Prompt]:
        with_reading = with_reading and "reading" not in self.without
        return [
            Prompt(
                (READING.format(lines=_reading(view, clues)) if view.rows and with_reading else "") + text, [picture]
            )
            for view, picture in zip(views, self.gallery.pictures(views), strict=True)
        ]


def _reading(view: View, clues: Clues) -> str:
    """Of a page of text, the part around the line that is most like the question."""
    lines = view.lines
    texts = [line.text for line in lines]
    whole = ", ".join(texts)
    likest = max(range(len(texts)), key=lambda number: clues.overlap([lines[number]]))
    start = len(", ".join(texts[:likest])) - LONGEST_READING // 2
    return whole[max(0, min(start, len(whole) - LONGEST_READING)) :][:LONGEST_READING]
