"""A reverse proxy on loopback, which serves another server under a path prefix and has nothing elsewhere."""

import threading
from contextlib import closing, contextmanager, suppress
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

PREFIX = "/tools/readreel/"


class Handler(BaseHTTPRequestHandler):
    def forward(self):
        if not self.path.startswith(PREFIX):
            self.server.strays.append(self.path)
            return self.send_error(404)
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        with closing(HTTPConnection(self.server.upstream)) as upstream, suppress(ConnectionError):
            upstream.request(self.command, f"/{self.path.removeprefix(PREFIX)}", body, dict(self.headers))
            reply = upstream.getresponse()
            self.send_response_only(reply.status)
            for name, value in reply.getheaders():
                if name.lower() != "transfer-encoding":
                    self.send_header(name, value)
            self.end_headers()
            while piece := reply.read1():
                self.wfile.write(piece)
        return None

    do_GET = do_POST = do_PUT = do_DELETE = forward


@contextmanager
def proxied(address):
    """Gives the page's new address, and the paths outside the prefix that were asked for."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as proxy:
        proxy.upstream, proxy.strays = urlsplit(address).netloc, []
        threading.Thread(target=proxy.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{proxy.server_port}{PREFIX}", proxy.strays
        finally:
            proxy.shutdown()
