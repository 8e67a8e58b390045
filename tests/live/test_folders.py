"""A folder whose files arrive, grow, move and are written over."""

import os
import threading

import pytest
from media import Caption, caption_video, draw

from readreel.video.arrival import Arrival
from readreel.video.playback import Inbox


class Script(threading.Event):
    """In place of each wait between listings it takes a step, and it stops after the last."""

    def __init__(self, steps):
        super().__init__()
        self._steps = iter(steps)

    def wait(self, timeout=None):
        return next(self._steps, "end") == "end"


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setattr("readreel.video.playback.QUIET", 0)
    (tmp_path / "inbox").mkdir()
    return tmp_path / "inbox"


@pytest.fixture
def watched(reader, folder, monkeypatch):
    def texts(steps, **wanted):
        monkeypatch.setattr("readreel.live.watch.Inbox", lambda path, _, *rest: Inbox(path, Script(steps), *rest))
        return [event.text for event in reader.watch(folder, **wanted)]

    return texts


def photo(path, text):
    draw([Caption(text)] if text else []).save(path)


def test_text_that_returns_in_a_later_photo_is_news_unless_it_stayed(watched, folder):
    texts = ["GATE CLOSED", "GATE CLOSED", "Harbour works", "GATE CLOSED", "", "GATE CLOSED"]
    steps = (photo(folder / f"{at}.png", text) for at, text in enumerate(texts))
    assert watched(steps) == ["GATE CLOSED", "Harbour works", "GATE CLOSED", "GATE CLOSED"]


def test_evidence_in_the_watched_folder_is_not_read(watched, folder):
    def steps():
        photo(folder / "a.png", "GATE CLOSED")
        yield photo(folder / "b.png", "Harbour works")
        yield

    assert watched(steps(), evidence=folder / "shots") == ["GATE CLOSED", "Harbour works"]
    assert len(list((folder / "shots").iterdir())) == 2


def test_a_new_name_or_mode_is_no_new_clip_but_an_old_date_may_be(folder):
    def steps():
        yield photo(folder / "a.png", "GATE")
        yield (folder / "a.png").chmod(0o600)
        yield (folder / "a.png").rename(folder / "done.png")
        photo(folder / "a.png", "GATE")
        yield os.utime(folder / "a.png", (0, 0))

    read = [item.clip.name for item in Inbox(folder, Script(steps())) if isinstance(item, Arrival)]
    assert read == ["a.png", "a.png"]


def test_a_clip_that_is_renamed_while_it_waits_is_still_read(folder):
    for name in ("a.png", "b.png"):
        photo(folder / name, "GATE")
    items = iter(Inbox(folder, Script(range(2))))
    next(items)
    (folder / "b.png").rename(folder / "c.png")
    assert [item.clip.name for item in items if isinstance(item, Arrival)] == ["c.png"]


def test_what_a_reused_name_held_can_be_searched(watched, folder, reader):
    texts = ["OLD GATE", "NORTH GATE", "SOUTH GATE SHUT"]
    assert watched(photo(folder / "latest.png", text) for text in texts) == texts
    videos = {hit.text: hit.video for hit in reader.search("gate", folder).hits}
    assert [videos[text] for text in texts] == [
        f"{folder}#latest.png#1",
        f"{folder}#latest.png#2",
        f"{folder}/latest.png",
    ]


def test_a_clip_that_was_read_in_pieces_is_whole_when_it_has_gone(watched, folder, reader, tmp_path):
    captions = [Caption("NORTH GATE", 0, 0.5), Caption("SOUTH GATE", 2.4)]
    data = caption_video(tmp_path / "whole.ts", captions, 3).read_bytes()
    sizes = len(data) // 376 * 188, len(data)
    assert watched((folder / "a.ts").write_bytes(data[:size]) for size in sizes) == ["NORTH GATE", "SOUTH GATE"]
    (folder / "a.ts").unlink()
    hits = reader.search("gate", folder).hits
    assert sorted((hit.text, hit.video) for hit in hits) == [(each.text, f"{folder}#a.ts") for each in captions]


def test_another_number_in_the_next_photo_is_news(watched, folder):
    texts = ["LORRY 17", "LORRY 52", "LORRY 38"]
    assert watched(photo(folder / f"{at}.png", text) for at, text in enumerate(texts)) == texts
