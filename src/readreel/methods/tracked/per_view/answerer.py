"""Plan, gather, choose, decline."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from readreel.answer import Answer
from readreel.errors import ModelError
from readreel.index.clip import Clip
from readreel.methods.tracked.per_view.chooser import Chooser
from readreel.methods.tracked.per_view.collection import across
from readreel.methods.tracked.per_view.gathering import gathered
from readreel.methods.tracked.per_view.inquiry import Inquiry
from readreel.methods.tracked.planner import plan_of
from readreel.methods.tracked.planner.plan import Plan
from readreel.methods.tracked.profiles import profile_of
from readreel.models import VisionLanguageModel
from readreel.models.embedder import Embedder
from readreel.models.extractor import Extractor
from readreel.views.shortlist import Room

MOST_EVIDENCE = 3


@dataclass(frozen=True)
class PerView:
    """`room` is how many views a question gets. Without a `chooser`, it is the one in the model's profile."""

    room: Room = Room(portraits=2, close_ups=1, frames=1)  # noqa: RUF009 (a tuple)
    chooser: Chooser | None = None
    embedder: Embedder = field(default_factory=Embedder, compare=False, repr=False)
    extractor: Extractor = field(default_factory=Extractor, compare=False, repr=False)

    def answer(self, clip: Clip, question: str, model: VisionLanguageModel) -> Answer:
        plan = plan_of(question, self.embedder)
        if plan.sort == "video":
            return self.answer_across([clip], question, model)
        return self._answer(self.inquiry(clip, plan, model))

    def answer_across(self, clips: Sequence[Clip], question: str, model: VisionLanguageModel) -> Answer:
        plan = plan_of(question, self.embedder)
        return across([self.inquiry(clip, plan, model) for clip in clips], self._answer)

    def inquiry(self, clip: Clip, plan: Plan, model: VisionLanguageModel) -> Inquiry:
        self.extractor.fetch()  # even if this question has no need of it, so that the next one works offline

        def ask(question: str) -> Answer:
            """Only ever for a value, which asks nothing further."""
            own = replace(plan_of(question, self.embedder), sort="value", part=plan.part)
            return self._answer(replace(self.inquiry(clip, own, model), ask=lambda _: Answer("")))

        return Inquiry(clip, plan, model, self.embedder, self.extractor, self.room, ask)

    def _answer(self, inquiry: Inquiry) -> Answer:
        found, plan = gathered(inquiry), inquiry.plan
        if not found.candidates:
            raise ModelError("the model gave only empty replies: reword the question or choose another model")
        chooser = self.chooser or profile_of(inquiry.model).chooser
        pick = chooser.pick(found)
        best, confidence = pick.agreeing[0], 0.0 if pick.agreeing[0].cues.get("refuses") else chooser.confidence(pick)
        places = {(each.time, each.box): each for other in reversed(pick.agreeing) for each in reversed(other.evidence)}
        evidence = sorted(places.values(), key=lambda each: each not in best.evidence)[:MOST_EVIDENCE]
        considered = [
            replace(each.evidence[0], text=each.text, score=float(share))
            for each, share in zip(found.candidates, pick.shares, strict=True)
            if each.evidence
        ]
        return Answer(
            best.text,
            confidence,
            best.evidence if len(best.evidence) > 1 else tuple(evidence),
            declined=confidence < chooser.decline_below,
            considered=tuple(inquiry.considered or considered),
            warnings=inquiry.clip.scan().warnings,
            items=best.items,
            looked_for=" / ".join(filter(None, [plan.subject, plan.anchor])) or " ".join(inquiry.clues.keywords),
        )
