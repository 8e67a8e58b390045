"""The training loop: transformers' Trainer, validated by answering."""

import json
import logging
import math
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from statistics import fmean
from typing import Any

import torch
from transformers import PrinterCallback, Trainer, TrainerCallback, TrainingArguments

from readreel import progress
from readreel.errors import ModelError
from readreel.evaluation.metrics import accuracy
from readreel.models.local.hardware import is_out_of_memory, pick_dtype
from readreel.trained.baseline import Baseline, Sample
from readreel.trained.checkpoint import keep_if_best
from readreel.trained.recipes import Recipe

log = logging.getLogger(__name__)

RESUME = "resume"  # the folder of Trainer's own state, which goes when the run ends


def fit(
    model: Baseline, recipe: Recipe, taught: Sequence[Sample], held: Sequence[Sample], out: Path, device: torch.device
) -> None:
    steps = recipe.length(len(taught))
    arguments = TrainingArguments(
        output_dir=str(out / RESUME),
        max_steps=steps,
        per_device_train_batch_size=recipe.batch_size,
        max_grad_norm=recipe.largest_gradient,
        seed=recipe.seed,
        use_cpu=device.type == "cpu",
        bf16=device.type == "cuda" and pick_dtype("auto", device) == torch.bfloat16,
        save_steps=math.ceil(steps / recipe.checks),
        save_total_limit=1,
        logging_strategy="no",
        remove_unused_columns=False,
        dataloader_pin_memory=False,
        disable_tqdm=True,
        report_to="none",
    )
    arguments._n_gpu = min(1, arguments.n_gpu)  # Trainer would otherwise multiply the batch by the number of GPUs
    groups = model.to(device).parameter_groups(recipe.learning_rate)
    optimizer = torch.optim.AdamW(groups, weight_decay=recipe.weight_decay, fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(optimizer, lambda step: recipe.rate(step / steps))
    with progress.task("Training", steps) as report:
        checks = _Checks(model, held, out, report)
        trainer = Trainer(
            model,
            arguments,
            data_collator=lambda samples: {"samples": samples},
            train_dataset=taught,
            optimizers=(optimizer, schedule),
            callbacks=[checks],
        )
        trainer.remove_callback(PrinterCallback)
        try:
            with model.register_forward_hook(checks.on_loss):
                trainer.train(resume_from_checkpoint=_latest_whole(out / RESUME))
        except RuntimeError as error:
            if is_out_of_memory(error):
                raise ModelError("training ran out of memory: give a smaller --batch-size") from error
            raise


class _Checks(TrainerCallback):  # type: ignore[misc]
    """Validates, and keeps the best weights, before each time that Trainer saves."""

    def __init__(self, model: Baseline, held: Sequence[Sample], out: Path, report: progress.Report) -> None:
        self._model, self._held, self._out, self._report = model, held, out, report
        self._losses: list[float] = []

    def on_loss(self, _model: Any, _inputs: Any, loss: torch.Tensor) -> dict[str, torch.Tensor]:
        self._losses.append(loss.item())
        if not math.isfinite(self._losses[-1]):
            raise ModelError("the loss is no longer a number: train again with a lower --learning-rate")
        return {"loss": loss}

    def on_step_end(self, args: Any, state: Any, control: Any, **_: Any) -> None:
        if control.should_save:
            score = self._accuracy() if self._held else 0.0
            validated = f", validation accuracy {score:.1f}" if self._held else ""
            log.info("Step %d of %d: loss %.3f%s", state.global_step, state.max_steps, fmean(self._losses), validated)
            self._losses.clear()
            keep_if_best(self._model, self._out, score)
        self._report(state.global_step)

    @torch.no_grad()
    def _accuracy(self) -> float:
        self._model.eval()  # Trainer sets it back at each step
        samples = progress.counted(self._held, "Validating", len(self._held))
        return 100 * fmean(accuracy(self._model.answer(sample).text, sample.answers) for sample in samples)


def _latest_whole(folder: Path) -> str | None:
    """Trainer writes its state file last, so a save that was cut short has none that parses."""
    saves = {}
    for path in folder.glob("checkpoint-*/trainer_state.json"):
        with suppress(ValueError):
            saves[json.loads(path.read_bytes())["global_step"]] = str(path.parent)
    if saves:
        log.info("Resuming from step %d", max(saves))
    return saves[max(saves)] if saves else None
