"""`readreel ask`."""

import os
import re
from pathlib import Path
from textwrap import shorten
from typing import Annotated, Any

import typer

from readreel.answer import Answer
from readreel.cli.options import End, Json, Start, reader_for, warn_of_idle_options, with_settings
from readreel.cli.terminal import complain, say, say_json, warn
from readreel.errors import UsageError
from readreel.timecodes import format_time
from readreel.words import printable


@with_settings()
def ask(
    video: Annotated[Path, typer.Argument(help="A video or a photo.", readable=False)],
    questions: Annotated[list[str], typer.Argument(help="One or more questions, each in quotes.")],
    start: Start = None,
    end: End = None,
    as_json: Json = False,
    evidence: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Save the marked frames and the crops that the model saw.")
    ] = None,
    **settings: Any,
) -> None:
    """Answer questions about a video."""
    from readreel.exports.evidence import save_evidence
    from readreel.reader import checked_question

    _check_arguments(questions)
    warn_of_idle_options(reader := reader_for(settings), settings)
    questions = [checked_question(question) for question in questions]
    if evidence:
        evidence.mkdir(parents=True, exist_ok=True)  # fail before the long work, not after it
    warned: set[str] = set()
    for question in questions:
        answer = reader.ask(video, question, start, end)
        warn(warning for warning in answer.warnings if warning not in warned or answer.fell_back)
        warned.update(answer.warnings)
        if as_json:
            say_json(answer.to_json())
        else:
            say(f"{printable(question)}\n  {_line(answer)}" if len(questions) > 1 else _line(answer))
        if evidence:
            complain("evidence", str(save_evidence(reader.clip(video, start, end).video, answer.evidence, evidence)))


def _check_arguments(questions: list[str]) -> None:
    """A model would answer a file's name, or each word of a question that has no quotes, and be sure of it."""
    from readreel.video.folders import SUFFIXES

    for question in questions:
        if Path(question).suffix.lower() in SUFFIXES and os.path.isfile(question):  # noqa: PTH113 (takes any text)
            raise UsageError(f"{question} stands where a question should: give one video, and then the questions")
    if len(questions) > 2 and all(re.fullmatch(r"[A-Za-z']+", word) for word in questions[:-1]):
        raise UsageError("each word came as a question of its own: put the question in quotes")


def _line(answer: Answer) -> str:
    parts = [f"not found (best guess: {answer.best_guess})" if answer.declined else answer.best_guess]
    if answer.confidence is not None:
        parts.append(f"({answer.confidence:.2f})")
    for best in answer.evidence[:1]:
        parts += [format_time(best.time), f'"{shorten(best.text, 80)}"' if best.text else ""]
    return printable("   ".join(parts).rstrip())
