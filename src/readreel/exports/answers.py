"""Answers as text or as CSV."""

from collections.abc import Iterable, Iterator
from textwrap import shorten
from typing import Any

from readreel.answer import Answer, Evidence
from readreel.exports.spreadsheets import csv_lines
from readreel.geometry import Box
from readreel.timecodes import format_time
from readreel.words import printable

COLUMNS = ("video", "question", "answer", "best_guess", "confidence", "time", *Box._fields, "text", "items")
QUOTED = 80  # characters


def answer_table(answers: Iterable[Answer]) -> Iterator[str]:
    given = list(answers)
    videos = {place.video for answer in given for place in answer.places}
    return (answer_text(answer, len({each.question for each in given}) > 1, len(videos) > 1) for answer in given)


def answer_text(answer: Answer, with_question: bool, with_video: bool) -> str:
    """A line for the answer, and one under it for each item. An answer that has a `video` starts with it."""

    def where(place: Evidence) -> list[str]:
        quote = f'"{shorten(place.text, QUOTED)}"' if place.text else ""
        return [place.video * (with_video and not answer.video), format_time(place.time), quote]

    items = () if answer.declined else answer.items or ()
    sureness = "" if answer.confidence is None else f"({answer.confidence:.2f})"
    best = where(answer.evidence[0]) if answer.evidence and not items else []
    row = [answer.video, answer.question * (with_question and bool(answer.video)), answer.wording, sureness, *best]
    lines = [_joined(row), *(f"  {_joined(where(item))}" for item in items)]
    if with_question and not answer.video:
        lines = [printable(answer.question), *(f"  {line}" for line in lines)]
    return "\n".join(lines) + "\n"


def _joined(parts: Iterable[str]) -> str:
    return printable("   ".join(filter(None, parts)))


def answer_csv(answers: Iterable[Answer]) -> Iterator[str]:
    """With the best evidence. `answer` is empty if it was declined."""
    return csv_lines(map(_row, answers), COLUMNS)


def _row(answer: Answer) -> dict[str, Any]:
    row: dict[str, Any] = dict.fromkeys(COLUMNS)
    for best in answer.places[:1]:
        row |= best.to_json() | dict(zip(Box._fields, best.box.pixels(), strict=True))
    return row | answer.to_json() | {"items": " | ".join(item.text for item in answer.items or ())}
