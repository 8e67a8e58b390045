"""The two stages of labelling: one person writes questions, and another answers them without seeing the answers."""

import json
import sqlite3
import time
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from readreel import cache
from readreel.annotation import rules
from readreel.annotation.clip_files import ClipFiles, clip_files, note_new_clips
from readreel.annotation.database import prepare, transaction
from readreel.annotation.questions import (
    Kept,
    QuestionType,
    Saved,
    Written,
    add,
    delete,
    has_looked,
    kept,
    saved,
    written,
)
from readreel.annotation.splits import settle_places
from readreel.errors import ReadreelError, UsageError, VideoError
from readreel.video import Video

FILE_NAME = "labels.sqlite"
RESERVED_FOR = 30 * 60  # seconds that a clip waits for the person who was given it
END_SLACK = 0.5  # a player's clock may run a little past the last frame


class ConflictError(ReadreelError):
    """What was asked for no longer fits the state of the work."""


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
class Tally:
    """A clip whose file is missing, or is a spare copy, counts only as that."""

    clips_open: int
    clips_written: int
    clips_rejected: int
    unchecked: int
    kept: int
    disagreed: int
    flagged: int
    clips_missing: int = 0
    clips_copied: int = 0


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
        with self.transaction() as database:
            settle_places(database)
        self.files()

    def transaction(self) -> AbstractContextManager[sqlite3.Connection]:
        return transaction(self._path)

    def files(self) -> ClipFiles:
        """Looks at `videos/` as it is now, and takes in what is new. The lock is not held while files are read."""
        return clip_files(self.videos, note_new_clips(self.videos, self._path))

    def next_to_write(self, name: str) -> ToWrite | None:
        """The clip that this person left unfinished last, or else one that nobody is working on."""
        person, files = rules.person(name), self.files()
        with self.transaction() as database:
            usable = files.present - files.spare_copies(database)
            free = database.execute(
                """SELECT id, name FROM clips WHERE state = 'open'
                AND (writer = ?1 OR (writer_until < ?2 AND id NOT IN (SELECT clip FROM questions)))
                ORDER BY CASE WHEN writer = ?1 THEN -writer_until ELSE 1 END, id""",
                [person, self._clock()],
            ).fetchall()
            if (clip := next((row for row in free if row["id"] in usable), None)) is None:
                return None
            self.reserve(database, "writer", clip["id"], person)
            return ToWrite(clip["id"], clip["name"], written(database, clip["id"]))

    def write(self, name: str, clip: int, question: str, answers: Sequence[str], at: float) -> list[Written]:
        """Adds a question, and returns all of the clip's."""
        question, answers = rules.tidy(question, "question"), rules.distinct_answers(answers)
        with self.transaction() as database:
            at = self.moment(self._open_clip(database, name, clip)["name"], at)
            earlier = written(database, clip)
            if same := next((other for other in earlier if rules.ask_the_same(other.question, question)), None):
                if (same.answers, same.time) == (answers, at):
                    return earlier
                raise ConflictError("this clip has that question already: correct that one, or ask another")
            if len(earlier) >= rules.QUESTIONS_A_CLIP:
                raise ConflictError(f"a clip takes at most {rules.QUESTIONS_A_CLIP} questions: finish this one")
            add(database, clip, question, answers, at)
            return written(database, clip)

    def remove(self, name: str, clip: int, question: int, revision: str | None = None) -> list[Written]:
        """A checked question goes only with its `revision`, which shows that the writer knows of the check."""
        with self.transaction() as database:
            self.writers_clip(database, name, clip)
            if found := next((each for each in saved(database, clip) if each.id == question), None):
                if found.check and revision is None:
                    raise ConflictError("that question has been checked: give its revision to remove its check too")
                require_unchanged(found, revision or found.revision)
                delete(database, question)
                if not written(database, clip):
                    database.execute("UPDATE clips SET state = 'open' WHERE id = ?", [clip])
            return written(database, clip)

    def close(self, name: str, clip: int, state: Literal["written", "rejected"]) -> None:
        with self.transaction() as database:
            self._open_clip(database, name, clip, state)
            if bool(written(database, clip)) != (state == "written"):
                raise ConflictError(
                    "this clip has no question yet: add one, or reject the clip"
                    if state == "written"
                    else "this clip has questions: remove them first, or finish the clip"
                )
            database.execute("UPDATE clips SET state = ?, writer_until = 0 WHERE id = ?", [state, clip])

    def next_to_check(self, name: str) -> ToCheck | None:
        """Someone else's question, on a clip that they have finished or left. A clip's questions come together."""
        person = rules.person(name)
        with self.transaction() as database:
            free = database.execute(
                """SELECT questions.id, clip, name, text FROM questions JOIN clips ON clips.id = clip
                WHERE questions.id NOT IN (SELECT question FROM checks)
                AND questions.id NOT IN (SELECT question FROM looks WHERE person = ?1)
                AND writer != ?1 AND writer_until < ?2 AND (checker = ?1 OR checker_until < ?2)
                ORDER BY CASE WHEN checker = ?1 THEN -checker_until ELSE 1 END, clip, questions.id""",
                [person, self._clock()],
            ).fetchall()
            if (row := next((row for row in free if (self.videos / row["name"]).is_file()), None)) is None:
                return None
            self.reserve(database, "checker", row["clip"], person)
            return ToCheck(row["id"], row["name"], row["text"])

    def check(
        self, name: str, question: int, answers: Sequence[str], at: float, kind: QuestionType, in_video: bool
    ) -> None:
        given = json.dumps(rules.distinct_answers(answers))
        with self.transaction() as database:
            at = self.moment(_others_clip(database, name, question), at)
            _record(database, question, (rules.person(name), given, at, kind, in_video, None))

    def flag(self, name: str, question: int, reason: str) -> None:
        with self.transaction() as database:
            _others_clip(database, name, question)
            _record(database, question, (rules.person(name), None, None, None, None, rules.tidy(reason, "reason")))

    def kept(self) -> list[Kept]:
        with self.transaction() as database:
            return kept(database)

    def tally(self) -> Tally:
        files = self.files()
        with self.transaction() as database:
            copies, questions = files.spare_copies(database), saved(database)
            states = database.execute("SELECT id, state FROM clips").fetchall()
        clips = Counter(state for clip, state in states if clip in files.present and clip not in copies)
        outcomes = Counter(question.outcome for question in questions if question.clip in files.present)
        return Tally(
            clips_open=clips["open"],
            clips_written=clips["written"],
            clips_rejected=clips["rejected"],
            unchecked=outcomes["unchecked"],
            kept=outcomes["kept"],
            disagreed=outcomes["disagreed"],
            flagged=outcomes["flagged"],
            clips_missing=len({question.clip for question in questions} - files.present),
            clips_copied=len(copies),
        )

    def reserve(self, database: sqlite3.Connection, role: Literal["writer", "checker"], clip: int, person: str) -> None:
        until = self._clock() + RESERVED_FOR
        database.execute(f"UPDATE clips SET {role} = ?, {role}_until = ? WHERE id = ?", [person, until, clip])

    def writers_clip(self, database: sqlite3.Connection, name: str, clip: int) -> sqlite3.Row:
        """A clip that is this person's to change. One that is still open stays reserved for them."""
        person = rules.person(name)
        row: sqlite3.Row | None = database.execute("SELECT * FROM clips WHERE id = ?", [clip]).fetchone()
        if row is None or row["writer"] != person:
            raise ConflictError("this clip is with someone else: reload the page for the next one")
        if row["state"] == "open":
            self.reserve(database, "writer", clip, person)
        return row

    def file_of(self, clip: str) -> Path:
        if not (path := self.videos / clip).is_file():
            raise ConflictError(f"{clip} is missing: put it back in videos/, or reload the page to go on without it")
        return path

    def moment(self, clip: str, at: float) -> float:
        """`at` as it is stored, if it lies in the clip."""
        path = self.file_of(clip)
        try:
            length = Video(path).duration
        except VideoError as error:
            raise VideoError(str(error).replace(str(path), clip)) from error
        if not 0 <= at <= length + END_SLACK:
            raise UsageError(f"the clip lasts {length:.1f} s, and the time is {at:g}: give a moment inside it")
        return round(min(at, length), 3)

    def _open_clip(self, database: sqlite3.Connection, name: str, clip: int, state: str = "open") -> sqlite3.Row:
        if (row := self.writers_clip(database, name, clip))["state"] not in ("open", state):
            raise ConflictError("this clip is finished: reopen it under Review, or reload the page for the next one")
        return row


