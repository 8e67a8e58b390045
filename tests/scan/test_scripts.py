import hashlib
import io

import numpy as np
import pytest
import requests

from readreel.errors import ModelUnavailableError
from readreel.scan import scripts
from readreel.scan.ctc import Letter
from readreel.scan.recogniser import Recogniser
from readreel.scan.right_to_left import in_reading_order

WEIGHTS = b"weights"
SALAM = "سلام"


@pytest.fixture
def replies(monkeypatch, tmp_path):
    """What the next downloads bring."""
    waiting = []

    def get(address, **_):
        response = requests.Response()
        response.status_code, body = waiting.pop(0)
        response.raw = io.BytesIO(body)
        return response

    address, _ = scripts.published("arabic")
    monkeypatch.setenv("READREEL_CACHE_DIR", str(tmp_path))
    monkeypatch.setattr(requests, "get", get)
    monkeypatch.setattr(scripts, "published", lambda _: (address, hashlib.sha256(WEIGHTS).hexdigest()))
    return waiting


def spelling(text):
    """A network that reads the text in any picture."""
    import openvino as ov
    import openvino.opset13 as op

    alphabet = sorted(set(text) - {" "})
    symbols = [symbol for letter in text for symbol in (["", *alphabet, " "].index(letter), 0)]
    picture = op.parameter([1, 3, -1, -1], np.float32)
    logits = op.add(op.reduce_mean(picture, [0, 1, 2, 3]), 20 * np.eye(len(alphabet) + 2, dtype="f4")[None, symbols])
    model = ov.Model([op.softmax(logits, 2)], [picture])
    model.set_rt_info("\n".join(alphabet), ["framework", "character"])
    return model


@pytest.mark.parametrize("script", ["cyrillic", "thai"])
def test_rapidocr_publishes_the_scripts(script):
    address, digest = scripts.published(script)
    assert address.endswith(f"/{scripts.SCRIPTS[script]}_PP-OCRv5_rec_mobile.onnx")
    assert len(bytes.fromhex(digest)) == 32


def test_a_script_is_downloaded_once_and_read_in_its_own_direction(replies, monkeypatch):
    replies.append((200, WEIGHTS))
    monkeypatch.setattr("openvino.Core.read_model", lambda *_: spelling(f"25 {SALAM[::-1]}"))
    assert Recogniser("arabic").identity == Recogniser("Persian").identity != Recogniser().identity
    corners = np.array([[0, 0], [200, 0], [200, 48], [0, 48]], np.float32)
    [line] = Recogniser("arabic").read(np.zeros((48, 200, 3), np.uint8), [corners])
    assert (line.text, line.foreign) == (f"{SALAM} 25", False)


@pytest.mark.parametrize(("reply", "cause"), [((200, b"a login page"), "checksum"), ((404, b""), "HTTPError")])
def test_a_failed_download_leaves_nothing_and_says_where_to_get_it(replies, tmp_path, reply, cause):
    replies.append(reply)
    with pytest.raises(ModelUnavailableError, match=f"{cause}.*save https://"):
        Recogniser("arabic")
    assert not list((tmp_path / "recognisers").iterdir())


def test_an_unknown_name_lists_the_choices():
    with pytest.raises(ModelUnavailableError, match=r"klingon.*cyrillic.*thai"):
        Recogniser("klingon")


@pytest.mark.parametrize(
    ("seen", "written"),
    [
        ("Gate (12)", "Gate (12)"),
        ("12:30 גבא", "אבג 12:30"),
        ("דג 34 12 בא", "אב 12 34 גד"),
        (".תשד Go 15 גבא", "אבג Go 15 דשת."),
        ("(דג) בא", "אב (גד)"),
        ("Welcome to דג בא today", "Welcome to אב גד today"),
    ],
)
def test_reading_order_keeps_numbers_and_latin_whole(seen, written):
    letters = in_reading_order([Letter(text, 1, at, at) for at, text in enumerate(seen)])
    assert "".join(letter.text for letter in letters) == written
