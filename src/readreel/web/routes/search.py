"""Searches of every video that has been scanned."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated, Literal

from anyio.to_thread import run_sync
from fastapi import APIRouter, Depends, Query, Request, Response

from readreel.exports.formats import Options
from readreel.exports.spreadsheets import HIT_COLUMNS, SIGN_COLUMNS
from readreel.queries.hits import Found
from readreel.queries.phrase import LONGEST_QUERY
from readreel.reader import Reader
from readreel.web import schemas
from readreel.web.downloads import AS_FILE, download
from readreel.web.jobs import Job, Lane
from readreel.web.replies import STREAMABLE, file_or_reply
from readreel.web.service import Served

router = APIRouter(tags=["searching"], responses=STREAMABLE)

Phrase = Annotated[str, Query(min_length=1, max_length=LONGEST_QUERY)]


@dataclass
class Results:
    """How the client wants them."""

    service: Served
    request: Request
    limit: Annotated[int, Query(ge=1, description="A file has every hit.")] = 200
    format: Annotated[Literal["csv", "json", "geojson"] | None, AS_FILE] = None

    async def of(
        self, look: Callable[[Reader, list[Path]], Found], lane: Lane, words: str, columns: Sequence[str]
    ) -> Response:
        entries, skipped = await run_sync(self.service.library.scanned)
        by_path = {str(entry.path): entry for entry in entries}
        job = lane.submit(Job(lambda reader: look(reader, list(map(Path, by_path))) if entries else Found([], [], [])))

        def present(found: Found) -> schemas.Hits:
            named = ((hit, by_path[hit.video]) for hit in found.hits[: self.limit])
            return schemas.Hits(
                hits=[
                    schemas.Hit.model_validate(hit.to_json() | {"video": e.name, "video_id": e.id}) for hit, e in named
                ],
                total=len(found.hits),
                searched=len(entries),
                skipped=skipped,
                warnings=list(map(self.service.hide, (*found.errors, *found.warnings))),
            )

        def save(format: str, found: Found) -> Response:
            hits = [replace(hit, video=by_path[hit.video].name) for hit in found.hits]
            return download(words[:60], "hits", format, Found(hits, [], []), Options(columns=columns))

        return await file_or_reply(job, self.request, present, self.format, save)


Wanted = Annotated[Results, Depends()]


@router.get("/search", response_model=schemas.Hits)
async def search(query: Phrase, results: Wanted, overlays: bool = False, meaning: bool = False) -> Response:
    """Finds a word or phrase, and with `meaning` other words for it too."""

    def look(reader: Reader, paths: list[Path]) -> Found:
        return reader.search(query, *paths, overlays=overlays, meaning=meaning)

    return await results.of(look, results.service.looking, query, HIT_COLUMNS)


@router.get("/find", response_model=schemas.Hits)
async def find(kind: Phrase, results: Wanted) -> Response:
    """Lists the signs of a kind, such as "speed limit"."""
    lane = results.service.answering
    return await results.of(lambda reader, paths: reader.find(kind, *paths), lane, kind, SIGN_COLUMNS)
