"""`readreel train`."""

from pathlib import Path
from typing import Annotated, Any, Literal

import typer

import readreel
from readreel.cli.options import Questions, Videos, with_settings
from readreel.cli.terminal import say


@with_settings("Scan", "OCR")
def train(
    kind: Annotated[Literal["m4c", "singularity", "git"], typer.Argument(help="Which baseline.")],
    questions: Questions,
    videos: Videos,
    out: Annotated[Path, typer.Option(metavar="DIR", help="The checkpoint folder. Give it again to resume.")],
    validation: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Questions that pick the best weights. Default: 1 video in 10.")
    ] = None,
    small: Annotated[bool, typer.Option("--small", help="A tiny model that trains in minutes on a CPU.")] = False,
    start: Annotated[
        str | None, typer.Option(metavar="MODEL", help="A BERT (for git, a GIT), or a checkpoint of the same kind.")
    ] = None,
    vision: Annotated[str | None, typer.Option(metavar="MODEL", help="A DETR for m4c; a ViT for singularity.")] = None,
    epochs: Annotated[int | None, typer.Option(min=1, help="Passes over the questions.")] = None,
    steps: Annotated[int | None, typer.Option(min=1, help="Updates, in place of --epochs.")] = None,
    batch_size: Annotated[int | None, typer.Option(min=1, help="Questions in an update.")] = None,
    learning_rate: Annotated[float | None, typer.Option(help="The highest rate of the schedule.")] = None,
    seed: Annotated[int, typer.Option(min=0, max=2**32 - 1, help="For new weights, order and dropout.")] = 0,
    train_frames: Annotated[int, typer.Option(min=1, max=12, help="Random frames that singularity trains on.")] = 1,
    pretrain: Annotated[bool, typer.Option("--pretrain", help="Run singularity's pretraining stage.")] = False,
    device: Annotated[Literal["auto", "cpu", "cuda"] | None, typer.Option(help="Where to train.")] = None,
    **settings: Any,
) -> None:
    """Train one of RoadTextVQA's baselines, by default on the paper's schedule.

    A question marked unanswerable teaches the model to decline, and one with no answer given is left out. Under ten
    videos, none is held out for validation and the last weights are kept. --seed does not change which are held out.
    One GPU is used. If you give --ocr here, give it to `eval` too.

    On one frame, singularity cannot learn the order of frames: --train-frames 4 trains that too. --pretrain uses each
    question with its answer as a caption. Its result cannot answer, and is the --start of a second run.
    """
    from readreel import trained

    schedule = {"epochs": epochs, "steps": steps, "batch_size": batch_size, "learning_rate": learning_rate}
    recipe = trained.Recipe.of(
        kind, small, start=start, vision=vision, seed=seed, train_frames=train_frames, pretrain=pretrain, **schedule
    )
    trained.train(recipe, questions, videos, out, validation, readreel.Reader("plain", device=device, **settings))
    say(str(out))
