"""For small models, which mix several pictures up: choose views, ask the model about each, and weigh its replies."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from statistics import mean

from readreel.answer import Answer
from readreel.errors import ModelError
from readreel.index.clip import Clip
from readreel.methods.tracked.candidates import most_extreme
from readreel.methods.tracked.confidence import DECLINE_BELOW, confidence
from readreel.methods.tracked.expectation import expected_of, is_refusal
from readreel.methods.tracked.forms import form_of
from readreel.methods.tracked.inquiry import Inquiry
from readreel.methods.tracked.places import pointed_at
from readreel.methods.tracked.rules import settled
from readreel.models import VisionLanguageModel
from readreel.models.embedder import Embedder
from readreel.views.clues import Clues
from readreel.views.english import extreme_in, is_closed
from readreel.views.gallery import Gallery
from readreel.views.shortlist import Room
from readreel.views.survey import Survey
from readreel.words import squeezed

MOST_EVIDENCE = 3
CLIPS_ASKED = 3  # of a folder: more find an answer that shares no word with the question, and each costs a question


@dataclass(frozen=True)
class PerView:
    """`room` is how many views a question gets.

    `without` switches mechanisms off, to measure them: geometry, reading, meaning, or a name in `candidates.WEIGHTS`.
    """

    room: Room = Room(portraits=2, close_ups=3, frames=1)  # noqa: RUF009 (a tuple)
    without: frozenset[str] = frozenset()
    embedder: Embedder = field(default_factory=Embedder, compare=False, repr=False)

    def answer(self, clip: Clip, question: str, model: VisionLanguageModel) -> Answer:
        survey = clip.once(Survey, lambda: Survey(clip, self.embedder))
        gallery = clip.once((Gallery, id(model)), lambda: Gallery(clip, model))
        inquiry = Inquiry(survey, gallery, model, self.room, self.without)
        form = None if "geometry" in self.without else form_of(question)
        answer = settled(inquiry, form) if form else None
        answer = answer or (_yes_or_no if is_closed(question) else _read)(inquiry, question)
        declined = (answer.confidence or 0) < DECLINE_BELOW
        return replace(answer, declined=declined, considered=tuple(inquiry.considered), warnings=clip.scan().warnings)

    def answer_across(self, clips: Sequence[Clip], question: str, model: VisionLanguageModel) -> Answer:
        """The surest answer from the few clips whose text is nearest to the question."""

        def promise(clip: Clip) -> float:
            survey = clip.once(Survey, lambda: Survey(clip, self.embedder))
            if not survey.views:
                return -1.0
            clues = Clues(survey, question)
            held = clues.held_by(line for view in survey.views for line in view.lines)
            return len(held) / (len(clues.keywords) or 1) + float(survey.nearness(question).max())

        asked = sorted(clips, key=promise, reverse=True)[:CLIPS_ASKED]
        answers = [(self.answer(clip, question, model), str(clip.video.path)) for clip in asked]
        answer, video = max(answers, key=lambda pair: pair[0].confidence or 0)
        evidence = tuple(replace(each, video=video) for each in answer.evidence)
        items = answer.items and tuple(replace(each, video=video) for each in answer.items)
        return replace(answer, evidence=evidence, items=items)


def _read(inquiry: Inquiry, question: str) -> Answer:
    expected = expected_of(question)
    candidates = inquiry.candidates(question, expected, pointed_at(inquiry, question) if expected.written else ())
    best = next((each for each in candidates if each.text), None)
    if best is None:
        raise ModelError("the model gave only empty replies: reword the question or choose another model")
    sureness = 0.0 if is_refusal(best.text) else confidence(inquiry, question, best, expected.written)
    others = [each for each in candidates if each is not best]
    if direction := extreme_in(question):
        best = most_extreme(best, direction)
    agreeing = [best, *(each for each in others if squeezed(each.text) == squeezed(best.text))]
    agreeing.sort(key=lambda each: not each.quote)  # a line's box says more than a view's
    evidence = tuple(each.evidence for each in agreeing[:MOST_EVIDENCE])
    return Answer(best.text, sureness, evidence)


def _yes_or_no(inquiry: Inquiry, question: str) -> Answer:
    views = inquiry.shortlist(Clues(inquiry.survey, question), Room(portraits=1, close_ups=1, frames=1))
    yeses = inquiry.scores(views, question)
    yes = mean(yeses)
    view = views[yeses.index(max(yeses) if yes > 0.5 else min(yeses))]
    sureness = 0.5 + abs(yes - 0.5) / 2  # a small model is far surer of a yes or a no than it should be
    return Answer("yes" if yes > 0.5 else "no", sureness, (view.evidence(),))
