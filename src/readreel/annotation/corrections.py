"""Undoing a slip: correcting a question, taking back a check, and reopening a clip. Each can safely be repeated."""

import json
from collections.abc import Sequence

from readreel.annotation import rules
from readreel.annotation.labels import ConflictError, Labels, require_unchanged
from readreel.annotation.questions import Written, add, delete, has_looked, saved, written


def correct(
    labels: Labels, name: str, clip: int, number: int, revision: str, question: str, answers: Sequence[str], at: float
) -> list[Written]:
    """New answers or a new moment leave the check standing, since it never rested on them.

    New wording is a new question with a new id, so that no check of the old one, even one under way, counts for it.
    """
    question, answers = rules.tidy(question, "question"), rules.distinct_answers(answers)
    with labels.transaction() as database:
        at = labels.moment(labels.writers_clip(database, name, clip)["name"], at)
        questions = saved(database, clip)
        old = next((each for each in questions if each.id == number), None)
        same = next((each for each in questions if rules.ask_the_same(each.question, question)), None)
        if same and old in (None, same) and (same.question, same.answers, same.time) == (question, answers, at):
            return written(database, clip)
        if old is None:
            raise ConflictError("that question has been reworded or removed meanwhile: reload the page")
        require_unchanged(old, revision)
        if same is old:
            change = "UPDATE questions SET text = ?, answers = ?, time = ? WHERE id = ?"
            database.execute(change, [question, json.dumps(answers), at, number])
        elif same:
            raise ConflictError("this clip has that question already: ask another, or remove this one")
        else:
            new = add(database, clip, question, answers, at)
            if rules.common_answers(old.answers, answers):
                database.execute("UPDATE looks SET question = ? WHERE question = ?", [new, number])
            delete(database, number)
        return written(database, clip)


def take_back(labels: Labels, name: str, question: int) -> None:
    """Withdraws one's own answer or flag. The question comes back to this person, unless they have seen its answers."""
    person = rules.person(name)
    with labels.transaction() as database:
        query = "SELECT checker, clip FROM checks JOIN questions ON questions.id = question WHERE question = ?"
        if (check := database.execute(query, [question]).fetchone()) is None:
            return
        if check["checker"] != person:
            raise ConflictError(f"{check['checker']} checked that question: only they can take the check back")
        database.execute("DELETE FROM checks WHERE question = ?", [question])
        if has_looked(database, question, person):
            release = "UPDATE clips SET checker_until = 0 WHERE id = ? AND checker = ?"
            database.execute(release, [check["clip"], person])
        else:
            labels.reserve(database, "checker", check["clip"], person)


def reopen(labels: Labels, name: str, clip: int) -> None:
    """Makes it this person's next clip. Anyone may reopen a rejected clip, and only its writer a finished one."""
    person = rules.person(name)
    with labels.transaction() as database:
        row = database.execute("SELECT * FROM clips WHERE id = ?", [clip]).fetchone()
        if row is None or (row["state"] != "rejected" and row["writer"] != person):
            raise ConflictError("this clip is with someone else: only they can reopen it")
        labels.file_of(row["name"])
        database.execute("UPDATE clips SET state = 'open' WHERE id = ?", [clip])
        labels.reserve(database, "writer", clip, person)
