"""`readreel calibrate`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from readreel.cli.options import Json, reader_for, with_settings
from readreel.cli.terminal import say, say_json
from readreel.exports.tables import table


@with_settings("Model", "Server", "Scan", "OCR")
def calibrate(
    questions: Annotated[list[Path], typer.Argument(help="Question files with answers.")],
    videos: Annotated[list[Path], typer.Option(metavar="DIR", help="The videos: once, or once for each file.")],
    out: Annotated[Path | None, typer.Option(metavar="FILE", help="Write the profile here, and do not use it.")] = None,
    as_json: Json = False,
    **settings: Any,
) -> None:
    """Fit how a model's answers are chosen and declined, and keep that as its profile.

    It prints results on videos left out of the fit, in five folds, so it needs five videos or more. The threshold for
    declining is set to lose 1 right answer in 25. With under 500 questions, the fit starts from the shipped weights.
    Any model but SmolVLM2-500M also answers jointly, and its profile names the answerer that gets more right.
    """
    from readreel.evaluation import calibration
    from readreel.methods.tracked.profiles import check_replaceable, name_of, profile_path, write_profile

    name = name_of((reader := reader_for(settings)).model)
    (path := out or profile_path(name)).parent.mkdir(parents=True, exist_ok=True)
    if out:
        check_replaceable(out)
    profile, report = calibration.calibrate(questions, videos, reader)
    write_profile(path, profile, name)
    if as_json:
        say_json({"profile": str(path), "answerer": profile.answerer, "cross_validated": report})
        return
    say("On videos left out of the fit, with the per-view answerer:")
    say(table([["", *report], *([count, *(row.get(count, "") for row in report.values())] for count in report["all"])]))
    say(f"Wrote {path}, with the {profile.answerer} answerer")
