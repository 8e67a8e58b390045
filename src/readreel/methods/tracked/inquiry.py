"""One question's dealings with the model."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field

from readreel.methods.answering import SHORT_ANSWER
from readreel.methods.tracked.cues import Cues
from readreel.methods.tracked.expecting import Expectation
from readreel.methods.tracked.gallery import Gallery
from readreel.methods.tracked.shortlist import Room, shortlist
from readreel.methods.tracked.survey import Survey
from readreel.methods.tracked.views import View
from readreel.methods.tracked.weighing import Candidate, candidate, ranked
from readreel.models import Prompt, Reply, VisionLanguageModel
from readreel.records import Evidence

# The form in which most open models met OCR text in training. It comes first, so its keys and values are reused.
READING = "Reference OCR token: {lines}\n"
LONGEST_READING = 300  # characters


@dataclass
class Inquiry:
    survey: Survey
    gallery: Gallery
    model: VisionLanguageModel
    room: Room
    without: frozenset[str]
    considered: list[Evidence] = field(default_factory=list)

    def shortlist(self, cues: Cues, room: Room) -> list[View]:
        return shortlist(self.survey, self.gallery, cues, room, "meaning" not in self.without)

    def candidates(self, question: str, expected: Expectation, neighbours: Sequence[View] = ()) -> list[Candidate]:
        """Each view is asked alone, since small models mix several up. The best reply comes first."""
        cues = Cues(self.survey, question)
        views = [*neighbours, *self.shortlist(cues, self.room)]
        prompts = self._prompts(views, SHORT_ANSWER.format(question=question), cues, expected.written)
        found = []
        for view, reply, colours in zip(views, self.model.generate(prompts), self.gallery.colours(views), strict=True):
            found.append(candidate(view, reply, colours, cues, expected))
            if view in neighbours:
                if not found[-1].quote:  # the model read some other line in the picture
                    found[-1] = candidate(view, Reply(view.reading, reply.log_probability), colours, cues, expected)
                found[-1].merits["neighbour"] = 1
        found = ranked(found, self.without)
        total = sum(math.exp(each.score - found[0].score) for each in found)
        for each in found:
            self._note(each.view, each.text, math.exp(each.score - found[0].score) / total)
        return found

    def yeses(self, views: Sequence[View], question: str) -> list[float]:
        """For each view, the probability that the model says yes."""
        prompts = self._prompts(views, f"{question} Answer yes or no.", Cues(self.survey, question))
        return [yes for yes, _ in self.model.choose(prompts, ("yes", "no"))]

    def scores(self, views: Sequence[View], question: str) -> list[float]:
        """`yeses`, kept among what was considered."""
        yeses = self.yeses(views, question)
        for view, yes in zip(views, yeses, strict=True):
            self._note(view, view.reading, yes)
        return yeses

    def _note(self, view: View, text: str, score: float) -> None:
        self.considered.append(Evidence(view.time, view.crop, text, score=score))

    def _prompts(self, views: Sequence[View], text: str, cues: Cues, with_reading: bool = True) -> list[Prompt]:
        with_reading = with_reading and "reading" not in self.without
        return [
            Prompt((READING.format(lines=_reading(view, cues)) if view.rows and with_reading else "") + text, [picture])
            for view, picture in zip(views, self.gallery.pictures(views), strict=True)
        ]


def _reading(view: View, cues: Cues) -> str:
    """Of a page of text, the part around the line that is most like the question."""
    lines = view.lines
    texts = [line.text for line in lines]
    whole = ", ".join(texts)
    likest = max(range(len(texts)), key=lambda number: cues.overlap([lines[number]]))
    start = len(", ".join(texts[:likest])) - LONGEST_READING // 2
    return whole[max(0, min(start, len(whole) - LONGEST_READING)) :][:LONGEST_READING]
