"""Saved questions, each with its check and what came of it."""

import hashlib
import json
import sqlite3
from dataclasses import dataclass
from typing import Any, Literal, cast

from readreel.annotation import rules

QuestionType = Literal["text", "sign"]
Outcome = Literal["unchecked", "kept", "disagreed", "flagged"]


@dataclass(frozen=True)
class Written:
    id: int
    question: str
    answers: list[str]
    time: float
    warning: str | None


@dataclass(frozen=True)
class Verdict:
    """The second person's own answers and tags, or else their reason for a flag."""

    id: int
    checker: str
    answers: list[str] | None
    time: float | None
    question_type: QuestionType | None
    answer_in_video: bool | None
    flag: str | None


@dataclass(frozen=True)
class OnClip:
    """A question with its clip's id and name."""

    id: int
    clip: int
    name: str
    question: str
    answers: list[str]
    time: float


@dataclass(frozen=True)
class Saved(OnClip):
    check: Verdict | None

    @property
    def common(self) -> list[str]:
        return rules.common_answers(self.answers, self.check.answers or []) if self.check else []

    @property
    def outcome(self) -> Outcome:
        if self.check is None:
            return "unchecked"
        if self.check.flag is not None:
            return "flagged"
        return "kept" if self.common else "disagreed"

    @property
    def revision(self) -> str:
        """Changes with the question or its check, so that nobody overwrites what they have not seen."""
        state = [self.question, self.answers, self.time, self.check and self.check.id]
        return hashlib.sha256(json.dumps(state).encode()).hexdigest()[:16]


@dataclass(frozen=True)
class Kept(OnClip):
    """Its `answers` are only those that both people gave."""

    checked_time: float | None
    question_type: QuestionType | None
    answer_in_video: bool | None


def saved(database: sqlite3.Connection, clip: int | None = None) -> list[Saved]:
    """One clip's questions or all, in the order in which they were written."""
    rows = database.execute(
        f"""SELECT q.id, clip, name, text, q.answers, q.time,
            c.id, c.checker, c.answers, c.time, question_type, answer_in_video, flag
        FROM questions q JOIN clips ON clips.id = clip LEFT JOIN checks c ON c.question = q.id
        WHERE {"?1 IS NULL" if clip is None else "clip = ?1"} ORDER BY q.id""",
        [clip],
    )
    return [
        Saved(number, its_clip, name, text, json.loads(answers), at, _verdict(check))
        for number, its_clip, name, text, answers, at, *check in rows
    ]


def _verdict(columns: list[Any]) -> Verdict | None:
    number, checker, answers, at, kind, in_video, flag = columns
    if number is None:
        return None
    if flag is not None:
        return Verdict(number, checker, None, None, None, None, flag)
    return Verdict(number, checker, json.loads(answers), at, kind, bool(in_video), None)


def written(database: sqlite3.Connection, clip: int) -> list[Written]:
    return [Written(q.id, q.question, q.answers, q.time, rules.warning(q.question)) for q in saved(database, clip)]


def checked(database: sqlite3.Connection) -> list[tuple[Saved, Verdict]]:
    """In the order in which they were checked."""
    return sorted(((q, q.check) for q in saved(database) if q.check), key=lambda pair: pair[1].id)


def kept(database: sqlite3.Connection) -> list[Kept]:
    """Those with a common answer, in the order in which they were checked."""
    return [
        Kept(q.id, q.clip, q.name, q.question, common, q.time, check.time, check.question_type, check.answer_in_video)
        for q, check in checked(database)
        if (common := q.common)
    ]


def has_looked(database: sqlite3.Connection, question: int, person: str) -> bool:
    query = "SELECT 1 FROM looks WHERE question = ? AND person = ?"
    return database.execute(query, [question, person]).fetchone() is not None


def add(database: sqlite3.Connection, clip: int, question: str, answers: list[str], at: float) -> int:
    statement = "INSERT INTO questions (clip, text, answers, time) VALUES (?, ?, ?, ?)"
    return cast("int", database.execute(statement, [clip, question, json.dumps(answers), at]).lastrowid)


def delete(database: sqlite3.Connection, question: int) -> None:
    database.execute("DELETE FROM checks WHERE question = ?", [question])
    database.execute("DELETE FROM questions WHERE id = ?", [question])
