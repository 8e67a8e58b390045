"""Questions: one that the client waits for, and those that the server keeps."""

from typing import Annotated

from fastapi import APIRouter, Query, Request, Response
from pydantic import BaseModel, Field

from readreel.reader import checked_question
from readreel.web import schemas
from readreel.web.replies import STREAMABLE, reply
from readreel.web.routes.videos import Opened, opened
from readreel.web.service import Served

router = APIRouter(tags=["asking"])


class Question(BaseModel, extra="forbid"):
    question: str
    method: str | None = Field(None, description="One of the server's `methods`.")
    start: float | str | None = Field(None, description="Seconds, or m:ss.")
    end: float | str | None = None


class KeptQuestion(Question):
    video_id: str | None = Field(None, description="Without it, the whole library is asked.")


@router.post("/videos/{id}/ask", response_model=schemas.Answer, responses=STREAMABLE)
async def ask(entry: Opened, asked: Question, service: Served, request: Request) -> Response:
    """Keeps nothing. Answers 503 when the queue is full."""
    job = service.ask(entry, asked.question, service.method(asked.method), asked.start, asked.end)
    return await reply(job, request, lambda answer: answer)


@router.post("/answers", status_code=202)
def queue_question(asked: KeptQuestion, service: Served) -> schemas.Asked:
    """Replies at once. The question waits its turn, and its answer is stored."""
    entry = None if asked.video_id is None else opened(asked.video_id, service)
    question, method = checked_question(asked.question), service.method(asked.method)
    return service.history.add(question, method, entry, service.ask(entry, question, method, asked.start, asked.end))


@router.get("/answers")
def list_answers(
    service: Served,
    video_id: Annotated[str | None, Query(description="Without it, those about the whole library.")] = None,
) -> list[schemas.Turn]:
    """The newest first."""
    return service.history.about(None if video_id is None else service.library.get(video_id))


@router.get("/answers/{id}")
def get_answer(id: str, service: Served) -> schemas.Asked:
    return service.history.get(id)


@router.delete("/answers/{id}", status_code=204)
def remove_answer(id: str, service: Served) -> None:
    """Also cancels a question that is pending."""
    service.history.remove(service.history.get(id).id)
