"""A live source's kind, and its name without secrets."""

import re
from pathlib import Path

import pytest

from readreel.errors import UsageError
from readreel.video.address import Address


@pytest.mark.parametrize(
    ("source", "name"),
    [
        ("rtsp://ann:hunter2@127.0.0.1:554/gate", "rtsp://127.0.0.1:554/gate"),
        ("RTSP://ann:hunter2@hunter2@[::1]/gate", "rtsp://[::1]/gate"),
        ("http://127.0.0.1/a.m3u8?token=hunter2&channel=2", "http://127.0.0.1/a.m3u8?token=***&channel=2"),
        ("http://127.0.0.1/a?hunter2#hunter2", "http://127.0.0.1/a?***"),
        ("http://127.0.0.1/a?src=rtsp://ann:hunter2@127.0.0.1", "http://127.0.0.1/a?src=***"),
        ("rtsp://127.0.0.1/user=ann&password=hunter2&channel=1", "rtsp://127.0.0.1/user=ann&password=***&channel=1"),
        ("http://127.0.0.1/live?id=2&pwd=12&x=hunter2", "http://127.0.0.1/live?id=2&pwd=***&x=***"),
        ("http://127.0.0.1/live?id=hunter2&cam=123456", "http://127.0.0.1/live?id=***&cam=***"),
        (
            "rtsp://127.0.0.1/user=ann_password=a_hunter2_channel=2_stream=0.sdp",
            "rtsp://127.0.0.1/user=ann_password=***_channel=2_stream=0.sdp",
        ),
        ("rtsp://127.0.0.1/password=a_channel=1hunter2", "rtsp://127.0.0.1/password=***"),
        ("http://127.0.0.1:8080/v?user=a@b.com&pwd=hunter2", "http://127.0.0.1:8080/v?user=***&pwd=***"),
    ],
)
def test_a_name_holds_no_secret_and_names_the_same_source(source, name):
    address = Address.of(source)
    assert (address.kind, address.name) == ("network", name)
    assert "hunter2" in address.target
    assert "hunter2" not in repr(address)
    assert Address.of(name).name == Address.of(Path(source)).name == name


@pytest.mark.parametrize(
    "source",
    [
        "rtsp://ann:hunter/2@127.0.0.1/a",
        "rtsp://ann:12#hunter@127.0.0.1/a",
        "ann:hunter@127.0.0.1/a",
        "rtsp://[hunter",
        "rtsp://ann:12/hunter?a=b@127.0.0.1/a",
        "rtsp://ann:12?hunter=b@127.0.0.1",
        "127.0.0.1/v.m3u8?token=hunter",
        "127.0.0.1/v?hunter",
        "127.0.0.1/password=hunter",
    ],
)
def test_an_address_that_cannot_be_parsed_is_refused_and_not_quoted(source):
    with pytest.raises(UsageError) as refusal:
        Address.of(source)
    assert "hunter" not in str(refusal.value)


def test_each_kind_is_told_and_a_file_wins_over_a_camera(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("1").touch()
    kinds = {"-": "pipe", ".": "folder", "1": "file", "0": "camera", "camera": "camera", "camera:2": "camera"}
    assert {source: Address.of(source).kind for source in kinds} == kinds
    assert [Address.of(source).target for source in ("camera", "camera:2")] == ["0", "2"]


@pytest.mark.parametrize(
    "key",
    [
        "Zq7hUnter2Lm9XwTa",
        "kQzXwPbLmNvRtYsA",
        "aB3dE_fG7hIj-kL9mNoPq2",
        "live_41_hunter2Lm9XwTaZq7Lm9XwTa",
        "ab12-hunter2-ef56-gh78-ij90",
    ],
)
def test_a_key_in_the_path_is_hidden_and_still_tells_cameras_apart(key):
    name, other = (Address.of(f"rtsps://127.0.0.1:7441/app/{key}{end}").name for end in "ab")
    assert re.fullmatch(r"rtsps://127.0.0.1:7441/app/\*\*\*\w{6}", name)
    assert Address.of(name).name == name != other


@pytest.mark.parametrize("path", ["h264Preview_01_main", "Streaming/Channels/101", "20260105093000123/index.m3u8"])
def test_a_streams_ordinary_path_is_shown(path):
    assert Address.of(f"rtsp://127.0.0.1/{path}").name == f"rtsp://127.0.0.1/{path}"
