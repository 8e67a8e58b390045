"""Clips that are deleted or there twice, and splits that stay as they were."""

import io
import shutil
import sqlite3
import zipfile
from contextlib import closing
from pathlib import Path

import pytest
from labelling import check_next, splits_in, with_clips, write_clip
from serving import client_of

from readreel.annotation import database
from readreel.annotation.corrections import take_back
from readreel.annotation.labels import Labels, Tally
from readreel.errors import StorageError, UsageError

RELEASED = Path(__file__).parents[1] / "released/0.1.0/labels"
TO_FORMAT_1 = "DROP TABLE places; DROP TABLE looks; PRAGMA user_version = 1"


def all_kept(folder, count):
    labels = with_clips(folder, count)
    for _ in range(count):
        write_clip(labels, ("Limit?", ["40"]))
        check_next(labels, ["40"])
    return labels


def layout(folder):
    with closing(sqlite3.connect(folder / "labels.sqlite")) as file:
        tables = file.execute("SELECT sql FROM sqlite_master ORDER BY name").fetchall()
        return file.execute("PRAGMA user_version").fetchone()[0], tables


def test_a_missing_clip_is_left_out_by_name_until_it_is_back(tmp_path, command):
    labels = with_clips(tmp_path, 4)
    for _ in range(2):
        write_clip(labels, ("Is it 40?", ["40"]))
        check_next(labels, ["40"])
    write_clip(labels, ("Town?", ["Alby"]))
    before = labels.tally()
    for name in ("00.mp4", "02.mp4", "03.mp4"):
        (labels.videos / name).rename(tmp_path / name)
    assert labels.tally() == Tally(0, 1, 0, unchecked=0, kept=1, disagreed=0, flagged=0, clips_missing=2)

    run = command("dataset", "export", tmp_path)
    assert (run.code, "00.mp4 is missing, which leaves out 1 kept question:" in run.err) == (0, True)
    options = "--videos", labels.videos, "--out", tmp_path / "run", "--method", "fakes:LastWord"
    assert command("eval", tmp_path / "export/seed-0/questions.json", *options).code == 0
    with client_of(tmp_path, labels=labels) as client:
        archive = zipfile.ZipFile(io.BytesIO(client.get("/api/labels/export").content))
    assert (b"00.mp4" in archive.read("left-out.txt"), b"00.mp4" in archive.read("questions.json")) == (True, False)

    (labels.videos / "01.mp4").rename(tmp_path / "01.mp4")
    with pytest.raises(UsageError, match="clip is missing"):
        splits_in(labels)
    for path in tmp_path.glob("*.mp4"):
        path.rename(labels.videos / path.name)
    assert labels.tally() == before


def test_a_copy_is_not_handed_out_while_its_twin_is_there(tmp_path):
    labels = with_clips(tmp_path, 1)
    shutil.copy(labels.videos / "00.mp4", labels.videos / "copy.mp4")
    assert (labels.next_to_write("Ana").name, labels.next_to_write("Cy")) == ("00.mp4", None)
    assert labels.tally() == Tally(1, 0, 0, 0, 0, 0, 0, clips_copied=1)
    (labels.videos / "00.mp4").unlink()
    assert labels.next_to_write("Cy").name == "copy.mp4"


def test_twins_that_were_both_labelled_share_a_split_for_good(tmp_path):
    before = splits_in(labels := all_kept(tmp_path, 10))
    name_in = {split: name for name, split in before.items()}
    first, second = sorted([name_in["train"], name_in["test"]])
    shutil.copy(labels.videos / first, labels.videos / second)
    assert splits_in(labels) == before | {second: before[first]}
    (labels.videos / first).unlink()
    assert splits_in(labels)[second] == before[first]


@pytest.mark.parametrize("is_format_1", [False, True])
def test_no_clip_changes_its_split_when_others_drop_out(tmp_path, is_format_1):
    before = splits_in(labels := all_kept(tmp_path, 10))
    if is_format_1:
        with closing(sqlite3.connect(tmp_path / "labels.sqlite")) as file:
            file.executescript(TO_FORMAT_1)
        labels = Labels(tmp_path)
    take_back(labels, "Ben", 1)
    (labels.videos / "01.mp4").unlink()
    del before["01.mp4"]
    assert splits_in(labels) == {name: split for name, split in before.items() if name != "00.mp4"}
    check_next(labels, ["40"])
    assert splits_in(labels) == before


def test_a_check_that_agreed_only_in_format_1_moves_no_other_clip(tmp_path):
    before = splits_in(all_kept(tmp_path, 10))
    with closing(sqlite3.connect(tmp_path / "labels.sqlite")) as file:
        file.executescript(f"""{TO_FORMAT_1}; UPDATE checks SET answers = '["-40"]' WHERE question = 1""")
    del before["00.mp4"]
    assert splits_in(Labels(tmp_path)) == before


def test_a_released_file_is_brought_up_to_date_whole_or_not_at_all(tmp_path, monkeypatch):
    before = layout(old := shutil.copytree(RELEASED, tmp_path / "old"))
    with monkeypatch.context() as patch:
        patch.setattr(database, "_FORMATS", (*database._FORMATS, ("a statement that fails",)))
        with pytest.raises(StorageError):
            Labels(old)
    assert (layout(old), before[0]) == (before, 1)
    labels = Labels(old)
    assert layout(old) == layout(Labels(tmp_path / "new").folder)
    take_back(labels, "Ben", 2)
    check_next(labels, ["Ada's"])
    assert labels.tally() == Tally(1, 2, 1, unchecked=1, kept=4, disagreed=0, flagged=1)
