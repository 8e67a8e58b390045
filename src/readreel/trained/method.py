"""A checkpoint as a method."""

from functools import cached_property
from pathlib import Path

import torch

from readreel import cache
from readreel.answer import Answer, Evidence
from readreel.errors import DataError
from readreel.geometry import Box
from readreel.index.clip import Clip
from readreel.index.identity import content_digest
from readreel.models import VisionLanguageModel
from readreel.models.local.hardware import pick_device
from readreel.reader import FilePath
from readreel.trained import checkpoint
from readreel.trained.baseline import Baseline, Sample
from readreel.trained.features import Extractor, feature_files
from readreel.views.samples import spread


class Trained:
    """`model_name` names the model and these very weights, so that a run cannot resume with others.

    `fingerprint` is the rest of what decides an answer.
    """

    def __init__(self, folder: FilePath, device: str = "auto") -> None:
        self.name, self._folder, self._device = str(folder), Path(folder).expanduser().absolute(), device
        manifest = checkpoint.Manifest.read(self._folder)
        if manifest.spec.get("pretraining"):
            raise DataError(f"{folder} is only pretrained, and cannot answer: train again with --start {folder}")
        digest = content_digest(checkpoint.weights_in(self._folder), cache.folder("index"))
        self.model_name = f"{manifest.kind}-{digest[:12]}"
        tokenizer = self._folder / checkpoint.TOKENIZER
        self.fingerprint = self.model_name, manifest.spec, tokenizer.read_bytes() if tokenizer.is_file() else None
        self._warnings = () if manifest.finished else (f"the training of {folder} has not finished",)

    @cached_property
    def _loaded(self) -> tuple[Baseline, Extractor]:
        baseline = checkpoint.load(self._folder).to(pick_device(self._device)).eval()
        return baseline, baseline.extractor(baseline.device)

    def answer(self, clip: Clip, question: str, model: VisionLanguageModel) -> Answer:
        baseline, extractor = self._loaded
        times, whole = spread(clip, baseline.frames), clip.video.bounds
        with torch.no_grad():
            frames = feature_files(extractor, clip, times, "encodings")
            guess = baseline.answer(Sample(question, frames))
        cache.make_room(frames)
        shares = guess.box or Box(0, 0, 1, 1)
        box = Box(*(share * side for share, side in zip(shares, whole[2:] * 2, strict=True)))
        shown = dict.fromkeys(times) if guess.frame is None else [times[guess.frame]]
        evidence = tuple(Evidence(time, box, guess.copied) for time in shown)
        return Answer(guess.text, guess.confidence, evidence, guess.declined, warnings=self._warnings)
