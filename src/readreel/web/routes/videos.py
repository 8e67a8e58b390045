"""The library, its files, and what was read in them."""

import json
import mimetypes
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from itertools import islice
from typing import Annotated, Any, Literal
from urllib.parse import quote

from anyio.to_thread import run_sync
from fastapi import APIRouter, Depends, Header, Query, Request, Response
from fastapi.responses import FileResponse, StreamingResponse
from starlette.requests import ClientDisconnect

from readreel.errors import UsageError
from readreel.exports.formats import FORMATS, Options, formats_for, writer
from readreel.geometry import Box
from readreel.timeline import Timeline, Track
from readreel.web import schemas
from readreel.web.failures import CancelledError, described
from readreel.web.jobs import Job
from readreel.web.library import Entry
from readreel.web.replies import result_of
from readreel.web.service import Served
from readreel.words import fold

router = APIRouter(prefix="/videos", tags=["videos"])

FOR_GOOD = {"Cache-Control": "private, max-age=31536000, immutable"}
BYTES = {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}}
Seconds = Annotated[float, Query(ge=0, allow_inf_nan=False)]
# A sheet links to the video by its path, which a client does not have.
Format: Any = Literal[tuple(name for name in formats_for("timelines") if name != "html")]


def _entry(id: str, service: Served) -> Entry:
    return service.library.get(id)


def _opened(id: str, service: Served) -> Entry:
    """Whatever its name or the link that leads to it, a file is sent only if it is a video or a photo."""
    entry = service.library.get(id)
    entry.video  # noqa: B018
    return entry


Listed = Annotated[Entry, Depends(_entry)]
Opened = Annotated[Entry, Depends(_opened)]


def playable(entry: Entry) -> dict[str, Any]:
    facts = ("width", "height", "duration", "frame_rate") if entry.opened else ()
    return {"id": entry.id, "name": entry.name} | {fact: getattr(entry.opened, fact) for fact in facts}


def _described(entry: Entry) -> schemas.Video:
    state, job = entry.state, entry.scan
    error = job.future.exception() if job and state == "failed" else None
    return schemas.Video(
        **playable(entry),
        uploaded=entry.uploaded,
        state=state,
        progress=step.share if job and (step := job.step) else None,
        tracks=job.future.result() if job and state == "ready" else None,
        error=described(error)[1].replace(str(entry.path), entry.name) if error else None,
    )


@router.get("")
def list_videos(
    service: Served,
    name: Annotated[str, Query(description="Only names that hold this.")] = "",
    offset: Annotated[int, Query(ge=0)] = 0,
    limit: Annotated[int, Query(ge=1)] = 1000,
) -> schemas.Videos:
    entries, wanted = service.library.entries(), fold(name.strip())
    matching = [entry for entry in entries if wanted in fold(entry.name)] if wanted else entries
    return schemas.Videos(
        videos=[_described(entry) for entry in matching[offset : offset + limit]],
        total=len(matching),
        unscanned=sum(entry.state in ("waiting", "scanning") for entry in entries),
    )


@router.post("", status_code=201, openapi_extra={"requestBody": {"required": True, "content": BYTES}})
async def upload_video(
    name: str, request: Request, service: Served, content_length: Annotated[int, Header(include_in_schema=False)] = 0
) -> schemas.Video:
    """The body is the file itself, and not a form. Its scan starts at once."""
    try:
        path = await service.uploads.receive(name, content_length, request.stream())
    except ClientDisconnect:
        raise CancelledError("the upload was broken off: send it again") from None
    [entry] = (entry for entry in await run_sync(service.library.entries, True) if entry.path == path)
    await run_sync(service.library.want, entry)
    return _described(entry)


@router.get("/{id}")
def describe_video(entry: Opened) -> schemas.Video:
    return _described(entry)


@router.delete("/{id}", status_code=204)
def remove_upload(entry: Listed, service: Served) -> None:
    if not entry.uploaded:
        raise UsageError("only uploads can be removed here: delete other files from their folder")
    entry.path.unlink(missing_ok=True)
    service.library.entries(refresh=True)


@router.post("/{id}/scan")
def start_scan(entry: Opened, service: Served) -> schemas.Video:
    """Moves the scan to the front, or resumes one that was cancelled or failed."""
    service.library.want(entry)
    return _described(entry)


