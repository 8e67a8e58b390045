"""A job as the reply to a request. A client that leaves cancels its job."""

import asyncio
import json
from collections.abc import AsyncIterator, Callable
from contextlib import suppress
from typing import Any, TypeVar

from anyio.to_thread import run_sync
from fastapi import Request, Response
from fastapi.responses import StreamingResponse
from pydantic import BaseModel

from readreel.web.failures import CancelledError, told
from readreel.web.jobs import Job

Result = TypeVar("Result")

LINES = "application/x-ndjson"
TICK = 0.25
STREAMABLE: dict[int | str, dict[str, Any]] = {
    200: {
        "description": f"With `Accept: {LINES}`: lines of `progress`, then one of `result` or of `error`.",
        "content": {LINES: {}},
    }
}


async def result_of(job: Job[Result], request: Request) -> Result:
    try:
        async for _ in _ticks(job):
            if await request.is_disconnected():
                raise CancelledError("the client left")
        return job.future.result()
    finally:
        job.lane.cancel(job)


async def reply(job: Job[Result], request: Request, present: Callable[[Result], BaseModel]) -> Response:
    if LINES not in request.headers.get("accept", ""):
        return Response(present(await result_of(job, request)).model_dump_json(), media_type="application/json")

    async def lines() -> AsyncIterator[str]:
        try:
            async for _ in _ticks(job):
                yield json.dumps({"progress": job.lane.status(job)}) + "\n"
            if error := job.future.exception():
                yield json.dumps({"error": dict(zip(("status", "detail"), told(request, error), strict=True))}) + "\n"
            else:
                yield f'{{"result": {present(job.future.result()).model_dump_json()}}}\n'
        finally:
            job.lane.cancel(job)

    return StreamingResponse(lines(), headers={"X-Accel-Buffering": "no"}, media_type=LINES)  # nginx would hold them


async def file_or_reply(
    job: Job[Result],
    request: Request,
    present: Callable[[Result], BaseModel],
    format: str | None,
    save: Callable[[str, Result], Response],
) -> Response:
    """A file to save, if the client has named a format."""
    if format:
        return await run_sync(save, format, await result_of(job, request))
    return await reply(job, request, present)


async def _ticks(job: Job[Any]) -> AsyncIterator[None]:
    """Ends the moment that the job does."""
    done, loop = asyncio.Event(), asyncio.get_running_loop()
    job.future.add_done_callback(lambda _: loop.is_closed() or loop.call_soon_threadsafe(done.set))
    while not job.future.done():
        with suppress(TimeoutError):
            await asyncio.wait_for(done.wait(), TICK)
        if not job.future.done():
            yield
