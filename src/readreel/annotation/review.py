"""The set as one person may see it. Answers stay hidden from whoever could yet be asked to check them blind."""

from collections import defaultdict
from dataclasses import dataclass, replace
from typing import Literal

from readreel.annotation import rules
from readreel.annotation.labels import ConflictError, Labels
from readreel.annotation.questions import Outcome, Saved, Verdict, saved

Shown = Literal["all", "unchecked", "kept", "disagreed", "flagged", "rejected", "missing"]


@dataclass(frozen=True)
class ReviewedQuestion:
    """Answers and times are null where they are hidden. Only the writer is given the `revision`."""

    id: int
    question: str
    warning: str | None
    outcome: Outcome
    answers: list[str] | None
    time: float | None
    check: Verdict | None
    checked_by_me: bool
    revision: str | None


@dataclass(frozen=True)
class ReviewedClip:
    id: int
    name: str
    state: Literal["open", "written", "rejected"]
    writer: str | None
    mine: bool
    missing: bool
    questions: list[ReviewedQuestion]


def reviewed(labels: Labels, name: str, clip: int | None = None) -> list[ReviewedClip]:
    """One clip or all, the latest first."""
    person, questions = rules.person(name), defaultdict(list)
    with labels.transaction() as database:
        rows = database.execute("SELECT * FROM clips WHERE ?1 IS NULL OR id = ?1 ORDER BY id DESC", [clip]).fetchall()
        looked_at = {row["question"] for row in database.execute("SELECT * FROM looks WHERE person = ?", [person])}
        own = {row["id"] for row in rows if row["writer"] == person}
        for question in saved(database, clip):
            questions[question.clip].append(_seen(question, person, question.clip in own, question.id in looked_at))
    return [
        ReviewedClip(
            row["id"],
            row["name"],
            row["state"],
            row["writer"],
            mine=row["id"] in own,
            missing=not (labels.videos / row["name"]).is_file(),
            questions=questions[row["id"]],
        )
        for row in rows
    ]


def matching(clips: list[ReviewedClip], show: Shown, only_mine: bool, text: str) -> list[ReviewedClip]:
    """The clips that hold work of that sort, each with only the questions that match."""
    found, text = [], text.strip().casefold()
    for clip in clips:
        if clip.missing != (show == "missing"):
            continue
        named = text in clip.name.casefold()
        questions = [
            question
            for question in clip.questions
            if show in ("all", "missing", question.outcome)
            and (not only_mine or clip.mine or question.checked_by_me)
            and (named or text in question.question.casefold())
        ]
        rejected = clip.state == "rejected" and show in ("all", "rejected") and named and (not only_mine or clip.mine)
        if questions or rejected:
            found.append(replace(clip, questions=questions))
    return found


def look(labels: Labels, name: str, question: int) -> None:
    """Shows this person a checked question's answers from now on, and so bars them from checking it again."""
    person = rules.person(name)
    with labels.transaction() as database:
        if not database.execute("SELECT 1 FROM checks WHERE question = ?", [question]).fetchone():
            raise ConflictError("that question has no check, so only its writer sees its answers: reload the page")
        database.execute("INSERT OR IGNORE INTO looks VALUES (?, ?)", [question, person])


def _seen(question: Saved, person: str, is_writer: bool, has_looked: bool) -> ReviewedQuestion:
    outcome, check = question.outcome, question.check
    is_checker = check is not None and check.checker == person
    is_open = is_writer or has_looked or outcome == "kept"  # the export gives those to anyone
    if check and not (is_open or is_checker):
        check = replace(check, answers=None, time=None)
    return ReviewedQuestion(
        question.id,
        question.question,
        rules.warning(question.question),
        outcome,
        answers=question.answers if is_open else None,
        time=question.time if is_open else None,
        check=check,
        checked_by_me=is_checker,
        revision=question.revision if is_writer else None,
    )
