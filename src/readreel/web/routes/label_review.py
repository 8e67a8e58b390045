"""Looking over saved labels, and undoing a slip."""

from typing import Annotated

from fastapi import APIRouter, Query
from pydantic import BaseModel, Field

from readreel.annotation import corrections, review
from readreel.annotation.questions import Written
from readreel.annotation.review import ReviewedClip, Shown
from readreel.web.failures import NotFoundError
from readreel.web.routes.labels import Id, NewQuestion, Signed, Work, clip_video
from readreel.web.schemas import Playable
from readreel.web.service import Served

router = APIRouter(prefix="/labels", tags=["labelling"])


class Correction(NewQuestion):
    revision: str = Field(description="The question's, as it was listed.")


class ReviewedClips(BaseModel):
    clips: list[ReviewedClip]
    total: int = Field(description="Clips that match, on every page.")


class OpenedClip(BaseModel):
    clip: ReviewedClip
    video: Playable | None = Field(description="Null if the file is missing.")


@router.get("/clips")
def list_clips(
    person: str,
    labels: Work,
    show: Shown = "all",
    mine: Annotated[bool, Query(description="Only what this person wrote, checked or rejected.")] = False,
    text: Annotated[str, Query(description="Part of a question, or of a clip's name.")] = "",
    offset: Annotated[int, Query(ge=0)] = 0,
    limit: Annotated[int, Query(ge=1, le=1000)] = 20,
) -> ReviewedClips:
    """Saved questions by clip, with their checks. Answers that this person might yet check are null."""
    found = review.matching(review.reviewed(labels, person), show, mine, text)
    return ReviewedClips(clips=found[offset : offset + limit], total=len(found))


@router.get("/clips/{clip}")
def open_clip(clip: Id, person: str, labels: Work, service: Served) -> OpenedClip:
    if not (found := review.reviewed(labels, person, clip)):
        raise NotFoundError("the question set has no such clip: choose one under Review")
    return OpenedClip(clip=found[0], video=None if found[0].missing else clip_video(service, labels, found[0].name))


@router.put("/clips/{clip}/questions/{question}")
def correct_question(clip: Id, question: Id, new: Correction, labels: Work) -> list[Written]:
    """New wording gives the question a new id, and it is checked again. Otherwise its check stands."""
    return corrections.correct(labels, new.person, clip, question, new.revision, new.question, new.answers, new.time)


@router.post("/clips/{clip}/reopen", status_code=204)
def reopen_clip(clip: Id, who: Signed, labels: Work) -> None:
    corrections.reopen(labels, who.person, clip)


@router.delete("/questions/{question}/check", status_code=204)
def take_back_check(question: Id, person: str, labels: Work) -> None:
    """Withdraws this person's answer or flag."""
    corrections.take_back(labels, person, question)


@router.post("/questions/{question}/look", status_code=204)
def look_at_answers(question: Id, who: Signed, labels: Work) -> None:
    """From now on this person is shown the question's answers, and is never asked to check it."""
    review.look(labels, who.person, question)
