"""Scan once. Then each question goes to the answerer that suits the model."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from readreel.answer import Answer
from readreel.index.clip import Clip
from readreel.methods.tracked.joint.answerer import Joint
from readreel.methods.tracked.joint.request import INSTRUCTIONS
from readreel.methods.tracked.per_view.answerer import PerView
from readreel.methods.tracked.profiles import profile_of
from readreel.models import VisionLanguageModel
from readreel.models.checkup import Checked, Load, checkup


@dataclass(frozen=True)
class Tracked:
    """`answerer` is "joint", "per-view", or "auto" for the one in the model's profile."""

    answerer: str = "auto"
    joint: Joint = field(default_factory=Joint)
    per_view: PerView = field(default_factory=PerView)

    def answer(self, clip: Clip, question: str, model: VisionLanguageModel) -> Answer:
        return self._suiting(model).answer(clip, question, model)

    def answer_across(self, clips: Sequence[Clip], question: str, model: VisionLanguageModel) -> Answer:
        """One answer from several clips. Its evidence and items name their videos."""
        return self._suiting(model).answer_across(clips, question, model)

    def check(self, model: VisionLanguageModel) -> Iterator[Checked]:
        """Tries the model on requests of the size that its answerer sends."""
        is_joint = self._suiting(model) is self.joint
        yield Checked("answerer", "ok", "joint" if is_joint else "per-view")
        budget = self.joint.budget
        load = Load(budget.pictures, budget.pixels, budget.characters + INSTRUCTIONS)
        yield from checkup(model, load if is_joint else None)

    def _suiting(self, model: VisionLanguageModel) -> Joint | PerView:
        answerer = profile_of(model).answerer if self.answerer == "auto" else self.answerer
        return self.joint if answerer == "joint" else self.per_view
