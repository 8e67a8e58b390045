"""The server in this process, with stand-ins for the models."""

import threading
import time
from contextlib import contextmanager

import uvicorn
from fakes import FakeModel, FixedSpotter, LastWord
from fastapi.testclient import TestClient

from readreel import progress
from readreel.answer import Answer, Evidence
from readreel.geometry import Box
from readreel.reader import Reader
from readreel.web.app import create_app
from readreel.web.server import listen, page_address
from readreel.web.service import Service
from readreel.web.uploads import Uploads


def service_of(folder, *paths, method=None, spotter=None, upload_limit=10**6, **options):
    reader = Reader(method or LastWord(), FakeModel(), spotter or FixedSpotter((50, 50, 190, 100)))
    return Service(reader, paths, Uploads(folder / "uploads", upload_limit), **options)


@contextmanager
def client_of(folder, *paths, token=None, **options):
    service = service_of(folder, *paths, **options)
    with TestClient(create_app(service, token), "http://localhost", raise_server_exceptions=False) as client:
        client.service = service
        yield client


@contextmanager
def listening(folder, *paths, token=None, **options):
    """On a real socket, for a browser. Gives the page's address."""
    app = create_app(service_of(folder, *paths, **options), token)
    server = uvicorn.Server(uvicorn.Config(app, log_level="critical", ws="none", timeout_graceful_shutdown=1))
    with listen("127.0.0.1", 0) as listener:
        (thread := threading.Thread(target=server.run, args=[[listener]])).start()
        try:
            yield page_address(listener, None)
        finally:
            server.should_exit = True
            thread.join()


def eventually(look, seconds=60):
    deadline = time.monotonic() + seconds
    while not (seen := look()):
        assert time.monotonic() < deadline
        time.sleep(0.01)
    return seen


def states(client):
    return {video["name"]: video["state"] for video in client.get("/api/videos").json()["videos"]}


def address_of(client, name):
    [video] = (video for video in client.get("/api/videos").json()["videos"] if video["name"] == name)
    return f"/api/videos/{video['id']}"


class Gate:
    """Holds work up, where it can be cancelled, until it is opened."""

    def __init__(self):
        self.reached, self.opened = threading.Event(), threading.Event()

    def wait(self):
        with progress.task("Held up", 10) as report:
            while not self.opened.wait(0.005):
                report(5)
                self.reached.set()


class GatedMethod(LastWord, Gate):
    def answer(self, clip, question, model):
        self.wait()
        return super().answer(clip, question, model)


class GatedSpotter(FixedSpotter):
    """Holds up only videos that are 640 pixels wide."""

    def __init__(self):
        super().__init__((50, 50, 190, 100))
        self.gate = Gate()

    def detect(self, pixels, scale):
        if pixels.shape[1] == 640:
            self.gate.wait()
        return super().detect(pixels, scale)


class Roll:
    """Lists one item from each video."""

    def answer(self, clip, question, model):
        return self.answer_across([clip], question, model)

    def answer_across(self, clips, question, model):
        paths = [clip.video.path for clip in clips]
        items = tuple(Evidence(0.5, Box(50, 50, 190, 100), path.stem.upper(), video=str(path)) for path in paths)
        return Answer(str(len(items)), 0.9, items[:1], items=items)


class Endless:
    """For a server in another process: leaves a mark beside the video, and never answers."""

    def answer(self, clip, question, model):
        clip.video.path.with_suffix(".asked").touch()
        Gate().wait()
