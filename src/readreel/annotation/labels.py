"""The two stages of labelling: one person writes questions, and another answers them without seeing the answers."""

import json
import sqlite3
import time
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from readreel import cache
from readreel.annotation import rules
from readreel.annotation.database import prepare, transaction
from readreel.errors import ReadreelError, UsageError
from readreel.video import Video
from readreel.video.folders import videos_in
from readreel.words import printable

QuestionType = Literal["text", "sign"]

FILE_NAME = "labels.sqlite"
RESERVED_FOR = 30 * 60  # seconds that a clip waits for the person who was given it
END_SLACK = 0.5  # a player's clock may run a little past the last frame


class ConflictError(ReadreelError):
    """What was asked for no longer fits the state of the work."""


@dataclass(frozen=True)
class Written:
    id: int
    question: str
    answers: list[str]
    time: float


@dataclass(frozen=True)
class ToWrite:
    clip: int
    name: str
    questions: list[Written]


@dataclass(frozen=True)
class ToCheck:
    """All that the second person may know."""

    id: int
    name: str
    question: str


@dataclass(frozen=True)
class Kept:
    id: int
    clip: int
    name: str
    question: str
    answers: list[str]
    time: float
    checked_time: float
    question_type: QuestionType
    answer_in_video: bool


@dataclass(frozen=True)
class Tally:
    clips_open: int
    clips_written: int
    clips_rejected: int
    unchecked: int
    kept: int
    disagreed: int
    flagged: int


def videos_folder(folder: Path) -> Path:
    """Makes the place for a question set's clips."""
    if folder.resolve().is_relative_to(cache.root().resolve()):
        raise UsageError(f"{folder} is inside the cache, which may be emptied: keep labels in a folder of your own")
    (folder / "videos").mkdir(parents=True, exist_ok=True)
    return folder / "videos"


class Labels:
    """A question set in the making: `labels.sqlite` and `videos/` in one folder. Any thread may call it.

    A method that returns has its change on disk, and repeating it (after a lost reply) changes nothing.
    """

    def __init__(self, folder: Path, clock: Callable[[], float] = time.time) -> None:
        self.folder, self.videos, self._clock = folder, videos_folder(folder), clock
        self._path = folder / FILE_NAME
        prepare(self._path)
        self.add_new_clips()

    def add_new_clips(self) -> None:
        names = [path.relative_to(self.videos).as_posix() for path in videos_in([self.videos])]
        with transaction(self._path) as database:
            known = {row["name"] for row in database.execute("SELECT name FROM clips")}
            new = [[name] for name in names if name not in known and name == printable(name)]
            database.executemany("INSERT INTO clips (name) VALUES (?)", new)

    def next_to_write(self, name: str) -> ToWrite | None:
        """The clip that this person left unfinished, or else one that nobody is working on."""
        if (task := self._reserve_to_write(rules.person(name))) is None:
            self.add_new_clips()
        return task or self._reserve_to_write(rules.person(name))

    def _reserve_to_write(self, person: str) -> ToWrite | None:
        with transaction(self._path) as database:
            free = database.execute(
                """SELECT id, name FROM clips WHERE state = 'open'
                AND (writer = ?1 OR (writer_until < ?2 AND id NOT IN (SELECT clip FROM questions)))
                ORDER BY writer IS NOT ?1, id""",
                [person, self._clock()],
            )
            if (clip := self._first_present(free)) is None:
                return None
            self._reserve(database, clip["id"], person)
            return ToWrite(clip["id"], clip["name"], _written(database, clip["id"]))

    def write(self, name: str, clip: int, question: str, answers: Sequence[str], at: float) -> list[Written]:
        """Adds a question, and returns all of the clip's."""
        question, answers = rules.allowed_question(question), rules.distinct_answers(answers)
        with transaction(self._path) as database:
            at = self._moment(self._own_clip(database, name, clip)["name"], at)
            written = _written(database, clip)
            if same := next((other for other in written if other.question.casefold() == question.casefold()), None):
                if (same.answers, same.time) == (answers, at):
                    return written
                raise ConflictError("this clip has that question already: remove it first, or ask another")
            if len(written) >= rules.QUESTIONS_A_CLIP:
                raise ConflictError(f"a clip takes at most {rules.QUESTIONS_A_CLIP} questions: finish this one")
            database.execute(
                "INSERT INTO questions (clip, text, answers, time) VALUES (?, ?, ?, ?)",
                [clip, question, json.dumps(answers), at],
            )
            return _written(database, clip)

    def remove(self, name: str, clip: int, question: int) -> list[Written]:
        with transaction(self._path) as database:
            self._own_clip(database, name, clip)
            if database.execute("SELECT 1 FROM checks WHERE question = ?", [question]).fetchone():
                raise ConflictError("that question has been checked, so it stays")
            database.execute("DELETE FROM questions WHERE id = ? AND clip = ?", [question, clip])
            return _written(database, clip)

    def close(self, name: str, clip: int, state: Literal["written", "rejected"]) -> None:
        with transaction(self._path) as database:
            self._own_clip(database, name, clip, state)
            if bool(_written(database, clip)) != (state == "written"):
                raise ConflictError(
                    "this clip has no question yet: add one, or reject the clip"
                    if state == "written"
                    else "this clip has questions: remove them first, or finish the clip"
                )
            database.execute("UPDATE clips SET state = ?, writer_until = 0 WHERE id = ?", [state, clip])

    def next_to_check(self, name: str) -> ToCheck | None:
        """Someone else's question, on a clip that they have finished or left. A clip's questions come together."""
        person, now = rules.person(name), self._clock()
        with transaction(self._path) as database:
            free = database.execute(
                """SELECT questions.id, clip, name, text FROM questions JOIN clips ON clips.id = clip
                WHERE questions.id NOT IN (SELECT question FROM checks)
                AND writer != ?1 AND writer_until < ?2 AND (checker = ?1 OR checker_until < ?2)
                ORDER BY checker IS NOT ?1, clip, questions.id""",
                [person, now],
            )
            if (row := self._first_present(free)) is None:
                return None
            database.execute(
                "UPDATE clips SET checker = ?, checker_until = ? WHERE id = ?",
                [person, now + RESERVED_FOR, row["clip"]],
            )
            return ToCheck(row["id"], row["name"], row["text"])

    def check(
        self, name: str, question: int, answers: Sequence[str], at: float, kind: QuestionType, in_video: bool
    ) -> None:
        given = json.dumps(rules.distinct_answers(answers))
        with transaction(self._path) as database:
            at = self._moment(_others_clip(database, name, question), at)
            _record(database, question, (rules.person(name), given, at, kind, in_video, None))

    def flag(self, name: str, question: int, reason: str) -> None:
        with transaction(self._path) as database:
            _others_clip(database, name, question)
            _record(database, question, (rules.person(name), None, None, None, None, rules.tidy(reason, "reason")))

    def kept(self) -> list[Kept]:
        """The questions with a common answer, in the order in which they were checked."""
        with transaction(self._path) as database:
            return _kept(database)

    def tally(self) -> Tally:
        with transaction(self._path) as database:
            clips = Counter(row["state"] for row in database.execute("SELECT state FROM clips"))
            [written] = database.execute("SELECT count(*) FROM questions").fetchone()
            answered, flagged = database.execute("SELECT count(answers), count(flag) FROM checks").fetchone()
            kept = len(_kept(database))
        unchecked = written - answered - flagged
        return Tally(clips["open"], clips["written"], clips["rejected"], unchecked, kept, answered - kept, flagged)

    def _first_present(self, rows: Iterable[sqlite3.Row]) -> sqlite3.Row | None:
        return next((row for row in rows if (self.videos / row["name"]).is_file()), None)

    def _own_clip(self, database: sqlite3.Connection, name: str, clip: int, state: str = "open") -> sqlite3.Row:
        person = rules.person(name)
        row: sqlite3.Row | None = database.execute("SELECT * FROM clips WHERE id = ?", [clip]).fetchone()
        if row is None or row["writer"] != person or row["state"] not in ("open", state):
            raise ConflictError("this clip is finished, or has gone to someone else: reload the page for the next one")
        self._reserve(database, clip, person)
        return row

    def _reserve(self, database: sqlite3.Connection, clip: int, person: str) -> None:
        until = self._clock() + RESERVED_FOR
        database.execute("UPDATE clips SET writer = ?, writer_until = ? WHERE id = ?", [person, until, clip])

    def _moment(self, clip: str, at: float) -> float:
        length = Video(self.videos / clip).duration
        if not 0 <= at <= length + END_SLACK:
            raise UsageError(f"the clip lasts {length:.1f} s, and the time is {at:g}: give a moment inside it")
        return round(min(at, length), 3)


