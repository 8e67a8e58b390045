import json

import pytest

from readreel.errors import UsageError
from readreel.evaluation.questions import read_questions
from readreel.geometry import Box
from readreel.scan.ppocr import PPOCR
from readreel.scan.spotter import upright_box
from readreel.synthetic.dataset import write_dataset
from readreel.video import Video
from readreel.words import squeezed


def test_the_seed_decides_the_clip(tmp_path):
    def drawn(name, seed):
        folder = write_dataset(tmp_path / name, clips=1, seed=seed, seconds=2, height=240).parent
        return [path.read_bytes() for path in sorted(folder.rglob("*.*"))]

    assert drawn("one", 5) == drawn("again", 5) != drawn("other", 6)


def test_an_existing_set_is_never_overwritten(drives):
    with pytest.raises(UsageError, match="exists already"):
        write_dataset(drives)


def test_there_is_every_kind_of_question(drives):
    questions = read_questions(drives / "questions.json")
    assert {question.tags["category"] for question in questions} >= {
        "reading",
        "colour",
        "side",
        "order",
        "unanswerable",
    }
    assert all((question.answers == ()) == (question.tags["category"] == "unanswerable") for question in questions)


def test_written_answers_are_where_their_labels_say(drives):
    spotter = PPOCR()
    written = [q for q in read_questions(drives / "questions.json") if q.tags["answer_in_video"] == "true"]
    assert len(written) > 8
    for question in written:
        pixels = Video(drives / "videos" / question.video).frame_at(question.evidence_time).pixels
        lines = [quad for quad in spotter.detect(pixels, 1) if upright_box(quad).iou(question.box) > 0.3]
        assert squeezed(question.answers[0]) in "".join(squeezed(line.text) for line in spotter.read(pixels, lines))


def test_true_tracks_grow_as_the_car_approaches(drives):
    tracks = json.loads((drives / "tracks/drive_000.json").read_text())["tracks"]
    assert {"SPEED", "LIMIT", "55"} <= {track["text"] for track in tracks}
    assert all(Box(*track["path"][-1][1:]).height >= Box(*track["path"][0][1:]).height for track in tracks)


@pytest.mark.parametrize("name", ["videos/drive_000.mp4", "tracks/drive_001.json"])
def test_a_file_with_the_name_of_a_clip_is_never_overwritten(tmp_path, name):
    (mine := tmp_path / name).parent.mkdir()
    mine.write_text("mine")
    with pytest.raises(UsageError, match="exists already"):
        write_dataset(tmp_path, clips=2, seconds=2, height=240)
    assert mine.read_text() == "mine"
    mine.unlink()
    assert write_dataset(tmp_path, clips=2, seconds=2, height=240).exists()  # what it drew itself is not in the way
