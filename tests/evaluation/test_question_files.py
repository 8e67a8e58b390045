import csv
import io
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from readreel.errors import DataError
from readreel.evaluation.media import locate_videos
from readreel.evaluation.predictions import read_predictions
from readreel.evaluation.questions import Question, read_questions
from readreel.evaluation.scores import score


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    """Every file gets the same name, since only its content may decide its format."""
    path = tmp_path_factory.mktemp("questions") / "file.txt"

    def read(content):
        text = content if isinstance(content, str | bytes) else json.dumps(content)
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return read_questions(path)

    return read


def test_roadtextvqa(read):
    row = {"questionId": 7, "question": "Limit?", "answer": ["40"], "video": "a.mp4", "videoId": 3, "split": "val"}
    labelled = row | {"questionId": 8, "timestamp": 2.5, "box": [1, 2, 3, 4], "answer_in_video": True}
    unlabelled = {key: value for key, value in row.items() if key != "answer"} | {"questionId": 10}
    plain, tagged, unanswerable, bare = read(
        {"data": [row, labelled, row | {"questionId": 9, "answer": []}, unlabelled]}
    )
    assert plain == Question("7", "a.mp4", 3, "Limit?", ("40",))
    assert (tagged.evidence_time, tagged.cutoff, tagged.box, tagged.tags) == (
        2.5,
        None,
        (1, 2, 3, 4),
        {"answer_in_video": "true"},
    )
    assert (unanswerable.answers, bare.answers) == ((), None)


def test_m4_vitevqa(read):
    row = {
        "question_id": 1,
        "question": "Who?",
        "answers": ["Zoë", "ZOE"],
        "video_id": "00042",
        "source1": "Mutli frame",
    }
    [question] = read({"dataset_name": "ViteVQA", "data": [row | {"source2": "TEXT"}]})
    assert question == Question(
        "1", "00042", "00042", "Who?", ("Zoë", "ZOE"), tags={"frames": "multi frame", "source": "text"}
    )


def test_egotextvqa_has_cutoffs_and_ids_within_videos(read):
    row = {"question_id": 1.0, "question": "Where?", "correct_answer": "on the left", "timestamp": 2.5}
    questions = read([{"dataset": "egotextqa", "data": [row | {"video_id": 3}, row | {"video_id": 4}]}])
    assert [(q.id, q.cutoff, q.evidence_time) for q in questions] == [("3/1.0", 2.5, None), ("4/1.0", 2.5, None)]


def test_newsvideoqa(read):
    rows = [{"question": "Who?", "answer": answer, "uni_clipped_id": "n1"} for answer in ("nasa", "")]
    assert [(q.id, q.video, q.answers) for q in read(rows)] == [("1", "n1", ("nasa",)), ("2", "n1", None)]


CLEAN = 'video,question,answer\na.mp4,"Which door, please?",01\nb.mp4,How much?,1.50|1.5\n'


@pytest.mark.parametrize(
    "saved",
    [
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        "Video ; QUESTION ; Answers\na.mp4;Which door, please?;01\n;;\n\nb.mp4; How much? ;1.50 | 1.5",
        "My questions, March\n\n" + CLEAN,
        "sep=,\n" + CLEAN + "video,question,answer\n",
        "question\tvideo\tanswer 1\tanswer 2\t\nWhich door, please?\ta.mp4\t01\nHow much?\tb.mp4\t1.50\t1.5\t\n",
        '{"video": "a.mp4", "question": "Which door, please?", "answer": "01"}\n\n'
        '{"Video": "b.mp4", "question": "How much?", "answers": [1.50, 1.5]}',
    ],
)
def test_a_file_as_people_save_it_equals_the_clean_one(read, saved):
    assert [question.answers for question in read(CLEAN)] == [("01",), ("1.50", "1.5")]
    assert read(saved) == read(CLEAN)


