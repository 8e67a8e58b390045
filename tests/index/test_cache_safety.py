"""The cache removes only its own files, and a damaged entry acts as a missing one."""

import os
import sqlite3
import time
import zlib
from collections import defaultdict
from contextlib import closing
from functools import partial
from pathlib import Path

import numpy as np
import openvino as ov
import openvino.opset13 as op
import pytest
from PIL import Image, ImageDraw

from readreel import cache
from readreel.index.identity import content_digest
from readreel.index.store import Store
from readreel.models import encodings
from readreel.models.smolvlm import blobs
from readreel.reader import Reader
from readreel.scan import networks
from readreel.scan.ppocr import PPOCR
from readreel.scan.recogniser import Recogniser
from readreel.trained import features

pytestmark = pytest.mark.usefixtures("empty_cache")
USERS = "models/mine/model.safetensors", "index/notes.md", "index/mine.sqlite", "features/a.txt", "encodings/1.npy"
USERS += (f"models/run-{0:016x}/model.safetensors",)
NAME = f"texts-{0:032x}"


@pytest.fixture
def users_files(empty_cache):
    for name in USERS:
        (empty_cache / name).parent.mkdir(parents=True, exist_ok=True)
        (empty_cache / name).write_text("mine")
    return {empty_cache / name for name in USERS}


@pytest.fixture
def photo(tmp_path):
    Image.new("RGB", (64, 64), "red").save(tmp_path / "a.png")
    return tmp_path / "a.png"


def test_clearing_removes_and_counts_only_what_readreel_wrote(users_files, empty_cache, photo, monkeypatch):
    monkeypatch.setattr("readreel.index.identity.SETTLED_NS", 0)
    assert not any(cache.sizes().values())
    Reader().scan(photo)
    encodings.stored(NAME, lambda: np.ones(3))
    for shelf in ("features", "encodings"):
        features.feature_files(features.Squares(8), Reader().clip(photo), [0], shelf)
    for folder in (f"smolvlm-{0:016x}", ".writing-abcd_123"):
        (cache.made(empty_cache / "models" / folder) / "vision.blob").write_text("weights")
    assert all(cache.sizes().values())
    cache.clear()
    assert {path for path in empty_cache.rglob("*") if path.is_file()} == users_files


def test_eviction_spares_the_users_files(users_files, photo, monkeypatch):
    monkeypatch.setenv("READREEL_CACHE_MB", "0")
    monkeypatch.setattr(cache, "HELD_SECONDS", 0)
    Reader().scan(photo)
    encodings.stored(NAME, lambda: np.ones(3))
    assert all(path.exists() for path in users_files)


def entry(shelf, number, days_ago):
    """Of 100 kB."""
    if shelf == "models":
        path = cache.made(cache.root() / shelf / f"{('smolvlm', 'reader', 'clip2')[number % 3]}-{number:016x}")
        for name in ("a.blob", "b.npy", "digests"):
            (path / name).write_bytes(bytes(50_000 * (name != "digests")))
    else:
        name = f"{number:032x}.note" if shelf == "index" else f"{number:032x}-{0:016x}.npy"
        (path := cache.folder(shelf) / name).write_bytes(bytes(100_000))
    os.utime(path, (0, time.time() - days_ago * 24 * 3600))
    return path


@pytest.mark.parametrize("shelf", ["index", "encodings", "models", "features"])
def test_every_shelf_loses_its_least_recently_used_until_it_fits(shelf, monkeypatch):
    monkeypatch.setenv("READREEL_CACHE_MB", "1")
    paths = [entry(shelf, number, days_ago) for number, days_ago in enumerate([9, 5, 2, 3])]
    cache.make_room(paths[:1])
    assert [path.exists() for path in paths] == [True, False, True, False]
    assert cache.sizes()[shelf] == 200_000


@pytest.mark.parametrize("shelf", ["models", "features"])
def test_what_a_running_job_may_need_stays(shelf, monkeypatch):
    monkeypatch.setenv("READREEL_CACHE_MB", "0")
    paths = [entry(shelf, number, days_ago) for number, days_ago in enumerate([0, 0.9, 1.1])]
    cache.make_room(paths[:1])
    assert [path.exists() for path in paths] == [True, True, False]


def test_features_that_training_reads_count_as_used(monkeypatch):
    monkeypatch.setenv("READREEL_CACHE_MB", "0")
    np.save(read := entry("features", 0, 0), np.ones(3))
    os.utime(read, (0, 0))
    features.load_features(read)
    cache.make_room([entry("features", 1, 0)])
    assert read.exists()


