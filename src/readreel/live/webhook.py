"""Posting each event to an address, from a thread of its own."""

import logging
import threading
import time
from urllib.parse import urlsplit

import httpx2

from readreel.errors import UsageError
from readreel.live.bulletin import Bulletin
from readreel.live.event import Event

log = logging.getLogger(__name__)

TIMEOUT = 10.0  # seconds
WAITS = (0.0, 0.5, 2.0)  # seconds before each attempt
NOT_TAKEN = (429, 503)  # after another status, such as a gateway's 504, the receiver may have the event
_THREAD = "readreel-webhook"

# It logs each request's address, and a webhook's path is often its secret.
logging.getLogger(httpx2.__name__).addFilter(lambda record: record.threadName != _THREAD)


class Webhook:
    """Messages name only its host."""

    def __init__(self, url: str, bulletin: Bulletin) -> None:
        try:
            parts = urlsplit(url)
            if parts.scheme not in ("http", "https") or not httpx2.URL(url).host or parts.port == 0:
                raise ValueError
        except (ValueError, httpx2.InvalidURL):
            raise UsageError("the webhook is no web address: give one such as https://host/path") from None
        try:
            self._client = httpx2.Client(timeout=TIMEOUT)
        except (OSError, ValueError, ImportError, httpx2.InvalidURL) as error:  # its words may hold a proxy's password
            remedy = "check SSL_CERT_FILE, SSL_CERT_DIR and the proxy variables"
            raise UsageError(f"the webhook cannot be set up ({type(error).__name__}): {remedy}") from None
        self._url, self._host, self._bulletin, self._handled = url, parts.hostname, bulletin, 0
        self._thread = threading.Thread(target=self._run, name=_THREAD, daemon=True)
        self._abandoned = False

    def start(self) -> None:
        self._thread.start()

    def finish(self, patience: float) -> None:
        """Once the bulletin is closed, it gets this many seconds for what is left."""
        self._thread.join(patience)
        self._abandoned = True
        if unsent := self._bulletin.count - self._handled:
            log.warning("The webhook at %s is too slow: %d events were not posted", self._host, unsent)

    def _run(self) -> None:
        with self._client as client:
            for event in self._bulletin.read():
                if self._abandoned:
                    return
                if failure := self._post(client, event):
                    log.warning("Event %d was not posted to the webhook at %s (%s)", event.number, self._host, failure)
                self._handled = event.number + 1

    def _post(self, client: httpx2.Client, event: Event) -> str | None:
        """What went wrong, if anything. It is tried again only where it has surely not been taken."""
        failure = None
        for wait in WAITS:
            time.sleep(wait)
            try:
                with client.stream("POST", self._url, json=event.to_json()) as reply:
                    failure = None if reply.is_success else f"status {reply.status_code}"
                if reply.status_code not in NOT_TAKEN:
                    break
            except (httpx2.ConnectError, httpx2.ConnectTimeout):
                failure = "no connection"
            except (httpx2.HTTPError, UnicodeError) as error:
                return type(error).__name__
        return failure
