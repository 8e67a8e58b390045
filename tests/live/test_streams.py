"""The command on drawn clips that are sent through mediamtx."""

import signal

import pytest
from live_harness import INSTALL, MEDIAMTX, Camera, Server, Watcher, write_clip
from media import FPS, Caption, draw

pytestmark = [pytest.mark.slow, pytest.mark.skipif(not MEDIAMTX, reason=f"it needs mediamtx: {INSTALL}")]


@pytest.fixture
def clips(tmp_path):
    texts = "NORTH GATE", "Harbour works"
    return [write_clip(tmp_path / f"{text}.mp4", [draw([Caption(text)])] * FPS, FPS) for text in texts]


def test_every_loss_and_return_is_reported_and_the_password_is_nowhere(clips, tmp_path, command, empty_cache):
    with Server(tmp_path, password="hunter2") as server, Camera(server.rtsp, clips[0]) as camera:
        source = server.rtsp.replace("//", "//viewer:hunter2@")
        with Watcher(source) as watcher:
            watcher.hear("text")
            for count in range(1, 6):
                server.kill()
                watcher.hear("lost", count)
                server.start()
                watcher.hear("back", count)
            camera.clip = clips[1]
            watcher.hear("text", 2)
            assert watcher.end(signal.SIGINT) == 0
        refused = command("watch", source.replace("hunter2", "hunter3"))
    assert [event["event"] for event in watcher.events] == ["text", *["lost", "back"] * 5, "text"]
    assert (refused.code, "401" in refused.err) == (1, True)
    found = command("search", "harbour", source, "--json")
    assert server.rtsp in found.out
    stored = b"".join(bytes(file) + file.read_bytes() for file in (empty_cache / "index").rglob("*.sqlite*"))
    assert b"hunter" not in f"{watcher.events}{watcher.errors}{found.out}{refused.err}".encode() + stored


@pytest.mark.parametrize("protocol", ["rtsp", "hls"])
def test_what_was_reported_is_found_during_the_watch_and_after_a_kill(protocol, clips, tmp_path, command, empty_cache):
    with Server(tmp_path) as server, Camera(server.rtsp, clips[0]) as camera:
        with Watcher(source := getattr(server, protocol), "--for", "gate", "--for", "harbour") as watcher:
            watcher.hear("match")
            assert "NORTH GATE" in command("search", "gate", source).out
            camera.clip = clips[1]
            watcher.hear("match", 2)
        assert watcher.process.returncode == -signal.SIGKILL
    assert "Harbour works" in command("search", "harbour", source).out
