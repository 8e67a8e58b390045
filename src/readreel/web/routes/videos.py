"""The library, its files, and what was read in them."""

import json
import mimetypes
from bisect import bisect_left, bisect_right
from dataclasses import replace
from typing import Annotated, Any, Literal

from anyio.to_thread import run_sync
from fastapi import APIRouter, Depends, Header, Query, Request, Response
from fastapi.responses import FileResponse, StreamingResponse
from starlette.requests import ClientDisconnect

from readreel.errors import UsageError
from readreel.exports.formats import Options, formats_for
from readreel.geometry import Box
from readreel.timeline import Timeline, Track
from readreel.web import schemas
from readreel.web.downloads import BYTES, JPEG, Region, download
from readreel.web.failures import CancelledError, described
from readreel.web.jobs import Job
from readreel.web.library import Entry
from readreel.web.outline import Part
from readreel.web.replies import result_of
from readreel.web.service import Served, Service
from readreel.words import fold

router = APIRouter(prefix="/videos", tags=["videos"])

FOR_GOOD = {"Cache-Control": "private, max-age=31536000, immutable"}
Seconds = Annotated[float, Query(ge=0, allow_inf_nan=False)]
# A sheet links to the video by its path, which a client does not have.
Format: Any = Literal[tuple(name for name in formats_for("timelines") if name != "html")]


def _entry(id: str, service: Served) -> Entry:
    return service.library.get(id)


def opened(id: str, service: Served) -> Entry:
    """Whatever its name or the link that leads to it, a file is sent only if it is a video or a photo."""
    entry = service.library.get(id)
    entry.video  # noqa: B018
    return entry


Listed = Annotated[Entry, Depends(_entry)]
Opened = Annotated[Entry, Depends(opened)]


def playable(entry: Entry) -> dict[str, Any]:
    facts = ("width", "height", "duration", "frame_rate") if entry.opened else ()
    playback = entry.playback._asdict() if entry.playback else {}
    return {"id": entry.id, "name": entry.name} | {fact: getattr(entry.opened, fact) for fact in facts} | playback


def _described(entry: Entry, service: Service) -> schemas.Video:
    state, job = entry.state, entry.scan
    error = job.future.exception() if job and state == "failed" else None
    return schemas.Video(
        **playable(entry),
        uploaded=entry.uploaded,
        state=state,
        progress=step.share if job and (step := job.step) else None,
        tracks=job.future.result() if job and state == "ready" else None,
        error=service.hide(described(error)[1]) if error else None,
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
        videos=[_described(entry, service) for entry in matching[offset : offset + limit]],
        total=len(matching),
        unscanned=sum(entry.is_unscanned for entry in entries),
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
    return _described(entry, service)


@router.get("/{id}")
def describe_video(entry: Opened, service: Served) -> schemas.Video:
    return _described(entry, service)


@router.delete("/{id}", status_code=204)
def remove_upload(entry: Listed, service: Served) -> None:
    """Its stored answers go too, and work on it stops."""
    if not entry.uploaded:
        raise UsageError("only uploads can be removed here: delete other files from their folder")
    entry.path.unlink(missing_ok=True)
    service.history.forget(entry)
    service.library.entries(refresh=True)


@router.post("/{id}/scan")
def start_scan(entry: Opened, service: Served) -> schemas.Video:
    """Moves the scan to the front, or resumes one that was cancelled or failed."""
    service.library.want(entry)
    return _described(entry, service)


@router.delete("/{id}/scan")
def cancel_scan(entry: Listed, service: Served) -> schemas.Video:
    service.library.cancel(entry)
    return _described(entry, service)


@router.get("/{id}/scan", response_model=schemas.Scan)
async def get_scan(entry: Opened, service: Served, request: Request) -> Response:
    """Waits for the scan if it has not finished."""
    job = service.with_scan(entry, lambda timeline: json.dumps(timeline.to_json() | {"video": entry.name}))
    return Response(await result_of(job, request), media_type="application/json")


@router.get("/{id}/outline", response_model=schemas.Outline)
async def get_outline(entry: Opened, service: Served, request: Request, of: Part = "signs") -> Response:
    """What a list of the text needs, which comes far sooner than the whole scan."""
    return Response((await result_of(service.outline(entry, of), request)).json, media_type="application/json")


@router.get("/{id}/paths", response_model=list[schemas.TrackPath])
async def get_paths(entry: Opened, start: Seconds, end: Seconds, service: Served, request: Request) -> Response:
    """Where each track is from `start` to `end`, for drawing it over the picture."""

    def paths(timeline: Timeline) -> str:
        return json.dumps([_path(t, start, end) for t in timeline.tracks if t.start <= end and t.end >= start])

    job = service.with_scan(entry, paths)
    return Response(await result_of(job, request), media_type="application/json")


def _path(track: Track, start: float, end: float) -> dict[str, Any]:
    first = max(0, bisect_left(track.path, start, key=lambda sighting: sighting.time) - 1)
    last = bisect_right(track.path, end, key=lambda sighting: sighting.time) + 1
    sightings = [(round(time, 3), *box.pixels()) for time, box in track.path[first:last]]
    return {"id": track.id, "start": round(track.start, 3), "end": round(track.end, 3), "path": sightings}


@router.get("/{id}/text")
async def get_text(entry: Opened, time: Seconds, service: Served, request: Request) -> schemas.Text:
    """The text on screen at that time, laid out as it is there."""
    at = min(time, max(0.0, entry.video.duration - 0.5 / entry.video.frame_rate))
    job = service.looking.submit(Job(lambda reader: reader.text(entry.path, at), video=entry.id))
    return schemas.Text(text=await result_of(job, request))


@router.get("/{id}/export", response_class=StreamingResponse, responses={200: {"content": BYTES}})
async def export_scan(entry: Opened, format: Format, service: Served, request: Request) -> StreamingResponse:
    timeline = await result_of(service.with_scan(entry, lambda timeline: timeline), request)
    named = replace(timeline, video=entry.name)
    return download(entry.stem, "timelines", format, [named], Options({entry.name: entry.stem}))


@router.get("/{id}/file", response_class=FileResponse, responses={200: {"content": BYTES}})
async def get_file(entry: Opened) -> FileResponse:
    """Takes `Range` requests."""
    kind = mimetypes.guess_type(entry.path.name)[0] or ""
    return FileResponse(entry.path, media_type=kind if kind.startswith("video/") else "application/octet-stream")


@router.get("/{id}/frame", response_class=Response, responses=JPEG)
async def get_frame(
    entry: Opened,
    service: Served,
    time: Seconds = 0,
    crop: Region = None,
    size: Annotated[int, Query(ge=16, le=8192, description="The longest side, at most.")] = 1920,
) -> Response:
    box = Box(*map(int, crop.split(","))) if crop else None
    jpeg = await run_sync(service.frames.jpeg, entry.video, time, box, size, limiter=service.decoders)
    return Response(jpeg, media_type="image/jpeg", headers=FOR_GOOD)
