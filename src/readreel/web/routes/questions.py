"""Questions about one video, and searches of them all."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

from anyio.to_thread import run_sync
from fastapi import APIRouter, Query, Request, Response
from pydantic import BaseModel, Field

from readreel.answer import Answer, Evidence
from readreel.queries.hits import Found
from readreel.queries.phrase import LONGEST_QUERY
from readreel.reader import Reader
from readreel.web import schemas
from readreel.web.jobs import Job, Lane
from readreel.web.replies import STREAMABLE, reply
from readreel.web.routes.videos import Opened
from readreel.web.service import Served, Service
from readreel.words import printable

router = APIRouter(tags=["asking"], responses=STREAMABLE)

Phrase = Annotated[str, Query(min_length=1, max_length=LONGEST_QUERY)]
Limit = Annotated[int, Query(ge=1)]


class Question(BaseModel, extra="forbid"):
    question: str
    method: str | None = Field(None, description="One of the server's `methods`.")
    start: float | str | None = Field(None, description="Seconds, or m:ss.")
    end: float | str | None = None


@router.post("/videos/{id}/ask", response_model=schemas.Answer)
async def ask(entry: Opened, asked: Question, service: Served, request: Request) -> Response:
    """Answers 503 when the queue is full."""
    job = service.ask(entry, asked.question, asked.method, asked.start, asked.end)

    def present(answer: Answer) -> schemas.Answer:
        answer = answer.with_videos(lambda _: entry.name)
        views = {name: list(map(_view, getattr(answer, name))) for name in ("evidence", "considered")}
        return schemas.Answer.model_validate(answer.to_json() | views | {"seconds": round(job.seconds, 3)})

    return await reply(job, service.answering, request, present)


def _view(view: Evidence) -> dict[str, Any]:
    return view.to_json() | {"crop": (view.crop or view.box).pixels(), "score": view.score}


@router.get("/search", response_model=schemas.Hits)
async def search(
    query: Phrase, service: Served, request: Request, overlays: bool = False, limit: Limit = 200
) -> Response:
    """Finds a word or phrase in the videos that have been scanned."""
    return await _across_library(
        lambda reader, paths: reader.search(query, *paths, overlays=overlays), service.looking, service, request, limit
    )


@router.get("/find", response_model=schemas.Hits)
async def find(kind: Phrase, service: Served, request: Request, limit: Limit = 200) -> Response:
    """Lists the signs of a kind, such as "speed limit", in the videos that have been scanned."""
    return await _across_library(
        lambda reader, paths: reader.find(kind, *paths), service.answering, service, request, limit
    )


async def _across_library(
    look: Callable[[Reader, list[Path]], Found], lane: Lane, service: Service, request: Request, limit: int
) -> Response:
    entries = await run_sync(service.library.entries)
    ready = {str(entry.path): entry for entry in entries if entry.state == "ready"}

    def present(found: Found) -> schemas.Hits:
        hits = [
            schemas.Hit.model_validate(
                hit.to_json() | {"video": ready[hit.video].name, "video_id": ready[hit.video].id}
            )
            for hit in found.hits[:limit]
        ]
        warnings = [printable(str(problem)) for problem in (*found.errors, *found.warnings)]
        skipped = len(entries) - len(ready)
        return schemas.Hits(hits=hits, total=len(found.hits), searched=len(ready), skipped=skipped, warnings=warnings)

    job = lane.submit(Job(lambda reader: look(reader, list(map(Path, ready))) if ready else Found([], [], [])))
    return await reply(job, lane, request, present)