def require_unchanged(question: Saved, revision: str) -> None:
    if question.revision != revision:
        raise ConflictError("that question has been checked or changed meanwhile: reload the page to see it")


def _others_clip(database: sqlite3.Connection, name: str, question: int) -> str:
    query = "SELECT name, writer FROM questions JOIN clips ON clips.id = clip WHERE questions.id = ?"
    if (row := database.execute(query, [question]).fetchone()) is None:
        raise ConflictError("that question has been reworded or removed: reload the page for the next one")
    if row["writer"] == (person := rules.person(name)):
        raise ConflictError("you wrote that question: someone else must check it")
    if has_looked(database, question, person):
        raise ConflictError("you have seen that question's answers: someone else must check it")
    return str(row["name"])


def _record(database: sqlite3.Connection, question: int, check: tuple[object, ...]) -> None:
    columns = "checker, answers, time, question_type, answer_in_video, flag"
    earlier = database.execute(f"SELECT {columns} FROM checks WHERE question = ?", [question]).fetchone()
    if earlier is None:
        database.execute(f"INSERT INTO checks (question, {columns}) VALUES (?, ?, ?, ?, ?, ?, ?)", [question, *check])
    elif tuple(earlier) != check:
        raise ConflictError("that question has been checked already: reload the page for the next one")
