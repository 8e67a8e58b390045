"""A job as the reply to a request. A client that leaves cancels its job."""

import asyncio
import json
from collections.abc import AsyncIterator, Callable
from contextlib import suppress
from typing import Any, TypeVar

from fastapi import Request, Response
from fastapi.responses import StreamingResponse
from pydantic import BaseModel

from readreel.web.failures import CancelledError, described
from readreel.web.jobs import Job, Lane
from readreel.words import printable

Result = TypeVar("Result")

LINES = "application/x-ndjson"
TICK = 0.25
STREAMABLE: dict[int | str, dict[str, Any]] = {
    200: {
        "description": f"With `Accept: {LINES}`: lines of `progress`, then one of `result` or of `error`.",
        "content": {LINES: {}},
    }
}


async def result_of(job: Job[Result], lane: Lane, request: Request) -> Result:
    try:
        async for _ in _ticks(job):
            if await request.is_disconnected():
                raise CancelledError("the client left")
        return job.future.result()
    finally:
        lane.cancel(job)


async def reply(job: Job[Result], lane: Lane, request: Request, present: Callable[[Result], BaseModel]) -> Response:
    if LINES not in request.headers.get("accept", ""):
        result = await result_of(job, lane, request)
        return Response(present(result).model_dump_json(), media_type="application/json")

    async def lines() -> AsyncIterator[str]:
        try:
            async for _ in _ticks(job):
                yield json.dumps({"progress": _progress(job, lane)}) + "\n"
            if error := job.future.exception():
                yield json.dumps({"error": dict(zip(("status", "detail"), described(error), strict=True))}) + "\n"
            else:
                yield f'{{"result": {present(job.future.result()).model_dump_json()}}}\n'
        finally:
            lane.cancel(job)

    return StreamingResponse(lines(), media_type=LINES)


async def _ticks(job: Job[Any]) -> AsyncIterator[None]:
    """Ends the moment that the job does."""
    done, loop = asyncio.Event(), asyncio.get_running_loop()
    job.future.add_done_callback(lambda _: loop.is_closed() or loop.call_soon_threadsafe(done.set))
    while not job.future.done():
        with suppress(TimeoutError):
            await asyncio.wait_for(done.wait(), TICK)
        if not job.future.done():
            yield


def _progress(job: Job[Any], lane: Lane) -> dict[str, Any]:
    active = job.after if job.after and not job.after.future.done() else job
    if step := active.step:
        return {"step": printable(step.name), "share": step.share}
    if active.started:
        return {"step": "Working", "share": None}
    return {"step": f"Waiting: {lane.ahead_of(job)} ahead" if active is job else "Waiting for the scan", "share": None}
