"""The socket, the token and the server's loop."""

import asyncio
import re
import secrets
import socket
from types import FrameType

import uvicorn
from fastapi import FastAPI

from readreel.errors import ReadreelError, UsageError
from readreel.hosts import is_loopback

GRACE = 1.0  # seconds for a request to finish once the server is told to stop


def listen(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        cause = (error.strerror or str(error)).partition(" (")[0]
        raise ReadreelError(f"cannot listen on {host}:{port} ({cause}): give another --port or --host") from error
    # asyncio sets this only on sockets that it makes. Without it, each reply waits 40 ms for an acknowledgement.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def token_for(address: str, chosen: str | None) -> str | None:
    """The user's own if there is one. Otherwise none on loopback, and a new one anywhere else."""
    if chosen and not re.fullmatch(r"[\w.~+/=-]{16,}", chosen, re.ASCII):
        raise UsageError("READREEL_TOKEN is too short or has odd characters: give 16 or more letters and digits")
    return chosen or (None if is_loopback(address) else secrets.token_urlsafe(24))


def page_address(listener: socket.socket, token: str | None) -> str:
    """The token goes in the fragment, which no request, log or referrer carries."""
    host, port = listener.getsockname()[:2]
    name = socket.gethostname() if host in ("0.0.0.0", "::") else f"[{host}]" if ":" in host else host
    return f"http://{name}:{port}/" + (f"#token={token}" if token else "")


class _Server(uvicorn.Server):
    """Stops by hanging up, which ends a request as when its client leaves. One that uvicorn cancels is a traceback."""

    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        if not self.should_exit:  # a second Ctrl+C would cancel them too
            super().handle_exit(sig, frame)

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        asyncio.get_running_loop().call_later(GRACE, self._hang_up)
        await super().shutdown(sockets)

    def _hang_up(self) -> None:
        for connection in list(self.server_state.connections):
            connection.transport.abort()


def run(app: FastAPI, listener: socket.socket) -> None:
    config = uvicorn.Config(app, log_level="warning", ws="none", server_header=False, timeout_graceful_shutdown=5)
    _Server(config).run([listener])
