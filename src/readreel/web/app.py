"""The API and the page, put together."""

import mimetypes
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.metadata import version
from pathlib import Path

import anyio
from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError

from readreel.errors import ReadreelError
from readreel.web import failures
from readreel.web.guard import Guard, cookie_name
from readreel.web.routes import label_review, labels, live, queries, questions, search, videos
from readreel.web.schemas import Failure, Server
from readreel.web.service import Service

LARGEST_BODY = 100_000  # of anything but an upload


def create_app(service: Service, token: str | None = None) -> FastAPI:
    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[None]:
        await anyio.to_thread.run_sync(service.start)
        yield
        await anyio.to_thread.run_sync(service.close)

    app = FastAPI(
        title="readreel",
        summary="Answers questions about the text in a video, and shows where it read the answer.",
        description="A server that has a token wants it as `Authorization: Bearer TOKEN`.",
        version=version("readreel"),
        lifespan=lifespan,
        docs_url=None,  # these two load their scripts from the internet
        redoc_url=None,
        telemetry={"auto_configure": False, "tracing": False, "metrics": False, "logs": False},
        responses={status: {"model": Failure, "description": "The cause and the remedy."} for status in ("4XX", "5XX")},
        generate_unique_id_function=lambda route: route.name,
    )
    app.state.service = service
    app.add_middleware(Guard, token=token)
    for kind in (ReadreelError, RequestValidationError, Exception):
        app.add_exception_handler(kind, failures.handle)

    @app.get("/api/server", tags=["server"])
    async def describe_server() -> Server:
        return Server(
            methods=service.methods,
            upload_limit=service.uploads.limit,
            queue_limit=int(service.answering.limit),
            labelling=service.labels is not None,
            sources=[source.name for source in service.sources],
        )

    @app.post("/api/session", status_code=204, tags=["server"])
    async def start_session(request: Request, response: Response) -> None:
        """Trades the token for a cookie, since a video or an image cannot send a header."""
        if token:
            secure = request.url.scheme == "https"
            # With no path, the browser takes this request's folder, under whatever prefix a proxy has added.
            response.set_cookie(cookie_name(request), token, path=None, httponly=True, samesite="strict", secure=secure)

    app.include_router(videos.router, prefix="/api")  # an upload counts its own bytes; the rest read no body
    for routes in (questions, search, queries, live, labels, label_review):
        app.include_router(routes.router, prefix="/api", max_body_size=LARGEST_BODY)
    mimetypes.add_type("text/javascript", ".js")  # Windows may say text/plain, which a browser refuses for a module
    app.frontend("/", directory=Path(__file__).with_name("static"), fallback=None)
    return app
