"""The two stages of labelling. A reply of success means that the label is on disk."""

import io
import json
import zipfile
from contextlib import suppress
from typing import Annotated, Literal

from fastapi import APIRouter, Depends, Path, Query, Response
from pydantic import BaseModel, Field

from readreel.annotation.export import left_out, question_files
from readreel.annotation.labels import Labels, Tally
from readreel.annotation.questions import QuestionType, Written
from readreel.annotation.rules import QUESTIONS_A_CLIP, warning
from readreel.errors import VideoError
from readreel.web.failures import NotFoundError
from readreel.web.routes.videos import playable
from readreel.web.schemas import Playable
from readreel.web.service import Served, Service

router = APIRouter(prefix="/labels", tags=["labelling"])

Id = Annotated[int, Path(ge=1, lt=2**63)]


async def _labels(service: Served) -> Labels:
    if service.labels is None:
        raise NotFoundError("this server has no question set: start it with --labels and a folder")
    return service.labels


Work = Annotated[Labels, Depends(_labels)]


class Signed(BaseModel, extra="forbid"):
    person: str


class Answers(Signed):
    answers: list[str]
    time: float = Field(allow_inf_nan=False, description="The moment at which the question is best answered.")


class NewQuestion(Answers):
    question: str


class Closing(Signed):
    state: Literal["written", "rejected"]


class Check(Answers):
    question_type: QuestionType
    answer_in_video: bool


class Flag(Signed):
    reason: str


class Writing(BaseModel):
    clip: int
    video: Playable
    questions: list[Written]
    limit: int = QUESTIONS_A_CLIP


class Checking(BaseModel):
    id: int
    video: Playable
    question: str
    warning: str | None


def clip_video(service: Service, labels: Labels, name: str) -> Playable:
    entry = service.library.admit(labels.file_of(name), name)
    with suppress(VideoError):  # it is handed out all the same, so that it can be rejected
        entry.video  # noqa: B018
    return Playable(**playable(entry))


@router.get("")
def tally(labels: Work) -> Tally:
    return labels.tally()


@router.post("/writing")
def next_clip(who: Signed, labels: Work, service: Served) -> Writing | None:
    """Reserves a clip for stage one. Null when none is left."""
    if (task := labels.next_to_write(who.person)) is None:
        return None
    return Writing(clip=task.clip, video=clip_video(service, labels, task.name), questions=task.questions)


@router.post("/clips/{clip}/questions")
def write_question(clip: Id, new: NewQuestion, labels: Work) -> list[Written]:
    return labels.write(new.person, clip, new.question, new.answers, new.time)


@router.delete("/clips/{clip}/questions/{question}")
def remove_question(clip: Id, question: Id, person: str, labels: Work, revision: str | None = None) -> list[Written]:
    """A checked question goes only if its `revision` is given, and takes its check along."""
    return labels.remove(person, clip, question, revision)


@router.post("/clips/{clip}/close", status_code=204)
def close_clip(clip: Id, closing: Closing, labels: Work) -> None:
    labels.close(closing.person, clip, closing.state)


@router.post("/checking")
def next_question(who: Signed, labels: Work, service: Served) -> Checking | None:
    """Reserves someone else's question for stage two, without its answers or its time. Null when none is left."""
    if (task := labels.next_to_check(who.person)) is None:
        return None
    return Checking(
        id=task.id, video=clip_video(service, labels, task.name), question=task.question, warning=warning(task.question)
    )


@router.post("/questions/{question}/check", status_code=204)
def check_question(question: Id, check: Check, labels: Work) -> None:
    labels.check(check.person, question, check.answers, check.time, check.question_type, check.answer_in_video)


@router.post("/questions/{question}/flag", status_code=204)
def flag_question(question: Id, flag: Flag, labels: Work) -> None:
    labels.flag(flag.person, question, flag.reason)


@router.get("/export", response_class=Response, responses={200: {"content": {"application/zip": {}}}})
def export_questions(labels: Work, seed: Annotated[int, Query(ge=0, lt=2**63)] = 0) -> Response:
    """The kept questions in RoadTextVQA's format: all of them, and each split.

    Those whose clip is missing are left out, and `left-out.txt` then names the clips.
    """
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, document in question_files(labels, seed).items():
            archive.writestr(name, json.dumps(document, ensure_ascii=False, indent=1))
        if lines := left_out(labels):
            archive.writestr("left-out.txt", "".join(f"{line}\n" for line in lines))
    headers = {"Content-Disposition": f'attachment; filename="questions-seed-{seed}.zip"'}
    return Response(file.getvalue(), media_type="application/zip", headers=headers)
