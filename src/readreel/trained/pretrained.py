"""Starting points from the hub or a folder."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

import transformers
from torch import Tensor

from readreel.errors import ModelUnavailableError, ReadreelError, UsageError, first_line
from readreel.models.hub import fetch

Config = dict[str, Any]

_CLASSES = {"bert": "BertForMaskedLM", "vit": "ViTModel", "git": "GitForCausalLM", "detr": "DetrForObjectDetection"}
# The published video GITs keep a misspelling that transformers has dropped, and would lose those weights in silence.
_RENAMED = {"git": {"img_temperal_embedding": "img_temporal_embedding"}}


class Pretrained(NamedTuple):
    model: Any
    weights: dict[str, Tensor]  # only those that its files hold
    colours: list[list[float]]  # the mean and deviation by which it expects pictures to be normalised

    @property
    def config(self) -> Config:
        return {name: value for name, value in self.model.config.to_dict().items() if not name.startswith("_")}


def pretrained(name: str, *families: str) -> Pretrained:
    folder = fetch(name)
    with loading(name):
        family = json.loads((folder / "config.json").read_bytes()).get("model_type")
        if family not in families:
            raise UsageError(f"{name} is a {family} model: name a {families[0].upper()} model in its place")
        model, report = getattr(transformers, _CLASSES[family]).from_pretrained(
            folder, dtype="float32", use_safetensors=True, key_mapping=_RENAMED.get(family), output_loading_info=True
        )
        processor = folder / "preprocessor_config.json"
        stated = json.loads(processor.read_bytes()) if processor.exists() else {}
    weights = {key: value for key, value in model.state_dict().items() if key not in report["missing_keys"]}
    if len(weights) < len(report["missing_keys"]):
        raise ModelUnavailableError(f"{name} lacks most of a {family.upper()} model's weights: name another")
    colours = [stated.get(key, [0.5] * 3) for key in ("image_mean", "image_std")]
    return Pretrained(model, weights, colours)


def tokenizer_of(name: str) -> Any:
    with loading(name):
        return transformers.BertTokenizer.from_pretrained(fetch(name)).backend_tokenizer


@contextmanager
def loading(name: object) -> Iterator[None]:
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    try:
        yield
    except (ReadreelError, MemoryError):
        raise
    except Exception as error:  # a checkpoint can be wrong in more ways than its loaders name
        raise ModelUnavailableError(f"cannot load {name} ({first_line(error)}): name another, or restore it") from error
