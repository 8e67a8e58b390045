"""No reply names a folder of the server, or a live source's secrets."""

import shutil
import socket
from pathlib import Path

import pytest
from fakes import LastWord
from serving import address_of, client_of, eventually, states

from readreel.web.privacy import PathHider


@pytest.mark.parametrize(
    ("message", "told"),
    [
        ("/srv/my videos/trip/a b.mp4: damaged", "trip/a b.mp4: damaged"),
        ("check the folder /srv/my videos", "check the folder my videos"),
        ("cannot write to /home/A B/.cache/index (full)", "cannot write to index (full)"),
        ("No such file: '/opt/models/x/config.json'", "No such file: 'config.json'"),
        ("cannot open file:/var/a.mp4 or C:\\Users\\me\\b.mp4", "cannot open a.mp4 or b.mp4"),
        ("50 km/h at http://localhost/v1/chat, A / B", "50 km/h at http://localhost/v1/chat, A / B"),
    ],
)
def test_paths_are_cut_to_names(message, told):
    assert PathHider([Path("/srv/my videos")], [Path("/home/A B")])(message) == told


class Blabbing(LastWord):
    def answer(self, clip, question, model):
        raise OSError(f"cannot open {clip.video.path}")


def test_no_warning_error_or_export_has_a_path(tmp_path, clip):
    (folder := tmp_path / "my private videos").mkdir()
    shutil.copy(clip, folder)
    (folder / "bad.mp4").write_text("words")
    with client_of(tmp_path, folder, method=Blabbing()) as client:
        eventually(lambda: states(client) == {"bad.mp4": "failed", "stop.mp4": "ready"})
        video, bad = (address_of(client, name) for name in ("stop.mp4", "bad.mp4"))
        exports = (f"{video}/export?format={form}" for form in ("csv", "json"))
        found = (f"/api/search?query=stop{form}" for form in ("", "&format=csv", "&format=json", "&format=geojson"))
        replies = [client.get(path) for path in ("/api/videos", bad, f"{video}/scan", *exports, *found)]
        for accept in ("application/json", "application/x-ndjson"):
            for more in ({}, {"start": 99}):
                replies.append(
                    client.post(f"{video}/ask", json={"question": "Why?", **more}, headers={"Accept": accept})
                )
        client.post("/api/answers", json={"question": "Why?"})
        replies.append(eventually(lambda: "failed" in (reply := client.get("/api/answers")).text and reply))
    assert [reply.text for reply in replies if "private" in reply.text or ".mp4" not in reply.text] == []


def test_a_live_sources_secrets_stay_on_the_server(tmp_path):
    with socket.socket() as deaf:  # ours, and it refuses every connection
        deaf.bind(("127.0.0.1", 0))
        host = f"127.0.0.1:{deaf.getsockname()[1]}"
        with client_of(tmp_path, watched=[f"rtsp://ana:hunter2@{host}/hunter3?token=hunter4"]) as client:
            live = eventually(lambda: (reply := client.get("/api/live/1")).json()["error"] and reply)
            server = client.get("/api/server")
            assert (server.json()["sources"], "hunter" in live.text + server.text) == ([f"rtsp://{host}"], False)
            assert client.put("/api/live/1", json={"source": f"rtsp://{host}"}).status_code == 400
            assert client.put("/api/live/2", json={}).status_code == 404
