"""Live sources: what they show, and what has been read in them."""

from typing import Annotated, Literal

from anyio.to_thread import run_sync
from fastapi import APIRouter, Depends, Query, Response

from readreel.exports.spreadsheets import csv_lines
from readreel.frame import Frame
from readreel.jpeg import jpeg
from readreel.web import schemas
from readreel.web.downloads import AS_FILE, JPEG, attachment
from readreel.web.failures import NotFoundError
from readreel.web.service import Served
from readreel.web.sources import Source

router = APIRouter(prefix="/live/{number}", tags=["live"])

LONGEST_SIDE = 1280
COLUMNS = ("clock", "event", "text", "about", "confidence")


async def _source(number: int, service: Served) -> Source:
    if not 1 <= number <= len(service.sources):
        raise NotFoundError("there is no such live source: name sources with --watch when starting the server")
    return service.sources[number - 1]


Watched = Annotated[Source, Depends(_source)]


@router.get("", response_model=schemas.Live)
def describe_source(
    source: Watched,
    after: Annotated[int, Query(description="Only events with a higher number.")] = 0,
    format: Annotated[Literal["csv"] | None, AS_FILE] = None,
) -> schemas.Live | Response:
    state, events = source.state, source.events(after)
    if format:
        return attachment("events.csv", csv_lines((event.model_dump(mode="json") for event in events), COLUMNS))
    frame = source.watch.frame
    return schemas.Live(
        name=source.name,
        since=source.since,
        state=state,
        error=source.error,
        wanted=source.wanted,
        time=frame.time if frame else None,
        showing=[track.text for track in source.watch.showing] if state == "watching" else [],
        events=events,
    )


@router.put("", status_code=204)
def watch_source(wanted: schemas.Wanted, source: Watched) -> None:
    """Starts it, or starts it again with other things to report."""
    source.start(wanted)


@router.delete("", status_code=204)
def stop_source(source: Watched) -> None:
    source.stop()


@router.get("/frame", response_class=Response, responses=JPEG)
async def get_live_frame(source: Watched, service: Served) -> Response:
    """The newest."""
    if not (frame := source.watch.frame):
        raise NotFoundError("no picture has come from this source yet: wait for it")
    return Response(await run_sync(_small, frame, limiter=service.decoders), media_type="image/jpeg")


def _small(frame: Frame) -> bytes:
    picture = frame.picture()
    picture.thumbnail((LONGEST_SIDE, LONGEST_SIDE))
    return jpeg(picture, quality=80)


@router.get("/events/{event}/picture", response_class=Response, responses=JPEG)
def get_event_picture(event: int, source: Watched) -> Response:
    """Its frame, with the text marked."""
    if not (path := source.picture(event)) or not path.is_file():
        raise NotFoundError("that event's picture is no longer kept: choose a later one")
    return Response(path.read_bytes(), media_type="image/jpeg")
