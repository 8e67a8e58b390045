import io
import json
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import httpx2
import pytest
from fakes import FixedSpotter
from media import Caption, caption_video, counting_video, draw
from PIL import Image, ImageStat
from scans import line, scan_of
from serving import GatedMethod, GatedSpotter, address_of, client_of, eventually, states
from web_harness import serving

from readreel.queries.hits import Found, Listed
from readreel.reader import Reader
from readreel.scan.stamps import parse_stamp
from readreel.web import server

TOKEN = "a-token-for-these-tests"


@pytest.fixture
def client(tmp_path, clip):
    with client_of(tmp_path, clip.parent) as client:
        yield client


def upload(client, name, content):
    return client.post("/api/videos", params={"name": name}, content=content)


def test_upload_then_ask_then_remove(client, clip, tmp_path):
    video = upload(client, "my drive.mp4", clip.read_bytes()).json()
    assert (video["name"], video["width"], video["duration"], video["uploaded"]) == ("my drive.mp4", 480, 1, True)
    answer = client.post(f"/api/videos/{video['id']}/ask", json={"question": "Which way is north?"}).json()
    assert (answer["answer"], answer["evidence"][0]["crop"]) == ("north", [0, 0, 480, 270])
    assert client.delete(f"/api/videos/{video['id']}").status_code == 204
    assert not list((tmp_path / "uploads").glob("*.mp4"))
    assert client.get(f"/api/videos/{video['id']}/file").status_code == 404


def test_a_folders_file_cannot_be_removed(client, clip):
    assert client.delete(address_of(client, "stop.mp4")).status_code == 400
    assert clip.exists()


@pytest.mark.parametrize(
    ("given", "stored"),
    [
        ("../../up.mp4", "up.mp4"),
        ("C:\\Users\\me\\Café 1.MP4", "Café 1.MP4"),
        (".hidden.mp4", "hidden.mp4"),
        ("a\r\n<b>.mp4", "a  _b_.mp4"),
        ("é" * 300 + ".mp4", "é" * 100 + ".mp4"),
    ],
)
def test_an_uploads_name_stays_inside_the_folder(client, clip, tmp_path, given, stored):
    assert upload(client, given, clip.read_bytes()).json()["name"] == stored
    assert (tmp_path / "uploads" / stored).read_bytes() == clip.read_bytes()


def test_an_upload_replaces_nothing(client, clip):
    assert [upload(client, "a.mp4", clip.read_bytes()).json()["name"] for _ in range(2)] == ["a.mp4", "a (2).mp4"]


@pytest.mark.parametrize(
    ("name", "content", "status", "detail"),
    [
        ("notes.mp4", b"some words", 422, "notes.mp4 is not a video"),
        ("empty.mp4", b"", 422, "empty.mp4 is empty"),
        ("notes.txt", b"some words", 422, "notes.txt is not named like a video"),
        ("big.mp4", bytes(10**6 + 1), 413, "big.mp4 is over the limit of 1 MB"),
        ("chunked.mp4", [bytes(600_000)] * 2, 413, "chunked.mp4 is over the limit of 1 MB"),
    ],
    ids=range(5),
)
def test_a_refused_upload_leaves_nothing(client, tmp_path, name, content, status, detail):
    reply = upload(client, name, content)
    assert (reply.status_code, reply.json()["detail"][: len(detail)]) == (status, detail)
    assert [path.name for path in (tmp_path / "uploads").iterdir()] == [".readreel-uploads"]


def test_the_uploads_folder_cannot_be_one_with_other_files(command, clip):
    run = command("serve", "--port", 0, "--uploads", clip.parent)
    assert (run.code, "holds other files" in run.err) == (2, True)


def test_a_port_in_use_is_a_one_line_error(command):
    with server.listen("127.0.0.1", 0) as taken:
        run = command("serve", "--port", taken.getsockname()[1])
    assert (run.code, run.err.count("\n"), "give another --port" in run.err) == (1, 1, True)


def test_only_videos_of_the_library_are_served(tmp_path, clip):
    (folder := tmp_path / "library").mkdir()
    (tmp_path / "secret.txt").write_text("secret")
    (folder / "link.mp4").symlink_to(tmp_path / "secret.txt")
    shutil.copy(clip, folder)
    with client_of(tmp_path, folder) as client:
        part = client.get(address_of(client, "stop.mp4") + "/file", headers={"Range": "bytes=4-7"})
        assert (part.status_code, part.content, part.headers["content-type"]) == (206, b"ftyp", "video/mp4")
        assert client.get(address_of(client, "link.mp4") + "/file").status_code == 422
        assert eventually(lambda: states(client) == {"link.mp4": "failed", "stop.mp4": "ready"})
        for path in ("/api/videos/..%2Fsecret.txt/file", "/%2e%2e/app.py", "/js/..%2F..%2Fapp.py"):
            assert client.get(path).status_code == 404


