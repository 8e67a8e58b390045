"""Seeing, correcting and undoing saved labels."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from labelling import check_next, with_clips, write_clip
from serving import client_of

from readreel.annotation.corrections import correct, reopen, take_back
from readreel.annotation.labels import ConflictError, Tally
from readreel.annotation.review import look, matching, reviewed


@pytest.fixture
def labels(tmp_path):
    """Clip 1 has questions 1 to 4: kept, disagreed on, flagged and unchecked. Clip 2 is rejected, and 3 is open."""
    labels = with_clips(tmp_path, 3)
    write_clip(labels, ("Limit?", ["40"]), ("Town?", ["Albi"]), ("Shop?", ["Ada's"]), ("Road?", ["A12"]))
    labels.close("Ana", labels.next_to_write("Ana").clip, "rejected")
    check_next(labels, ["40"])
    check_next(labels, ["Alby"])
    labels.flag("Ben", 3, "unclear")
    return labels


def seen_by(labels, person):
    return {question.id: question for question in reviewed(labels, person, 1)[0].questions}


def revision(labels, question):
    return seen_by(labels, "Ana")[question].revision


def test_answers_are_hidden_from_whoever_might_yet_check_them(labels):
    def answers(person):
        return [(each.answers, each.check and each.check.answers) for each in seen_by(labels, person).values()]

    assert [each.outcome for each in seen_by(labels, "Cy").values()] == ["kept", "disagreed", "flagged", "unchecked"]
    assert answers("Ana") == [(["40"], ["40"]), (["Albi"], ["Alby"]), (["Ada's"], None), (["A12"], None)]
    assert answers("Ben") == [(["40"], ["40"]), (None, ["Alby"]), (None, None), (None, None)]
    assert answers("Cy") == [(["40"], ["40"]), (None, None), (None, None), (None, None)]
    assert {(each.time, each.revision) for each in list(seen_by(labels, "Ben").values())[1:]} == {(None, None)}
    with pytest.raises(ConflictError, match="only its writer"):
        look(labels, "Cy", 4)


def test_who_has_seen_the_answers_cannot_check_again(labels):
    look(labels, "Ben", 2)
    assert seen_by(labels, "Ben")[2].answers == ["Albi"]
    take_back(labels, "Ben", 2)
    with pytest.raises(ConflictError, match="have seen"):
        labels.check("Ben", 2, ["Albi"], 1, "sign", True)
    assert labels.next_to_check("Ben").id == 4
    correct(labels, "Ana", 1, 2, revision(labels, 2), "Which town?", ["Albi"], 1)
    check_next(labels, ["A12"])
    assert labels.next_to_check("Ben") is None


def test_new_answers_keep_the_check_and_new_wording_needs_another(labels):
    for _ in range(2):  # again, as after a lost reply
        correct(labels, "Ana", 1, 2, revision(labels, 2), "Town?", ["Alby"], 0.5)
    assert [(each.id, each.answers, each.time) for each in labels.kept()] == [(1, ["40"], 1), (2, ["Alby"], 0.5)]
    before = revision(labels, 1)
    for _ in range(2):
        correct(labels, "Ana", 1, 1, before, "Lowest limit?", ["40"], 1)
    assert labels.tally() == Tally(1, 1, 1, unchecked=2, kept=1, disagreed=0, flagged=1)
    with pytest.raises(ConflictError, match="has that question already"):
        correct(labels, "Ana", 1, 2, revision(labels, 2), "road?", ["Alby"], 1)


def test_a_check_under_way_does_not_count_for_new_wording(labels):
    task = labels.next_to_check("Ben")
    correct(labels, "Ana", 1, task.id, revision(labels, task.id), "Which exit?", ["A12"], 1)
    with pytest.raises(ConflictError, match="reworded"):
        labels.check("Ben", task.id, ["A12"], 1, "sign", True)
    assert labels.next_to_check("Ben").question == "Which exit?"


def test_nothing_is_overwritten_or_removed_unseen(labels):
    before = revision(labels, 4)
    check_next(labels, ["A12"])
    with pytest.raises(ConflictError, match="meanwhile"):
        labels.remove("Ana", 1, 4, before)
    before = revision(labels, 4)
    with ThreadPoolExecutor(4) as pool:
        tries = [pool.submit(correct, labels, "Ana", 1, 4, before, "Road?", [answer], 1) for answer in "wxyz"]
    [winner] = (attempt.result() for attempt in tries if not isinstance(attempt.exception(), ConflictError))
    assert seen_by(labels, "Ana")[4].answers == winner[-1].answers != ["A12"]


def test_work_is_changed_only_by_the_person_who_did_it(labels):
    before = reviewed(labels, "Ana")
    for attempt in (
        lambda: correct(labels, "Ben", 1, 2, revision(labels, 2), "Town?", ["Alby"], 1),
        lambda: labels.remove("Ben", 1, 2, revision(labels, 2)),
        lambda: reopen(labels, "Ben", 1),
        lambda: take_back(labels, "Ana", 3),
    ):
        with pytest.raises(ConflictError, match=r"someone else|only they"):
            attempt()
    assert reviewed(labels, "Ana") == before


def test_what_is_taken_back_or_reopened_comes_next(labels):
    check_next(labels, ["A12"])
    third = write_clip(labels, ("Exit?", ["4"]))
    labels.next_to_check("Ben")
    for _ in range(2):
        take_back(labels, "Ben", 3)
    assert labels.next_to_check("Ben").question == "Shop?"
    for clip in (1, third):
        reopen(labels, "Ana", clip)
    assert (labels.next_to_write("Ana").clip, labels.next_to_check("Ben"), len(labels.kept())) == (third, None, 2)
    reopen(labels, "Cy", 2)
    assert labels.next_to_write("Cy").clip == 2


def test_a_finished_clip_that_loses_its_last_question_is_open_again(labels):
    for question in seen_by(labels, "Ana").values():
        labels.remove("Ana", 1, question.id, question.revision)
    assert (labels.tally(), labels.next_to_write("Cy").clip) == (Tally(2, 0, 1, 0, 0, 0, 0), 1)


@pytest.mark.parametrize(
    ("person", "show", "mine", "text", "found"),
    [
        ("Cy", "all", False, "", {2: [], 1: [1, 2, 3, 4]}),
        ("Cy", "all", True, "", {}),
        ("Ben", "all", True, "", {1: [1, 2, 3]}),
        ("Cy", "flagged", False, "", {1: [3]}),
        ("Ana", "rejected", True, "", {2: []}),
        ("Cy", "all", False, " TOWN", {1: [2]}),
        ("Cy", "all", False, "01.mp4", {2: []}),
        ("Cy", "all", False, "Albi", {}),
    ],
)
def test_filters(labels, person, show, mine, text, found):
    clips = matching(reviewed(labels, person), show, mine, text)
    assert {clip.id: [question.id for question in clip.questions] for clip in clips} == found


def test_no_message_names_a_path_on_the_server(labels, tmp_path):
    def message(status):
        body = {"person": "Ben", "answers": ["A12"], "time": 1, "question_type": "text", "answer_in_video": True}
        reply = client.post("/api/labels/questions/4/check", json=body)
        assert (reply.status_code, tmp_path.name in reply.text) == (status, False)
        return reply.json()["detail"]

    with client_of(tmp_path, labels=labels) as client:
        (labels.videos / "00.mp4").write_text("no video")
        assert message(422).startswith("00.mp4 is not a video")
        (labels.videos / "00.mp4").unlink()
        assert message(409).startswith("00.mp4 is missing")
        (tmp_path / "labels.sqlite").write_text("long enough to be taken for a header " * 9)
        assert message(500).startswith("labels.sqlite is damaged")
        (tmp_path / "labels.sqlite").unlink()
        assert message(507).startswith("cannot write to labels.sqlite")
