"""Every failure as a status and one line of text."""

from fastapi import Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse

from readreel.annotation.labels import ConflictError
from readreel.errors import ModelError, ReadreelError, StorageError, UsageError, VideoError, first_line
from readreel.words import printable


class NotFoundError(ReadreelError):
    """The library has no such thing."""


class BusyError(ReadreelError):
    """The queue is full."""


class TooLargeError(ReadreelError):
    """An upload is over the limit."""


class CancelledError(ConflictError):
    """Someone stopped the work."""


_STATUSES = {
    UsageError: 400,
    NotFoundError: 404,
    ConflictError: 409,
    TooLargeError: 413,
    VideoError: 422,
    ModelError: 502,
    BusyError: 503,
    StorageError: 507,
}


def described(error: BaseException) -> tuple[int, str]:
    if isinstance(error, RequestValidationError):
        fault = error.errors()[0]
        return 400, printable(f"{'.'.join(map(str, fault['loc']))}: {fault['msg']}")
    if isinstance(error, ReadreelError):
        return next((code for kind, code in _STATUSES.items() if isinstance(error, kind)), 500), printable(str(error))
    return 500, printable(f"the server failed ({first_line(error)}): its terminal has the details")


def told(request: Request, error: BaseException) -> tuple[int, str]:
    """As a client may see it."""
    status, detail = described(error)
    return status, request.app.state.service.hide(detail)


def refusal(status: int, detail: str) -> JSONResponse:
    headers = {401: {"WWW-Authenticate": "Bearer"}, 503: {"Retry-After": "5"}}.get(status)
    return JSONResponse({"detail": detail}, status, headers)


async def handle(request: Request, error: Exception) -> JSONResponse:
    return refusal(*told(request, error))