def test_a_changed_file_never_shows_its_old_text(tmp_path, clip):
    copy = shutil.copy(clip, tmp_path / "a.mp4")
    with client_of(tmp_path, copy) as client:
        before = address_of(client, "a.mp4")
        caption_video(copy, [Caption("GO")], seconds=0.5)
        assert client.get(f"{before}/scan").status_code == 404
        client.service.library.entries(refresh=True)
        assert client.get(address_of(client, "a.mp4") + "/scan").json()["duration"] == 0.5


def test_frames_come_in_any_order_from_a_file_no_browser_plays(tmp_path):
    with client_of(tmp_path, counting_video(tmp_path / "old.avi", codec="mpeg4"), spotter=FixedSpotter()) as client:

        def frame(**query):
            return client.get(address_of(client, "old.avi") + "/frame", params=query)

        pictures = [Image.open(io.BytesIO(frame(time=time).content)) for time in (0.5, 0.6, 3.5, 0.1, 99)]
        assert [round((ImageStat.Stat(picture).mean[1] - 8) / 6) for picture in pictures] == [5, 6, 35, 1, 39]
        assert Image.open(io.BytesIO(frame(crop="-5,8,20,999").content)).size == (20, 40)
        assert {frame(**bad).status_code for bad in ({"crop": "9,9,1,1"}, {"crop": "x"}, {"time": "nan"})} == {400}


def test_find_sends_all_that_the_command_prints(client, clip, monkeypatch):
    sign = replace(scan_of(line("STOP")).signs[0], rivals=("SHOP",))
    row = Listed.of(sign, "", 0.9, parse_stamp("03/04/2022 11:30:24 N31.31179 W101.36604"))
    monkeypatch.setattr(Reader, "find", lambda _, kind, path: Found([replace(row, video=str(path))], [], []))
    eventually(lambda: states(client)["stop.mp4"] == "ready")
    [hit] = client.get("/api/find", params={"kind": "signs"}).json()["hits"]
    assert hit == json.loads(json.dumps(row.to_json())) | {"video": "stop.mp4", "video_id": hit["video_id"]}


def test_scan_paths_search_and_exports_agree(client):
    video = address_of(client, "stop.mp4")
    [track] = client.get(f"{video}/scan").json()["tracks"]
    [path] = client.get(f"{video}/paths", params={"start": 0, "end": 1}).json()
    [hit] = client.get("/api/search", params={"query": "stop"}).json()["hits"]
    assert track["box"] == path["path"][0][1:] == hit["box"]
    for part in ("signs", "tracks"):
        assert [each["box"] for each in client.get(f"{video}/outline?of={part}").json()["lines"]] == [track["box"]]
    assert (hit["video"], f"/api/videos/{hit['video_id']}", hit["doubt"]) == ("stop.mp4", video, None)
    assert client.get(f"{video}/paths", params={"start": 5, "end": 6}).json() == []
    for form in ("json", "csv", "srt", "vtt", "icdar", "roadtext"):
        assert "STOP" in client.get(f"{video}/export", params={"format": form}).text
    assert list(client.get(f"{video}/export", params={"format": "roadtext"}).json()) == ["stop"]


@pytest.mark.parametrize(
    ("body", "status", "detail"),
    [
        ({"question": " "}, 400, "the question is empty"),
        ({"question": "x" * 2001}, 400, "keep it under 2,000"),
        ({"question": "x" * 200_000}, 413, "Too Large"),
        ({"questoin": "Why?"}, 400, "body.question: Field required"),
        ({"question": "Why?", "start": "9:00"}, 400, "give an earlier time"),
        ({"question": "Why?", "method": "fakes:LastWord"}, 400, "there is no method"),
        ({"question": "Please fail"}, 500, "asked to fail"),
    ],
    ids=range(7),
)
def test_a_bad_question_is_explained_and_the_server_carries_on(client, body, status, detail):
    ask = address_of(client, "stop.mp4") + "/ask"
    reply = client.post(ask, json=body)
    assert (reply.status_code, detail in reply.text) == (status, True)
    assert client.post(ask, json={"question": "Is it nothing?"}).json()["answer"] is None


def test_another_method_shares_the_model_and_shows_its_scores(client):
    answer = client.post(address_of(client, "stop.mp4") + "/ask", json={"question": "Why?", "method": "sfa"}).json()
    assert (answer["method"], answer["model"], answer["answer"]) == ("sfa", "fake", "forty")
    assert {view["score"] for view in answer["considered"]} == {0.9}


