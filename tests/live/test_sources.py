"""Each kind of source that needs no media server, and the command's refusals."""

import os
import shutil
import threading
import time
from contextlib import closing, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from live_harness import Watcher, free_port, until
from media import Caption, caption_video, counting_video, draw, frame_number

from readreel.jpeg import jpeg
from readreel.video.address import Address
from readreel.video.arrival import Arrival
from readreel.video.broadcast import Broadcast


@pytest.fixture(scope="module")
def clip(tmp_path_factory):
    return caption_video(tmp_path_factory.mktemp("live") / "gate.mp4", [Caption("NORTH GATE", 0.5)], 1.5)


@pytest.fixture
def mjpeg():
    """A camera's server, which falls silent without closing while it is not `sending`."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200)
            self.send_header("Content-Type", "multipart/x-mixed-replace; boundary=frame")
            self.end_headers()
            with suppress(OSError):
                while server.sending.wait():
                    head = f"--frame\r\nContent-Type: image/jpeg\r\nContent-Length: {len(picture)}\r\n\r\n"
                    self.wfile.write(head.encode() + picture + b"\r\n")
                    time.sleep(0.1)

        def log_message(self, *_):
            pass

    picture = jpeg(draw([Caption("NORTH GATE")]), 80)
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.sending = threading.Event()
        server.sending.set()
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.sending.set()
        server.shutdown()


def test_a_file_plays_to_its_end(clip, command):
    finished = command("watch", clip, "--for", "north gate")
    assert (finished.code, finished.out.split("   ")[2:]) == (0, ["match", "NORTH GATE", "(north gate)\n"])


def test_standard_input_ends_with_its_pipe_and_can_be_searched(tmp_path, command, empty_cache):
    draw([Caption("NORTH GATE")]).save(picture := tmp_path / "gate.jpg")
    (stream := tmp_path / "gate.mjpeg").write_bytes(picture.read_bytes() * 20)
    with stream.open("rb") as piped, Watcher("-", stdin=piped) as watcher:
        assert watcher.end(0) == 0, watcher.errors
    assert [(event["source"], event["text"]) for event in watcher.events] == [("-", "NORTH GATE")]
    assert "NORTH GATE" in command("search", "gate", "-").out


def test_a_stream_that_stalls_is_lost_and_comes_back(mjpeg, reader, monkeypatch):
    monkeypatch.setattr("readreel.video.connection.STALL", 1.0)
    with reader.watch(f"http://127.0.0.1:{mjpeg.server_port}/video?token=hunter2") as watch:
        events = watch.events()
        assert next(event for event in events if event.event == "text").source.endswith("/video?token=***")
        mjpeg.sending.clear()
        assert "no picture came" in next(event for event in events if event.event == "lost").details["cause"]
        mjpeg.sending.set()
        assert next(events).event == "back"


def test_a_reader_far_behind_goes_on_from_a_recent_key_frame(tmp_path, monkeypatch):
    monkeypatch.setattr("readreel.video.connection.CATCHING_UP", 0.0)
    monkeypatch.setattr("readreel.video.connection.FAR_BEHIND", 0.2)
    os.mkfifo(pipe := tmp_path / "pipe")
    stream = counting_video(tmp_path / "count.ts", bf="0").read_bytes()
    threading.Thread(target=pipe.write_bytes, args=[stream], daemon=True).start()
    with closing(iter(Broadcast(Address.of(pipe), threading.Event()))) as arrivals:
        next(arrivals)
        time.sleep(1)
        numbers = [frame_number(arrival.frame) for arrival in arrivals if isinstance(arrival, Arrival)]
    assert numbers[-10:] == list(range(30, 40))
    assert len(numbers) < 39


def test_clips_that_arrive_are_read_and_remembered_when_they_have_gone(clip, reader, tmp_path):
    (folder := tmp_path / "inbox").mkdir()
    with reader.watch(folder) as watch:
        (folder / "broken.mp4").write_bytes(b"no video")
        shutil.copy(clip, arrived := folder / "gate.mp4")
        event = next(watch.events())
    assert (event.text, event.source, event.clip) == ("NORTH GATE", str(folder), arrived)
    assert [hit.video for hit in reader.search("gate", folder).hits] == [str(arrived)]
    arrived.unlink()
    assert [hit.video for hit in reader.search("gate", folder).hits] == [f"{folder}#gate.mp4"]


def test_attempts_come_ever_more_slowly(mjpeg):
    class Stop(threading.Event):
        def wait(self, timeout):
            waits.append(timeout)
            return len(waits) == 7

    waits, arrivals = [], iter(Broadcast(Address.of(f"http://127.0.0.1:{mjpeg.server_port}/"), Stop()))
    next(arrivals)
    mjpeg.shutdown()
    mjpeg.socket.close()
    mjpeg.sending.wait = lambda: False
    until(lambda: next(arrivals, None) is None)
    assert waits == [0.25, 0.5, 1, 2, 4, 8, 8]


@pytest.mark.parametrize(
    ("arguments", "code", "cause"),
    [
        ("rtsp://ann:hunter2@127.0.0.1:PORT/a?key=hunter2", 1, "Connection refused"),
        ("ftp://ann:hunter2@127.0.0.1:PORT/a", 2, "cannot be watched"),
        ("CLIP rtsp://ann:hunter2@127.0.0.1:PORT/a", 2, "2 sources"),
        ("missing.mp4", 1, "cannot read missing.mp4"),
        ("CLIP --for ...", 2, "a letter or a digit"),
        ("CLIP --series ...", 2, "needs a name"),
        ("CLIP --kind ...", 2, "has no words"),
        ("CLIP --ask=", 2, "question is empty"),
        ("CLIP --webhook hunter2", 2, "no web address"),
        ("CLIP --pictures-mb -1", 2, "megabytes"),
        ("CLIP --evidence CLIP", 1, "File exists"),
    ],
)
def test_bad_input_is_named_without_its_secrets(arguments, code, cause, clip, command, monkeypatch):
    monkeypatch.setattr("readreel.video.broadcast.START_UP", 0)
    finished = command("watch", *arguments.replace("CLIP", str(clip)).replace("PORT", str(free_port())).split())
    assert (finished.code, finished.out) == (code, "")
    assert cause in finished.err
    assert "hunter2" not in finished.err
