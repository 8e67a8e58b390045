"""Whoever takes the events: a loop, another thread, a webhook."""

import json
import logging
import threading
from datetime import datetime
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count

import pytest
from live_harness import free_port, until
from media import Caption, draw

from readreel.errors import UsageError
from readreel.live.bulletin import Bulletin
from readreel.live.event import Event
from readreel.live.webhook import Webhook


@pytest.fixture
def receiver():
    """It takes no request until it is released, and then refuses the first."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            server.released.wait()
            server.bodies.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
            self.send_response(server.refusal if len(server.bodies) == 1 else 204)
            self.end_headers()

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.bodies, server.released, server.refusal = [], threading.Event(), 503
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def notices(caplog, monkeypatch):
    """Of every library. An earlier test's command has taken ours for itself."""
    monkeypatch.setattr(logging.getLogger("readreel"), "propagate", True)
    monkeypatch.setattr("readreel.live.watch.PATIENCE", 120)
    monkeypatch.setattr("readreel.live.webhook.TIMEOUT", 120)
    caplog.set_level(logging.DEBUG)
    return caplog


def test_a_slow_webhook_stalls_nothing_and_gets_every_event(fed, arrivals, receiver, notices):
    captions, events = [Caption("NORTH GATE", 0, 1), Caption("Harbour works", 1)], []
    for event in fed(arrivals(captions, 2), webhook=f"http://127.0.0.1:{receiver.server_port}/hunter2"):
        events.append(event.to_json())
        if len(events) == 2:
            receiver.released.set()
    assert receiver.bodies == [events[0], *events]
    assert "hunter2" not in notices.text


@pytest.mark.parametrize(("status", "posts"), [(429, 2), (503, 2), (500, 1), (504, 1)])
def test_an_event_is_posted_again_only_if_it_was_surely_not_taken(receiver, monkeypatch, status, posts):
    monkeypatch.setattr("readreel.live.webhook.WAITS", (0, 0, 0))
    receiver.refusal = status
    receiver.released.set()
    webhook = Webhook(f"http://127.0.0.1:{receiver.server_port}/", bulletin := Bulletin())
    bulletin.post(Event("text", "-", 0, datetime.now(), "", None, 0))
    bulletin.close()
    webhook.start()
    webhook.finish(60)
    assert len(receiver.bodies) == posts


def test_missing_certificates_are_refused_before_the_watch(monkeypatch, tmp_path):
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "none.pem"))
    with pytest.raises(UsageError, match="SSL_CERT_FILE"):
        Webhook("https://127.0.0.1/", Bulletin())


def test_a_webhook_that_is_down_is_a_warning_that_names_only_its_host(fed, arrivals, notices, monkeypatch):
    monkeypatch.setattr("readreel.live.webhook.WAITS", (0, 0))
    url = f"http://ann:hunter2@127.0.0.1:{free_port()}/hunter2?key=hunter2"
    assert len(list(fed(arrivals([Caption("NORTH GATE")], 1), webhook=url))) == 1
    assert "not posted to the webhook at 127.0.0.1 (no connection)" in notices.text
    assert "hunter2" not in notices.text


def test_a_live_view_starts_it_reads_it_and_stops_it_from_another_thread(reader, tmp_path):
    (folder := tmp_path / "inbox").mkdir()
    draw([Caption("NORTH GATE")]).save(folder / "gate.png")
    watch = reader.watch(folder)
    assert (watch.frame, watch.showing, watch.is_running) == (None, [], False)
    with watch:
        first = next(watch.events())
        assert (watch.frame.pixels.shape, [track.text for track in watch.showing]) == ((270, 480, 3), ["NORTH GATE"])
        assert list(watch.events(1, timeout=0)) == []
        threading.Thread(target=watch.stop).start()
        assert list(watch.events()) == [first]
    until(lambda: not watch.is_running)


def test_a_receiver_that_falls_far_behind_loses_the_oldest_events(monkeypatch, notices):
    monkeypatch.setattr("readreel.live.bulletin.KEPT", 3)
    bulletin, numbers = Bulletin(), count()
    for _ in range(5):
        bulletin.post(Event("text", "-", 0, datetime.now(), "", None, next(numbers)))
    bulletin.close()
    assert [event.number for event in bulletin.read()] == [2, 3, 4]
    assert "missed 2 events" in notices.text