def test_busy_comes_only_past_the_limit(tmp_path, clip):
    method = GatedMethod()
    with client_of(tmp_path, clip, method=method, queue=20) as client, ThreadPoolExecutor(23) as pool:
        ask = address_of(client, "stop.mp4") + "/ask"
        asked = [pool.submit(client.post, ask, json={"question": f"Is it {number}?"}) for number in range(23)]
        try:
            eventually(lambda: sum(future.done() for future in asked) == 3 and method.reached.is_set())
            assert client.get("/api/search", params={"query": "stop"}).json()["total"] == 1
        finally:
            method.opened.set()
        replies = [future.result() for future in asked]
    refused = [reply for reply in replies if reply.status_code == 503]
    assert [("busy" in reply.text, reply.headers["retry-after"]) for reply in refused] == [(True, "5")] * 3
    assert all(reply.json()["answer"] == str(n) for n, reply in enumerate(replies) if reply not in refused)


def test_a_long_scan_gives_way_and_can_be_cancelled_and_resumed(tmp_path, clip):
    spotter, long = GatedSpotter(), caption_video(tmp_path / "long.mp4", [Caption("STOP")], 2, (640, 360), True)
    with client_of(tmp_path, long, spotter=spotter) as client:
        assert spotter.gate.reached.wait(60)
        short = upload(client, "short.mp4", clip.read_bytes()).json()["id"]
        assert client.post(f"/api/videos/{short}/ask", json={"question": "Is it on?"}).json()["answer"] == "on"
        assert client.get("/api/search", params={"query": "stop"}).json()["skipped"] == 1
        eventually(lambda: states(client)["long.mp4"] == "scanning")
        video = address_of(client, "long.mp4")
        assert client.delete(f"{video}/scan").json()["state"] == "cancelled"
        spotter.gate.opened.set()
        client.post(f"{video}/scan")
        eventually(lambda: states(client)["long.mp4"] == "ready")


def test_progress_is_streamed_and_a_client_that_leaves_frees_its_place(tmp_path, monkeypatch, request):
    draw([Caption("STOP")]).save(photo := tmp_path / "sign.png")
    monkeypatch.setenv("PYTHONPATH", str(request.path.parents[1]), prepend=":")
    with serving(tmp_path / "uploads", photo, "--method", "serving:GatedMethod", "--queue", 1) as running:
        client = httpx2.Client(base_url=running.address, timeout=60, trust_env=False)
        ask = address_of(client, "sign.png") + "/ask"

        def is_taken_on():
            with client.stream("POST", ask, json={"question": "Why?"}, headers={"Accept": "application/x-ndjson"}) as r:
                return {"progress": {"step": "Held up", "share": 0.5}} in map(json.loads, r.iter_lines())

        assert is_taken_on()
        assert eventually(is_taken_on)
        running.process.send_signal(2)
        assert running.process.wait(30) in (0, 130)


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "127.0.0.1:9000", "Origin": "http://127.0.0.1:9000", "Sec-Fetch-Site": "same-origin"}, 200),
        ({"Host": "[::1]:9000"}, 200),
        ({"Host": "elsewhere.test"}, 403),
        ({"Host": "localhost.elsewhere.test"}, 403),
        ({"Origin": "http://elsewhere.test"}, 403),
        ({"Origin": "http://localhost:3000"}, 403),
        ({"Origin": "null"}, 403),
        ({"Sec-Fetch-Site": "cross-site"}, 403),
    ],
)
def test_host_and_origin_are_checked(tmp_path, headers, status):
    with client_of(tmp_path) as client:
        assert client.get("/api/videos", headers=headers).status_code == status


def test_a_token_guards_every_operation(tmp_path):
    with client_of(tmp_path, token=TOKEN) as client:
        assert "default-src 'self'" in client.get("/").headers["content-security-policy"]
        paths = client.get("/openapi.json").json()["paths"]
        wrong = {"Authorization": "Bearer wrong"}
        assert {client.request(m, path, headers=wrong).status_code for path in paths for m in paths[path]} == {401}
        assert client.get("/api/videos").status_code == 401
        assert client.post("/api/session", headers={"Authorization": f"Bearer {TOKEN}"}).status_code == 204
        assert client.get("/api/videos").status_code == 200
        assert client.get("/api/videos", headers={"Origin": "http://elsewhere.test"}).status_code == 403


def test_any_address_but_loopback_gets_a_token():
    assert [server.token_for(address, None) for address in ("127.0.0.1", "::1")] == [None, None]
    assert all(len(server.token_for(address, None)) >= 32 for address in ("0.0.0.0", "::", "192.0.2.1"))
    assert server.token_for("127.0.0.1", TOKEN) == TOKEN
    with pytest.raises(ValueError, match="16 or more"):
        server.token_for("0.0.0.0", "short")


def test_the_server_starts_without_torch():
    check = "import sys, readreel.web.app; sys.exit('torch' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", check]).returncode == 0
