"""A checkpoint folder: what the model is, its tokenizer, and the best weights so far."""

from pathlib import Path
from typing import Any

import transformers
from pydantic import BaseModel, ValidationError
from safetensors import safe_open
from safetensors.torch import load_file, save_file
from tokenizers import Tokenizer

from readreel.errors import DataError
from readreel.evaluation.files import read_text, write_json
from readreel.safe_files import replacing, write_text
from readreel.trained.baseline import Baseline
from readreel.trained.git import Git
from readreel.trained.m4c import M4C
from readreel.trained.pretrained import loading
from readreel.trained.singularity import Singularity

FORMAT_VERSION = 1
MANIFEST, TOKENIZER, WEIGHTS = "checkpoint.json", "tokenizer.json", "model.safetensors"
KINDS: dict[str, type[Baseline]] = {"m4c": M4C, "singularity": Singularity, "git": Git}


class _Versioned(BaseModel):
    format: int


class Manifest(_Versioned):
    """`run` is all that decides the weights, so that only the same run may resume."""

    kind: str
    finished: bool = False
    transformers: str = transformers.__version__
    run: dict[str, Any]
    spec: dict[str, Any]

    @classmethod
    def read(cls, folder: Path) -> "Manifest":
        if not (folder / MANIFEST).is_file():
            raise DataError(f"{folder} is not a checkpoint (it has no {MANIFEST}): name the --out of `readreel train`")
        text = read_text(folder / MANIFEST)
        try:
            newer = _Versioned.model_validate_json(text).format > FORMAT_VERSION
            if newer or (manifest := cls.model_validate_json(text)).kind not in KINDS:
                raise DataError(f"{folder} was written by a newer readreel: upgrade to use it")
        except ValidationError as error:
            raise DataError(f"{folder / MANIFEST} is damaged, or is not readreel's: name another folder") from error
        return manifest

    def write(self, folder: Path) -> None:
        write_json(folder / MANIFEST, self.model_dump())


def load(folder: Path) -> Baseline:
    manifest = Manifest.read(folder)
    with loading(f"{folder}, written with transformers {manifest.transformers}"):
        model = KINDS[manifest.kind](manifest.spec, Tokenizer.from_str(read_text(folder / TOKENIZER)))
        model.load_state_dict(load_file(weights_in(folder)))
    return model


def weights_in(folder: Path) -> Path:
    if not (folder / WEIGHTS).is_file():
        raise DataError(f"{folder} has no weights yet: run its `readreel train` command again, and it resumes")
    return folder / WEIGHTS


def keep_if_best(model: Baseline, folder: Path, accuracy: float) -> None:
    """The accuracy is stored in the same file as the weights, so that the two never disagree. Later wins a tie."""
    if (folder / WEIGHTS).exists():
        with safe_open(folder / WEIGHTS, "pt") as best:
            if float(best.metadata()["accuracy"]) > accuracy:
                return
    write_text(folder / TOKENIZER, model.tokenizer.to_str())
    with replacing(folder / WEIGHTS) as draft:
        save_file(model.state_dict(), draft, {"accuracy": repr(accuracy)})