def _written(database: sqlite3.Connection, clip: int) -> list[Written]:
    rows = database.execute("SELECT * FROM questions WHERE clip = ? ORDER BY id", [clip])
    return [Written(row["id"], row["text"], json.loads(row["answers"]), row["time"]) for row in rows]


def _others_clip(database: sqlite3.Connection, name: str, question: int) -> str:
    query = "SELECT name, writer FROM questions JOIN clips ON clips.id = clip WHERE questions.id = ?"
    if (row := database.execute(query, [question]).fetchone()) is None:
        raise ConflictError("that question has been removed: reload the page for the next one")
    if row["writer"] == rules.person(name):
        raise ConflictError("you wrote that question: someone else must check it")
    return str(row["name"])


def _record(database: sqlite3.Connection, question: int, check: tuple[object, ...]) -> None:
    columns = "checker, answers, time, question_type, answer_in_video, flag"
    earlier = database.execute(f"SELECT {columns} FROM checks WHERE question = ?", [question]).fetchone()
    if earlier is None:
        database.execute(f"INSERT INTO checks (question, {columns}) VALUES (?, ?, ?, ?, ?, ?, ?)", [question, *check])
    elif tuple(earlier) != check:
        raise ConflictError("that question has been checked already: reload the page for the next one")


def _kept(database: sqlite3.Connection) -> list[Kept]:
    rows = database.execute(
        """SELECT q.id, q.clip, clips.name, q.text, q.answers, c.answers, q.time, c.time, question_type, answer_in_video
        FROM checks c JOIN questions q ON q.id = c.question JOIN clips ON clips.id = q.clip
        WHERE flag IS NULL ORDER BY c.id"""
    )
    return [
        Kept(number, clip, name, text, common, at, checked_at, kind, bool(in_video))
        for number, clip, name, text, first, second, at, checked_at, kind, in_video in rows
        if (common := rules.common_answers(json.loads(first), json.loads(second)))
    ]