def test_compiled_ocr_networks_are_kept_and_read_alike_and_damaged_ones_are_compiled_again(empty_cache, monkeypatch):
    def spotted():
        lines = (spotter := PPOCR()).detect(pixels, 1)
        return [line.tolist() for line in lines], spotter.read(pixels, lines)

    for network in (PPOCR._detector, Recogniser._loaded):  # which the other tests share
        monkeypatch.setattr(network, "func", network.func.__wrapped__)
    ImageDraw.Draw(picture := Image.new("RGB", (224, 64), "white")).text((10, 10), "Gate 47", "black", font_size=36)
    pixels, compiled, read = np.asarray(picture), [], networks.read
    monkeypatch.setattr(networks, "read", lambda path: compiled.append(path) or read(path))
    first = spotted()
    assert (first[1][0].text, spotted(), len(compiled)) == ("Gate 47", first, 2)
    np.memmap(next(empty_cache.glob("models/ocr-*/*.blob")))[-9000:-8000] = 7
    assert (spotted(), len(compiled)) == (first, 3)


@pytest.mark.parametrize("value", [0, 2, np.nan])
def test_an_altered_encoding_is_computed_again(empty_cache, value):
    encodings.stored(NAME, lambda: np.ones(3))
    np.load(empty_cache / f"encodings/{NAME}.npy", "r+")[:] = value
    assert encodings.stored(NAME, lambda: np.ones(3)).tolist() == [1, 1, 1]
    assert encodings.stored(NAME, pytest.fail).tolist() == [1, 1, 1]


def test_an_encoding_under_another_name_is_not_used(empty_cache):
    encodings.stored("other", lambda: np.zeros(3))
    (empty_cache / "encodings/other.npy").rename(empty_cache / f"encodings/{NAME}.npy")
    assert encodings.stored(NAME, lambda: np.ones(3)).all()


def test_an_altered_feature_file_is_extracted_again(photo):
    arguments = features.Squares(8), Reader().clip(photo), [0], "features"
    [path] = features.feature_files(*arguments)
    np.load(path, "r+")[:] = 0
    assert np.load(*features.feature_files(*arguments))[0, 0, 0] > 250


def test_an_altered_note_gives_no_other_digest(photo, tmp_path, monkeypatch):
    monkeypatch.setattr("readreel.index.identity.SETTLED_NS", 0)
    digest = content_digest(photo, tmp_path)
    [note] = tmp_path.glob("*.note")
    note.write_bytes(note.read_bytes().replace(digest.encode(), b"0" * 32))
    assert content_digest(photo, tmp_path) == digest


@pytest.mark.parametrize(
    "script",
    [
        "DROP TABLE entries; CREATE TABLE entries (name INTEGER PRIMARY KEY, data)",
        "DROP TABLE entries; CREATE TABLE entries (name, data); INSERT INTO entries VALUES ('a', 1)",
        f"UPDATE entries SET data = x'{zlib.compress(b'[1]').hex()}'",
        "UPDATE entries SET data = (SELECT data FROM entries WHERE name = 'b')",
    ],
)
def test_an_index_with_another_schema_or_payload_is_an_empty_one(tmp_path, script):
    store = Store(tmp_path / "a.sqlite")
    store.put({"a": "one", "b": "two"})
    with closing(sqlite3.connect(store.path)) as database:
        database.executescript(script)
    assert (store.once("a", lambda: "again"), store.get("a")) == ("again", "again")


def test_an_index_is_read_where_its_uri_would_name_a_server(tmp_path, monkeypatch):
    """As on a Windows share. SQLite refuses such a URI before it opens anything."""
    monkeypatch.setattr(Path, "as_uri", lambda path: f"file://server{path}")
    store = Store(tmp_path / "a.sqlite")
    assert (store.get("a"), store.path.exists()) == (None, False)
    store.put({"a": "one"})
    assert store.get("a") == "one"


def test_a_damaged_converted_model_is_converted_again(empty_cache, photo, monkeypatch):
    tiny = ov.Model([op.relu(x := op.parameter([1], ov.Type.f32))], [x])
    monkeypatch.setattr(blobs, "WEIGHTS", lambda path: defaultdict(lambda: np.ones(3)))
    convert = partial(blobs.converted, photo, {"only": lambda weights: tiny})
    np.load(convert() / "embeddings.npy", "r+")[:] = 0
    assert np.load(convert() / "embeddings.npy").tolist() == [1, 1, 1]
