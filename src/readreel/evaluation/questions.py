"""Question sets: RoadTextVQA, M4-ViteVQA, EgoTextVQA, NewsVideoQA and users' own, told apart by their fields."""

import math
import re
import unicodedata
from collections.abc import Collection
from dataclasses import dataclass, field, replace
from decimal import Decimal
from pathlib import Path
from typing import Any

from readreel.errors import DataError, UsageError
from readreel.evaluation.ids import as_whole_numbers
from readreel.evaluation.rows import Row, read_rows
from readreel.geometry import Box
from readreel.timecodes import parse_time

_QUESTION = ("question", "questions")
_VIDEO = ("video", "videos", "videofile", "videopath", "file", "filename", "videoid", "uniclippedid")
_ID = ("questionid", "id")
_ANSWER = re.compile(r"(correct)?answers?\d*")
_WITH_EXPONENT = re.compile(r"\d+([.,]\d*)?[eE][-+]?\d+")
_TAGS = {"questiontype": "question_type", "answerinvideo": "answer_in_video", "category": "category"}
_TAGS |= {"source1": "frames", "source2": "source"}


@dataclass(frozen=True)
class Question:
    """`answers` is None if the set gives none, and empty if the video cannot answer.

    `evidence_time` and `box` are labels. `cutoff` is an input: the method sees only the video before it.
    """

    id: str
    video: str
    video_id: str | int
    text: str
    answers: tuple[str, ...] | None = None
    evidence_time: float | None = None
    box: Box | None = None
    cutoff: float | None = None
    tags: dict[str, str] = field(default_factory=dict)


def read_questions(path: Path) -> list[Question]:
    rows = read_rows(path, _is_header)
    if not rows:
        raise DataError(f"{path} holds no questions")
    questions = [_question(row, number) for number, row in enumerate(rows, 1)]
    ids = [question.id for question in questions]
    if not all(map(_is_egotextvqa, rows)):
        questions = [replace(q, id=plain) for q, plain in zip(questions, as_whole_numbers(ids), strict=True)]
    elif len(set(ids)) < len(ids):  # only EgoTextVQA numbers each video's questions apart; elsewhere it is a mistake
        questions = [replace(question, id=f"{question.video_id}/{question.id}") for question in questions]
    first_places: dict[str, str] = {}
    for question, row in zip(questions, rows, strict=True):
        if (first := first_places.setdefault(question.id, row.place)) != row.place:
            raise DataError(f"{row.place}: the id {question.id} is used already ({first}); give each question its own")
    return questions


def _is_header(names: Collection[str]) -> bool:
    return any(name in names for name in _QUESTION) and any(name in names for name in _VIDEO)


def _is_egotextvqa(row: Row) -> bool:
    return {"correctanswer", "videoid", "timestamp"} <= row.cells.keys()


def _question(row: Row, number: int) -> Question:
    text, video = _first(row, _QUESTION), _first(row, _VIDEO)
    if not text or not video:
        raise DataError(f"{row.place}: the {'video' if text else 'question'} is missing")
    video_id = row.cells.get("videoid", video)
    time = _time(row)
    return Question(
        id=_first(row, _ID) or str(number),
        video=video,
        video_id=video_id if isinstance(video_id, int) else str(video_id),
        text=unicodedata.normalize("NFC", text),
        answers=_answers(row),
        evidence_time=None if _is_egotextvqa(row) else time,
        cutoff=time if _is_egotextvqa(row) else None,
        box=_box(row),
        tags={tag: _tag(tag, value) for name, tag in _TAGS.items() if (value := _first(row, [name]))},
    )


def _first(row: Row, names: Collection[str]) -> str:
    return next((_text(row.cells[name], row) for name in names if row.cells.get(name) is not None), "")


def _text(value: Any, row: Row) -> str:
    if not isinstance(value, str | int | Decimal):
        raise DataError(f"{row.place}: expected text or a number, not {value!r:.60}")
    return str(value).strip()


def _answers(row: Row) -> tuple[str, ...] | None:
    given = [value for name, value in row.cells.items() if _ANSWER.fullmatch(name) and value is not None]
    if given == [[]]:
        return ()
    if row.from_spreadsheet:
        given = [cell.split("|") for cell in given]
    texts = (_text(answer, row) for value in given for answer in (value if isinstance(value, list) else [value]))
    return tuple(unicodedata.normalize("NFC", text) for text in texts if text) or None


def _time(row: Row) -> float | None:
    if not (text := _first(row, ["timestamp"])):
        return None
    try:
        if _WITH_EXPONENT.fullmatch(text):
            return parse_time(float(text.replace(",", ".")))
        return parse_time(re.sub(r",(?=\d\d?$)", ".", text))  # 2,5 can only be a decimal comma; 2,500 need not be
    except UsageError as error:
        raise DataError(f"{row.place}: {error}") from error


def _box(row: Row) -> Box | None:
    value = row.cells.get("box")
    if value is None:
        return None
    try:
        box = Box(*map(float, re.split(r"[,\s]+", value.strip("[]() ")) if isinstance(value, str) else value))
    except (TypeError, ValueError):
        box = None
    if box is None or not all(map(math.isfinite, box)):
        raise DataError(f"{row.place}: the box is {value!r:.60}; give four numbers, x1 y1 x2 y2")
    return box


def _tag(name: str, value: str) -> str:
    if name == "frames":  # M4-ViteVQA misspells these here and there
        return "multi frame" if value.lower().startswith("m") else "single frame"
    return value.lower()
