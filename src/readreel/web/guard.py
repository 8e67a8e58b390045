"""Who may talk to the server, and what a browser may do with its replies."""

import hmac
import re

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from readreel.hosts import is_loopback
from readreel.web.failures import refusal

_HOST = re.compile(r"(?:\[([0-9a-f:.]+)\]|([a-z0-9._-]+))(?::(\d+))?")
_HEADERS = {
    # Trusted Types makes the browser refuse any string that a script would turn into markup.
    "Content-Security-Policy": "default-src 'self'; object-src 'none'; base-uri 'none'; form-action 'none'; "
    "frame-ancestors 'none'; require-trusted-types-for 'script'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-cache",
}


def cookie_name(request: HTTPConnection) -> str:
    return f"readreel-{request.url.port or 0}"  # a browser shares cookies between the ports of a host


class Guard:
    """Without a token, only loopback names are answered: another name is a site that has pointed itself at us.

    With one, any name will do, since that site has neither the token nor the cookie. The page itself is no secret.
    """

    def __init__(self, app: ASGIApp, token: str | None) -> None:
        self._app, self._token = app, token

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            await self._app(scope, receive, send)
            return

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in _HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        objection = self._objection(HTTPConnection(scope))
        await (refusal(*objection) if objection else self._app)(scope, receive, send_with_headers)

    def _objection(self, request: HTTPConnection) -> tuple[int, str] | None:
        host = request.headers.get("host", "").lower()
        if not (parts := _HOST.fullmatch(host)) or not (self._token or is_loopback(parts[1] or parts[2])):
            return 403, "this server answers only to localhost: for another name, start it with READREEL_TOKEN set"
        if not request.scope["path"].startswith("/api/"):
            return None
        origin, site = request.headers.get("origin"), request.headers.get("sec-fetch-site", "none")
        if origin not in (None, f"http://{host}", f"https://{host}") or site not in ("same-origin", "none"):
            return 403, "requests from other sites are refused: use this server's own page"
        if self._token:
            scheme, _, bearer = request.headers.get("authorization", "").partition(" ")
            given = bearer if scheme.lower() == "bearer" else request.cookies.get(cookie_name(request), "")
            if not hmac.compare_digest(given.encode(), self._token.encode()):
                return 401, "the token is missing or wrong: open the link that the server printed when it started"
        return None