@given(st.lists(st.text('aé ,;"\t\n0', min_size=1).map(str.strip).filter(bool), min_size=1), st.sampled_from(",;\t"))
def test_any_text_survives_a_spreadsheet(read, texts, delimiter):
    file = io.StringIO()
    csv.writer(file, delimiter=delimiter).writerows([("video", "question"), *(("a.mp4", text) for text in texts)])
    assert [question.text for question in read(file.getvalue())] == texts


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "header row"),
        ("video,question\n", "no questions"),
        ("video,question\na.mp4,\n", "line 2: the question is missing"),
        ("video,question,answer\na.mp4,Which door, please?,1\n", "line 2: more cells"),
        ('video,question\na.mp4,"Which?\nb.mp4,Who?\n', "never closed"),
        ("id,video,question\n1,a.mp4,Who?\n1,b.mp4,Why?\n", "line 3: the id 1 is used already"),
        ("video,question,timestamp\na.mp4,Who?,noon\n", "line 2: 'noon' is not a time"),
        ("video,question\na.mp4,Caf\xe9?".encode("latin-1"), "not UTF-8"),
        ('{"data": [{"video": "a.mp4"', "not valid JSON"),
        ({"data": [{"video": "a.mp4", "question": ["Who?"]}]}, "row 1: expected text"),
    ],
)
def test_a_faulty_file_names_the_row_and_the_cause(read, content, message):
    with pytest.raises(DataError, match=message):
        read(content)


def test_predictions_keep_their_spelling(tmp_path):
    (tmp_path / "predictions.json").write_text('{"1": {"video_id": 3, "answer": 1.50}, "2": "01"}')
    assert [prediction.answer for prediction in read_predictions(tmp_path).values()] == ["1.50", "01"]


def test_an_accent_scores_the_same_however_it_is_composed(read, tmp_path):
    questions = read("video,question,answer\ne\u0301.mp4,Who?,Zoe\u0308\nb.mp4,Who?,Zo\u00eb")
    (tmp_path / "predictions.json").write_text(json.dumps({"1": "Zo\u00eb", "2": "Zoe\u0308"}))
    report = score(questions, read_predictions(tmp_path))
    assert (report["accuracy"], report["anls"], questions[0].video) == (100, 100, "e\u0301.mp4")


@pytest.mark.parametrize(("written", "ids"), [("1.0 2.00", "1 2"), ("1.0 1", "1.0 1"), ("1.0 1.1", "1.0 1.1")])
def test_whole_ids_lose_their_zeros_where_that_is_unambiguous(read, written, ids):
    questions = read("id,video,question\n" + "".join(f"{name},a.mp4,Who?\n" for name in written.split()))
    assert [question.id for question in questions] == ids.split()


def test_a_prediction_finds_its_question_with_or_without_zeros(command, tmp_path):
    (tmp_path / "predictions.json").write_text(json.dumps(dict.fromkeys(["1.0", "3/2", "4", "4.0", "5.0"], "x")))
    assert list(read_predictions(tmp_path, ["1", "3/2.0", "4", "5", "5.00"])) == ["1", "3/2.0", "4", "4.0", "5.0"]
    (tmp_path / "questions.csv").write_text("id,video,question,answer\n1,a.mp4,Who?,x")
    assert command("score", tmp_path / "questions.csv", tmp_path, "--json").lines[0]["accuracy"] == 100


def test_a_spreadsheets_numbers_are_times_and_videos(read, tmp_path):
    questions = read("video_id;question;timestamp\n3.0;Who?;2.5E+00\n3.0;Why?;1,5e1")
    assert [question.evidence_time for question in questions] == [2.5, 15]
    (tmp_path / "3.mp4").touch()
    assert locate_videos(questions, tmp_path) == {"3.0": tmp_path / "3.mp4"}


def test_videos_are_found_by_path_name_or_stem_and_never_guessed(read, tmp_path):
    for name in ("test/a.mp4", "test/b.mp4", "val/b.mp4"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    paths = locate_videos(read("video,question\na,Q\na.mp4,Q\nval/b.mp4,Q"), tmp_path)
    assert [str(path.relative_to(tmp_path)) for path in paths.values()] == ["test/a.mp4", "test/a.mp4", "val/b.mp4"]
    for name, message in (("b", "could be"), ("c", r"1 of 1 videos are not in .*\(c\)")):
        with pytest.raises(DataError, match=message):
            locate_videos(read(f"video,question\n{name},Q"), tmp_path)
