import os
import shutil
import subprocess
import sys

import pytest
from media import Caption, caption_video
from processes import READREEL

from readreel import cache
from readreel.errors import StorageError
from readreel.reader import Reader
from readreel.scan import scanner
from readreel.scan.scanner import Scanner

pytestmark = pytest.mark.usefixtures("empty_cache")


@pytest.fixture
def video(tmp_path):
    return caption_video(tmp_path / "a.mp4", [Caption("NORTH GATE"), Caption("EXIT 47", 3, y=130)], 6, (320, 180))


@pytest.fixture
def scanned(monkeypatch):
    """The starts of the parts that get scanned."""
    starts, scan_part = [], Scanner.scan_part
    monkeypatch.setattr(Scanner, "scan_part", lambda self, at, *rest: starts.append(at) or scan_part(self, at, *rest))
    return starts


def texts(scan):
    return [track.text for track in scan.tracks]


def test_a_scan_is_found_by_content_and_settings(video, tmp_path, scanned):
    first = Reader().scan(video)
    copy = Reader().scan(shutil.copy(video, tmp_path / "renamed.mp4"))
    assert (copy.tracks, copy.signs, copy.video, scanned) == (
        first.tracks,
        first.signs,
        str(tmp_path / "renamed.mp4"),
        [0],
    )
    Reader(fast=True).scan(video)
    assert scanned == [0, 0]


def test_a_changed_file_never_gives_stale_text(video, tmp_path, monkeypatch):
    monkeypatch.setattr("readreel.index.identity.SETTLED_NS", 0)
    with video.open("ab") as file:
        file.truncate(50_000)
    Reader().scan(video)
    before, other = video.stat(), caption_video(tmp_path / "b.mp4", [Caption("SOUTH GATE")]).read_bytes()
    video.write_bytes(other.ljust(before.st_size, b"\0"))
    os.utime(video, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert texts(Reader().scan(video)) == ["SOUTH GATE"]


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"",
        lambda data: b"junk" * 999,
        lambda data: data[:5000],
        lambda data: data.replace(b"x\x01", b"xx"),
    ],
)
def test_a_damaged_index_is_rebuilt(video, empty_cache, scanned, damage):
    Reader().scan(video)
    [stored] = empty_cache.glob("index/*.sqlite")
    stored.write_bytes(damage(stored.read_bytes()))
    for _ in range(2):
        assert texts(Reader().scan(video)) == ["NORTH GATE", "EXIT 47"]
    assert scanned == [0, 0]


def test_a_killed_scan_resumes_and_joins_its_parts(video, monkeypatch, scanned):
    program = f"""
import os, readreel
from readreel import threads
from readreel.scan import scanner
threads.MOST_THREADS = 1
scanner.PART, scan_part = 2.0, scanner.Scanner.scan_part
scanner.Scanner.scan_part = lambda self, at, *rest: os.kill(os.getpid(), 9) if at == 4 else scan_part(self, at, *rest)
readreel.Reader().scan({str(video)!r})"""
    assert subprocess.run([sys.executable, "-c", program]).returncode == -9
    monkeypatch.setattr(scanner, "PART", 2.0)
    scan = Reader().scan(video)
    assert scanned == [4]
    assert [(track.text, track.start, track.end) for track in scan.tracks] == [("NORTH GATE", 0, 6), ("EXIT 47", 3, 6)]


def test_a_range_shares_the_parts_of_the_whole_and_never_sees_past_its_end(video, monkeypatch, scanned):
    monkeypatch.setattr(scanner, "PART", 1.0)
    monkeypatch.setattr("readreel.threads.MOST_THREADS", 1)  # so that the parts come in order
    alone = Reader().scan(video, 0.5, 2.5)
    assert (scanned, [(t.text, t.start, t.end) for t in alone.tracks]) == ([0.5, 1, 2], [("NORTH GATE", 0.5, 2.5)])
    Reader().scan(video)
    assert scanned[3:] == [0, 2, 3, 4, 5]
    assert (Reader().scan(video, 0.5, 2.5), texts(Reader().scan(video, 2))) == (alone, ["NORTH GATE", "EXIT 47"])
    assert len(scanned) == 8


def test_parts_and_files_side_by_side_give_the_same_timelines(video, tmp_path, monkeypatch):
    monkeypatch.setattr(scanner, "PART", 2.0)
    other, broken = caption_video(tmp_path / "b.mp4", [Caption("PIER 9")], seconds=1), tmp_path / "c.mp4"
    broken.write_text("no video")
    results = []
    for threads in (1, 3):
        monkeypatch.setattr("readreel.index.index.useful_threads", lambda threads=threads: threads)
        parts = Reader(index=tmp_path / f"parts{threads}").scan(video)
        first, error, second = Reader(index=tmp_path / f"files{threads}").scan_each([video, broken, other])
        results.append((parts, first, str(error), second))
    assert results[0] == results[1]
    assert (parts, texts(first), texts(second)) == (first, ["NORTH GATE", "EXIT 47"], ["PIER 9"])


def test_a_recogniser_that_changed_in_place_is_another_one(tmp_path):
    identities = set()
    for weights in (b"one", b"two"):
        (tmp_path / "mine.onnx").write_bytes(weights)
        identities.add(Reader(recogniser=tmp_path / "mine.onnx").spotter.identity)
    assert len(identities | {Reader().spotter.identity}) == 3


def test_a_shelf_stays_within_its_limit_without_being_listed_for_each_file(monkeypatch):
    monkeypatch.setenv("READREEL_CACHE_MB", "2")
    listings, scandir = [], os.scandir
    monkeypatch.setattr(os, "scandir", lambda folder: listings.append(folder) or scandir(folder))
    for number in range(700):
        (newest := cache.folder("encodings") / f"texts-{number:032x}.npy").write_bytes(bytes(1000))
        cache.make_room([newest])
    assert len(listings) == 70
    assert newest.exists() and 490_000 < cache.sizes()["encodings"] <= 510_000


def test_processes_share_one_cache(video):
    arguments = [*READREEL, "scan", "--format", "json", video]
    processes = [subprocess.Popen(arguments, stdout=subprocess.PIPE, text=True) for _ in range(3)]
    [output] = {process.communicate()[0] for process in processes}
    assert "EXIT 47" in output


def test_the_cache_is_trimmed_and_cleared_but_a_collections_index_is_not(
    video, tmp_path, empty_cache, monkeypatch, command
):
    monkeypatch.setenv("READREEL_CACHE_MB", "0")
    for index in (None, tmp_path / "kept"):
        for fast in (True, False):
            Reader(index=index, fast=fast).scan(video)
    assert len(list(empty_cache.glob("index/*.sqlite"))) == 1
    (empty_cache / "mine.txt").touch()
    assert command("cache", "--clear").code == 0
    assert [path.name for path in empty_cache.iterdir()] == ["mine.txt"]
    assert len(list(tmp_path.glob("kept/*.sqlite"))) == 2


def test_a_cache_that_cannot_be_written_says_so(video, empty_cache):
    empty_cache.write_text("a file in the way")
    with pytest.raises(StorageError, match="READREEL_CACHE_DIR"):
        Reader().scan(video)
