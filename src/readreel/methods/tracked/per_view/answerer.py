"""Plan, gather, choose, decline."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from readreel.answer import Answer, Evidence
from readreel.index.clip import Clip
from readreel.methods.tracked.per_view.chooser import Chooser, Pick
from readreel.methods.tracked.per_view.collection import across
from readreel.methods.tracked.per_view.gathering import Gathered, gathered
from readreel.methods.tracked.per_view.inquiry import Inquiry
from readreel.methods.tracked.planner import plan_of
from readreel.methods.tracked.planner.plan import Expects, Plan
from readreel.methods.tracked.profiles import profile_of
from readreel.models import VisionLanguageModel
from readreel.models.embedder import Embedder
from readreel.timecodes import format_time
from readreel.views.shortlist import Room
from readreel.words import numbers, squeezed

MOST_EVIDENCE = 3
SLACK = 1.0  # seconds by which a time that is named may lie outside the clip


@dataclass(frozen=True)
class PerView:
    """`room` is the most views that a question gets. Without a `chooser`, it is the one in the model's profile."""

    room: Room = Room(portraits=3, close_ups=1, frames=0)  # noqa: RUF009 (a tuple)
    chooser: Chooser | None = None
    embedder: Embedder = field(default_factory=Embedder, compare=False, repr=False)

    def answer(self, clip: Clip, question: str, model: VisionLanguageModel) -> Answer:
        plan = plan_of(question, self.embedder)
        if plan.sort == "video":
            return self.answer_across([clip], question, model)
        return self._answer(self.inquiry(clip, plan, model))

    def answer_across(self, clips: Sequence[Clip], question: str, model: VisionLanguageModel) -> Answer:
        plan = plan_of(question, self.embedder)
        return across([self.inquiry(clip, plan, model) for clip in clips], self._answer)

    def inquiry(self, clip: Clip, plan: Plan, model: VisionLanguageModel) -> Inquiry:
        def ask(question: str, expects: Expects) -> Answer:
            """Only ever for a value, which asks nothing further. It is about the same moment."""
            own = replace(plan_of(question, self.embedder), sort="value", expects=expects, part=plan.part)
            if plan.sort == "yes_no" and plan.which in ("first", "last", "at"):
                own = replace(own, which=plan.which, time=plan.time)
            return self._answer(replace(self.inquiry(clip, own, model), ask=lambda *_: Answer("")))

        view_weights = self._chooser(model).view_weights
        return Inquiry(clip, _without_clock_time(plan, clip), model, self.embedder, self.room, view_weights, ask)

    def _chooser(self, model: VisionLanguageModel) -> Chooser:
        return self.chooser or profile_of(model).chooser

    def _answer(self, inquiry: Inquiry) -> Answer:
        clip, plan = inquiry.clip, inquiry.plan
        looked_for = " / ".join(filter(None, [plan.subject, plan.anchor])) or " ".join(inquiry.clues.keywords)
        answer = Answer("", 0.0, declined=True, warnings=clip.scan().warnings, looked_for=looked_for)
        if plan.time is not None and abs(plan.time - inquiry.moment) > SLACK:
            outside = f"{format_time(plan.time)} is outside the video, or the part of it that was asked about"
            return replace(answer, warnings=(*answer.warnings, outside))
        found, chooser = gathered(inquiry), self._chooser(inquiry.model)
        confidence = chooser.confidence(pick := chooser.pick(found))
        best = pick.agreeing[0]
        places = best.evidence if len(best.evidence) > 1 else (p for each in pick.agreeing for p in each.evidence)
        return replace(
            answer,
            best_guess=best.text,
            confidence=confidence,
            evidence=_in_sight(list({(each.time, each.box): each for each in places}.values())[:MOST_EVIDENCE], clip),
            declined=chooser.declines(confidence),
            considered=_in_sight(inquiry.considered or _views_scored(found, pick), clip),
            items=best.items and _in_sight(best.items, clip),
        )


def _without_clock_time(plan: Plan, clip: Clip) -> Plan:
    """A time past the clip's end may be one that is written in it, as on a timetable or a clock."""
    if plan.time is None or plan.time <= clip.start + clip.duration:
        return plan
    clocks = {number for number in numbers(plan.question) if ":" in number}
    readings = (reading.text for track in clip.scan().tracks for reading in track.readings)
    is_written = any(clock in text for text in readings for clock in clocks)
    return replace(plan, which="any", time=None) if is_written else plan


def _views_scored(found: Gathered, pick: Pick) -> list[Evidence]:
    """Each with its best candidate's text, and the share of all of them."""
    views: dict[object, Evidence] = {}
    for share, each in sorted(zip(pick.shares, found.candidates, strict=True), key=lambda pair: -pair[0]):
        first = each.evidence[0]
        key, own = (first.time, first.crop), replace(first, box=first.crop or first.box, text=each.text, score=0.0)
        kept = views.get(key, own)
        views[key] = replace(kept, score=min(1.0, (kept.score or 0) + float(share)))
    return list(views.values())


def _in_sight(places: Sequence[Evidence], clip: Clip) -> tuple[Evidence, ...]:
    """What had scrolled off a screen is shown where the scan saw it, or else as the whole frame."""
    bounds = clip.video.bounds

    def shown(place: Evidence) -> Evidence:
        if place.box.overlaps(bounds):
            return place
        text = squeezed(place.text)
        seen = ((track.time, track.box) for track in clip.scan().tracks if text and text in squeezed(track.text))
        time, box = next(seen, (place.time, bounds))
        return replace(place, time=time, box=box)

    return tuple(replace(each, crop=each.crop or each.box) for each in map(shown, places))
