"""`readreel ask`."""

import os
import re
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import Annotated, Any

import typer

from readreel.answer import Answer
from readreel.cli.failures import Failures
from readreel.cli.lists import Csv, Output
from readreel.cli.options import End, Json, Start, reader_for, warn_of_idle_options, with_settings
from readreel.cli.output import check_output, chosen_format, destination, format_option, write
from readreel.cli.terminal import complain, warn
from readreel.errors import UsageError
from readreel.exports.answers import answer_text
from readreel.exports.formats import Options, writer


@with_settings()
def ask(
    path: Annotated[Path, typer.Argument(help="A video, a photo or a folder of them.", readable=False)],
    questions: Annotated[list[str], typer.Argument(help="One or more questions, each in quotes.")],
    start: Start = None,
    end: End = None,
    each: Annotated[bool, typer.Option("--each", help="Answer for each video alone, in a row of its own.")] = False,
    as_json: Json = False,
    as_csv: Csv = False,
    form: Annotated[str | None, format_option("answers")] = None,
    to: Output = None,
    evidence: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Save the marked frames and the crops that the model saw.")
    ] = None,
    **settings: Any,
) -> None:
    """Answer questions about a video, or about a folder of them.

    The methods sfa and plain never decline. In a folder they read one video at a time and give the surest answer, so
    they cannot count across videos. Each answer's --evidence goes in a new numbered folder.
    """
    from readreel.exports.evidence import save_evidence
    from readreel.reader import checked_question

    _check_arguments(questions)
    check_output(output := destination(to), [path])
    form = chosen_format("answers", output, form, json=as_json, csv=as_csv)
    warn_of_idle_options(reader := reader_for(settings), settings)
    questions = [checked_question(question) for question in questions]
    if evidence:
        evidence.mkdir(parents=True, exist_ok=True)  # fail before the long work, not after it
    failures, several = Failures(), path.is_dir()

    def answers() -> Iterator[Answer]:
        warned: set[tuple[str, str]] = set()
        for answer in reader.ask_many(path, questions, start, end, each):
            if not isinstance(answer, Answer):
                failures.note(answer)
                continue
            warn(
                (text for text in answer.warnings if answer.fell_back or (answer.video, text) not in warned),
                answer.video,
            )
            warned.update((answer.video, text) for text in answer.warnings)
            yield answer
            if evidence:
                complain("evidence", str(save_evidence(answer.places, evidence, several, reader.index.video)))

    coming = answers()
    if first := next(coming, None):  # a run that gives nothing leaves an earlier result alone
        given = chain([first], coming)
        if form == "table":
            write((answer_text(answer, len(questions) > 1, several) for answer in given), output)
        else:
            write(writer("answers", form)(given, Options()), output)
    failures.exit()


def _check_arguments(questions: list[str]) -> None:
    """A model would answer a file's name, or each word of a question that has no quotes, and be sure of it."""
    from readreel.video.folders import SUFFIXES

    for question in questions:
        if Path(question).suffix.lower() in SUFFIXES and os.path.isfile(question):  # noqa: PTH113 (takes any text)
            raise UsageError(
                f"{question} stands where a question should: give one video or folder, and then the questions"
            )
    if len(questions) > 2 and all(re.fullmatch(r"[A-Za-z']+", word) for word in questions[:-1]):
        raise UsageError("each word came as a question of its own: put the question in quotes")
