"""A video's screens, its subtitles, and its values over time."""

from functools import partial
from typing import Annotated, Literal

from fastapi import APIRouter, Query, Request, Response

from readreel.errors import DataError, UsageError
from readreel.queries.fields import fields_of
from readreel.queries.series import LONGEST_NAME, Series
from readreel.queries.subtitles import NOTHING, Subtitles
from readreel.queries.text import Transcript
from readreel.reader import Reader
from readreel.timeline import Timeline
from readreel.web import schemas
from readreel.web.downloads import AS_FILE, Region, download
from readreel.web.replies import STREAMABLE, file_or_reply, reply
from readreel.web.routes.videos import Opened
from readreel.web.service import Served

router = APIRouter(prefix="/videos/{id}", tags=["queries"], responses=STREAMABLE)

MOST_FIELDS = 12


@router.get("/screens", response_model=schemas.Screens)
async def get_screens(
    entry: Opened,
    service: Served,
    request: Request,
    format: Annotated[Literal["markdown", "json"] | None, AS_FILE] = None,
) -> Response:
    """Each slide or terminal once, with its tables."""
    job = service.read_again(entry, "screens", lambda reader: reader.transcript(entry.path))

    def present(found: Transcript) -> schemas.Screens:
        screens = [schemas.Screen(**screen.to_json()) for screen in found.sections]
        return schemas.Screens(screens=screens, warnings=found.warnings)

    return await file_or_reply(job, request, present, format, partial(download, entry.stem, "screens"))


@router.get("/subtitles", response_model=schemas.Subtitles)
async def get_subtitles(
    entry: Opened,
    service: Served,
    request: Request,
    region: Region = None,
    format: Annotated[Literal["srt", "vtt"] | None, AS_FILE] = None,
) -> Response:
    """The subtitles that are burned into the picture."""
    box = region.split(",") if region else None
    job = service.read_again(
        entry, ("subtitles", region), lambda reader: reader.subtitles(entry.path, box), needs_scan=False
    )

    def present(found: Subtitles) -> schemas.Subtitles:
        cues = [schemas.Change(**cue.to_json()) for cue in found.cues]
        return schemas.Subtitles(cues=cues, warnings=[warning for warning in found.warnings if warning != NOTHING])

    return await file_or_reply(job, request, present, format, partial(download, entry.stem, "cues"))


@router.get("/series", response_model=schemas.Series)
async def get_series(
    entry: Opened,
    service: Served,
    request: Request,
    what: Annotated[str, Query(max_length=LONGEST_NAME)] = "",
    region: Region = None,
    format: Annotated[Literal["csv", "json"] | None, AS_FILE] = None,
) -> Response:
    """A value over time: the one that is called `what`, or the one in `region`."""
    box = region.split(",") if region else None

    def follow(reader: Reader) -> Series:
        try:
            return reader.series(entry.path, what, box)
        except (DataError, UsageError) as error:
            raise UsageError(str(error).replace("--region", "region")) from error

    job = service.read_again(entry, ("series", what, region), follow)

    def present(found: Series) -> schemas.Series:
        values = [schemas.Value(**value.to_json()) for value in found.values]
        return schemas.Series(name=found.name, values=values, warnings=found.warnings)

    def save(format: str, found: Series) -> Response:
        return download(f"{entry.stem} {found.name[:60]}", "values", format, found)

    return await file_or_reply(job, request, present, format, save)


@router.get("/fields", response_model=schemas.Fields)
async def get_fields(entry: Opened, service: Served, request: Request) -> Response:
    """Numbers that `series` can follow, those that change and stay longest first."""

    def listed(timeline: Timeline) -> schemas.Fields:
        sure = (field for field in fields_of(timeline) if field.is_sure and field.values)
        best = sorted(sure, key=lambda field: -field.seconds * min(2, len(field.values)))[:MOST_FIELDS]
        return schemas.Fields(
            fields=[
                schemas.Figure(
                    label=field.label,
                    text=" ".join(filter(None, [field.values[0].text, field.unit])),
                    region=field.box.pixels() if field.stays_put or not field.label else None,
                )
                for field in best
            ]
        )

    return await reply(service.with_scan(entry, listed), request, lambda fields: fields)
