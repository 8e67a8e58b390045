"""An OpenAI-compatible server on loopback that does as it is told."""

import json
import math
import threading
import zlib
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

HANG, DROP = "hang", "drop"


def completion(text, top=None, finish="stop", **message):
    """`top` maps first tokens to their probabilities."""
    alternatives = [{"token": token, "logprob": math.log(p)} for token, p in (top or {}).items()]
    logprobs = {"content": [alternatives[0] | {"top_logprobs": alternatives}]} if top else None
    reply = {"role": "assistant", "content": text, **message}
    return 200, {"choices": [{"index": 0, "finish_reason": finish, "message": reply, "logprobs": logprobs}]}


def failure(status, message):
    return status, {"error": {"message": message}}


def parts_of(request):
    """Its text, and its pictures' URLs."""
    content = request["messages"][0]["content"]
    if isinstance(content, str):
        return content, []
    return content[-1]["text"], [part["image_url"]["url"] for part in content[:-1]]


def by_content(request):
    yes = (zlib.crc32(json.dumps(request["messages"]).encode()) % 800 + 1) / 1000
    return completion("Yes", {"Yes": yes, "No": 0.9 - yes})


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append((self.headers, request))
        action = self.server.script.pop(0) if self.server.script else self.server.usual(request)
        if action == HANG:
            self.server.closing.wait(10)
        elif action != DROP:
            body = json.dumps(action[1]).encode()
            with suppress(ConnectionError):
                self.send_response(action[0])
                for name, value in (("Type", "application/json"), ("Length", len(body))):
                    self.send_header(f"Content-{name}", str(value))
                for name, value in self.server.headers.items():
                    self.send_header(name, value)
                self.end_headers()
                self.wfile.write(body)

    def log_message(self, *_):
        pass


@contextmanager
def mock_server():
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.requests, server.script, server.usual, server.closing = [], [], by_content, threading.Event()
        server.headers = {"Retry-After-Ms": "1"}
        server.url = f"http://127.0.0.1:{server.server_port}/v1"
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        try:
            yield server
        finally:
            server.closing.set()
            server.shutdown()