@router.delete("/{id}/scan")
def cancel_scan(entry: Listed, service: Served) -> schemas.Video:
    service.library.cancel(entry)
    return _described(entry)


@router.get("/{id}/scan", response_model=schemas.Scan)
async def get_scan(entry: Opened, service: Served, request: Request) -> Response:
    """Waits for the scan if it has not finished."""
    job = service.with_scan(entry, lambda timeline: json.dumps(timeline.to_json()))
    return Response(await result_of(job, service.looking, request), media_type="application/json")


@router.get("/{id}/paths", response_model=list[schemas.TrackPath])
async def get_paths(entry: Opened, start: Seconds, end: Seconds, service: Served, request: Request) -> Response:
    """Where each track is from `start` to `end`, for drawing it over the picture."""

    def paths(timeline: Timeline) -> str:
        return json.dumps([_path(t, start, end) for t in timeline.tracks if t.start <= end and t.end >= start])

    job = service.with_scan(entry, paths)
    return Response(await result_of(job, service.looking, request), media_type="application/json")


def _path(track: Track, start: float, end: float) -> dict[str, Any]:
    first = max(0, bisect_left(track.path, start, key=lambda sighting: sighting.time) - 1)
    last = bisect_right(track.path, end, key=lambda sighting: sighting.time) + 1
    sightings = [(round(time, 3), *box.pixels()) for time, box in track.path[first:last]]
    return {"id": track.id, "start": round(track.start, 3), "end": round(track.end, 3), "path": sightings}


@router.get("/{id}/text")
async def get_text(entry: Opened, time: Seconds, service: Served, request: Request) -> schemas.Text:
    """The text on screen at that time, laid out as it is there."""
    at = min(time, max(0.0, entry.video.duration - 0.5 / entry.video.frame_rate))
    job = service.looking.submit(Job(lambda reader: reader.text(entry.path, at)))
    return schemas.Text(text=await result_of(job, service.looking, request))


@router.get("/{id}/export", response_class=StreamingResponse, responses={200: {"content": BYTES}})
async def export_scan(entry: Opened, format: Format, service: Served, request: Request) -> StreamingResponse:
    timeline = await result_of(service.with_scan(entry, lambda timeline: timeline), service.looking, request)
    suffix, stem = (
        "roadtext." * (format == "roadtext") + FORMATS[format].endings[0],
        entry.name.rpartition("/")[2].rpartition(".")[0],
    )
    headers = {"Content-Disposition": f"attachment; filename*=UTF-8''{quote(f'{stem}.{suffix}', safe='')}"}
    pieces = writer("timelines", format)([timeline], Options({timeline.video: stem}))
    return StreamingResponse(_batched(iter(pieces)), 200, headers, "application/octet-stream")


def _batched(pieces: Iterator[str]) -> Iterator[str]:
    """Each item costs a trip to another thread, and an hour has millions of pieces."""
    while batch := list(islice(pieces, 2000)):
        yield "".join(batch)


@router.get("/{id}/file", response_class=FileResponse, responses={200: {"content": BYTES}})
async def get_file(entry: Opened) -> FileResponse:
    """Takes `Range` requests."""
    kind = mimetypes.guess_type(entry.path.name)[0] or ""
    return FileResponse(entry.path, media_type=kind if kind.startswith("video/") else "application/octet-stream")


@router.get("/{id}/frame", response_class=Response, responses={200: {"content": {"image/jpeg": {}}}})
async def get_frame(
    entry: Opened,
    service: Served,
    time: Seconds = 0,
    crop: Annotated[str | None, Query(pattern=r"^-?[0-9]{1,6}(,-?[0-9]{1,6}){3}$", description="x1,y1,x2,y2")] = None,
    size: Annotated[int, Query(ge=16, le=8192, description="The longest side, at most.")] = 1920,
) -> Response:
    box = Box(*map(int, crop.split(","))) if crop else None
    jpeg = await run_sync(service.frames.jpeg, entry.video, time, box, size, limiter=service.decoders)
    return Response(jpeg, media_type="image/jpeg", headers=FOR_GOOD)
