"""Questions that the server queues and keeps."""

import json
import shutil

import pytest
from serving import GatedMethod, GatedSpotter, Roll, address_of, client_of, eventually, states


def queued(client, question, name=None):
    video = {"video_id": address_of(client, name).rpartition("/")[2]} if name else {}
    reply = client.post("/api/answers", json={"question": question, **video})
    assert reply.status_code == 202, reply.text
    return f"/api/answers/{reply.json()['id']}"


def settled(client, link):
    return eventually(lambda: (asked := client.get(link).json())["state"] != "pending" and asked)


def test_an_answer_outlasts_a_restart_and_a_change_of_permissions(tmp_path, clip):
    shutil.copy(clip, video := tmp_path / "a.mp4")
    with client_of(tmp_path, video) as client:
        before = settled(client, link := queued(client, "Is it north?", "a.mp4"))
    [file] = (tmp_path / "uploads/.answers").iterdir()
    assert (json.loads(file.read_text())["format"], before["text"]) == (1, "north")
    video.chmod(0o400)
    with client_of(tmp_path, video) as client:
        after = client.get(link).json()
        assert address_of(client, "a.mp4").endswith(after["video_id"])
    assert json.dumps(after) == json.dumps(before).replace(before["video_id"], after["video_id"])


@pytest.mark.parametrize("damage", [lambda text: text[:20], lambda text: text.replace('"format":1', '"format":2')])
def test_a_file_that_cannot_be_read_is_left_alone(tmp_path, clip, damage):
    with client_of(tmp_path, clip) as client:
        good, bad = (settled(client, queued(client, question))["id"] for question in ("One?", "Two?"))
    file = tmp_path / f"uploads/.answers/{bad}.json"
    file.write_text(text := damage(file.read_text()))
    with client_of(tmp_path, clip) as client:
        assert [turn["id"] for turn in client.get("/api/answers").json()] == [good]
    assert file.read_text() == text


def test_a_server_with_another_library_does_not_show_them(tmp_path, clip):
    with client_of(tmp_path, clip) as client:
        links = [queued(client, "Is it secret?", name) for name in ("stop.mp4", None)]
        assert [settled(client, link)["text"] for link in links] == ["secret", "secret"]
    with client_of(tmp_path) as client:
        assert [client.get(link).status_code for link in links] == [404, 404]
    with client_of(tmp_path, clip, shutil.copy(clip, tmp_path / "more.mp4")) as client:
        assert [client.get(link).json()["text"] for link in links] == ["secret", "secret"]


def test_a_question_that_a_stop_cut_off_says_so(tmp_path, clip):
    with client_of(tmp_path, clip, method=(method := GatedMethod()), queue=1) as client:
        link = queued(client, "Why?", "stop.mp4")
        assert method.reached.wait(60)
        assert client.post("/api/answers", json={"question": "One too many?"}).status_code == 503
    with client_of(tmp_path, clip) as client:
        assert "the server stopped" in client.get(link).json()["error"]
        assert client.get("/api/answers").json() == []


def test_the_library_is_asked_once_its_scans_have_ended(tmp_path, clip, wide):
    spotter = GatedSpotter()
    (broken := tmp_path / "broken.mp4").write_text("words")
    with client_of(tmp_path, clip, broken, wide, method=Roll(), spotter=spotter) as client:
        assert spotter.gate.reached.wait(60)
        link = queued(client, "How many?")
        assert client.get(link).json()["state"] == "pending"
        spotter.gate.opened.set()
        answer = settled(client, link)["answer"]
        assert [(item["video"], f"/api/videos/{item['video_id']}") for item in answer["items"]] == [
            (name, address_of(client, name)) for name in ("stop.mp4", "wide.mp4")
        ]
        assert answer["warnings"] == ["videos without a finished scan were left out: 1"]
        wide.unlink()
        client.service.library.entries(refresh=True)
        assert client.get(link).json()["answer"]["items"][1]["video_id"] is None


def test_a_cancelled_scan_stays_cancelled_until_it_is_wanted(tmp_path, wide):
    spotter = GatedSpotter()
    with client_of(tmp_path, wide, spotter=spotter) as client:
        link = queued(client, "Why?", "wide.mp4")
        client.delete(address_of(client, "wide.mp4") + "/scan")
        assert "was cancelled" in settled(client, link)["error"]
    with client_of(tmp_path, wide) as client:
        assert states(client) == {"wide.mp4": "cancelled"}
        assert settled(client, queued(client, "Is it on?", "wide.mp4"))["text"] == "on"
    with client_of(tmp_path, wide) as client:
        assert eventually(lambda: states(client) == {"wide.mp4": "ready"})


@pytest.mark.parametrize("view", ["screens", "series?what=speed"])
def test_a_view_that_needs_a_cancelled_scan_resumes_it_in_the_open(tmp_path, wide, view):
    spotter = GatedSpotter()
    with client_of(tmp_path, wide, spotter=spotter) as client:
        client.delete(f"{(video := address_of(client, 'wide.mp4'))}/scan")
        spotter.gate.opened.set()
        client.get(f"{video}/{view}")
        assert states(client) == {"wide.mp4": "ready"}


@pytest.mark.parametrize("body", [{"question": " "}, {"question": "Why?", "method": "fakes:LastWord"}])
def test_a_bad_question_is_refused_and_not_stored(tmp_path, body):
    with client_of(tmp_path) as client:
        assert client.post("/api/answers", json=body).status_code == 400
    assert not (tmp_path / "uploads/.answers").exists()


@pytest.mark.parametrize(("part", "told"), [({"start": 0.5}, "from 0:00.5"), ({"end": "0:00.5"}, "until 0:00.5")])
def test_an_answer_about_a_part_does_not_pass_for_the_whole(tmp_path, clip, part, told):
    with client_of(tmp_path, clip) as client:
        asked = client.post("/api/answers", json={"question": "Is there nothing?", **part}).json()
        warnings = settled(client, f"/api/answers/{asked['id']}")["answer"]["warnings"]
    assert told in warnings[-1]
