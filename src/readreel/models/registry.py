"""Which model to run, and on which engine."""

import logging
import shutil
from collections.abc import Sequence
from functools import cached_property
from typing import Any

from readreel import cache, extras
from readreel.errors import ModelUnavailableError, ReadreelError, UsageError, first_line
from readreel.models.protocol import Encoded, Picture, Prompt, Rater, Reply, VisionLanguageModel
from readreel.processor import is_x86
from readreel.settings import Settings

log = logging.getLogger(__name__)

SMALL_MODEL = "HuggingFaceTB/SmolVLM2-500M-Video-Instruct"
GPU_MODEL = "Qwen/Qwen3-VL-4B-Instruct"
GPU_MODEL_MEMORY = 11_500_000_000  # what an idle 12 GB card has free


class Lazy:
    """A model that loads when first asked for something."""

    def __init__(self, name: str, settings: Settings) -> None:
        self.name, self.settings = name, settings

    @cached_property
    def _model(self) -> VisionLanguageModel:
        try:
            return _load(self.name, self.settings)
        except ReadreelError:
            raise
        except MemoryError as error:
            raise ModelUnavailableError(f"{self.name} does not fit in memory: choose a smaller model") from error
        except Exception as error:  # a checkpoint can be wrong in more ways than its loaders name
            raise ModelUnavailableError(
                f"cannot load {self.name} ({first_line(error)}): choose another model"
            ) from error

    def encode(self, pictures: Sequence[Picture]) -> list[Encoded]:
        return self._model.encode(pictures)

    def generate(self, prompts: Sequence[Prompt]) -> list[Reply]:
        return self._model.generate(prompts)

    def choose(self, prompts: Sequence[Prompt], options: Sequence[str]) -> list[list[float]]:
        return self._model.choose(prompts, options)


def rater_of(model: VisionLanguageModel) -> Rater | None:
    loaded = model._model if isinstance(model, Lazy) else model
    return loaded if isinstance(loaded, Rater) else None


def named_model(name: str, settings: Settings) -> Lazy:
    """The model of that name, or for an empty name the default for this hardware."""
    if settings.base_url and not name:
        raise UsageError(f"which model on {settings.base_url}? Name it with --model")
    if not name:
        name = GPU_MODEL if (_gpu_memory(settings) or 0) >= GPU_MODEL_MEMORY else SMALL_MODEL
    return Lazy(name, settings)


def _load(name: str, settings: Settings) -> VisionLanguageModel:
    if settings.base_url:
        from readreel.models.remote import RemoteModel

        log.info("Using %s at %s", name, settings.base_url)
        return RemoteModel(name, settings)
    from readreel.models.hub import check_fits_as_float32, configuration, fetch

    if extras.missing("torch"):
        _check_runs_without_torch(name, settings)
    gpu_memory = _gpu_memory(settings)
    folder = fetch(name, gpu_memory)
    log.info("Using %s", name)
    is_whole = (folder / "model.safetensors").is_file()
    if not gpu_memory and _prefers_openvino(settings) and _has_fast_path(configuration(str(folder))) and is_whole:
        from readreel.models.smolvlm.model import SmolVLM

        return SmolVLM(folder)
    extras.require("torch", name, ModelUnavailableError)
    from readreel.models.local.hardware import pick_device, pick_dtype
    from readreel.models.local.model import LocalModel

    if pick_dtype(settings.precision, pick_device(settings.device)).itemsize == 4:
        check_fits_as_float32(name, folder, gpu_memory)
    return LocalModel.load(folder, settings.device, settings.precision, settings.trust_remote_code)


def _check_runs_without_torch(name: str, settings: Settings) -> None:
    """Before gigabytes are downloaded in vain."""
    from readreel.models.hub import configuration

    if not _prefers_openvino(settings):
        option = f"--device {settings.device}" if settings.precision == "auto" else f"--precision {settings.precision}"
        extras.require("torch", option, ModelUnavailableError)
    if name != SMALL_MODEL and not _has_fast_path(configuration(name)):
        extras.require("torch", name, ModelUnavailableError)
    if _has_gpu_driver(settings) and not cache.remembers(told := "the user knows that torch would use the GPU"):
        cache.remember(told)
        log.info("Running on the processor. To use the GPU, add the `torch` extra: %s", extras.install_line("torch"))


def _prefers_openvino(settings: Settings) -> bool:
    """On Arm OpenVINO has few 8-bit kernels and cannot use Apple's GPU, so there an installed torch comes first."""
    suits = settings.device in ("auto", "cpu") and settings.precision == "auto"
    return suits and (is_x86() or bool(extras.missing("torch")))


def _has_fast_path(config: dict[str, Any]) -> bool:
    sizes = {"head_dim", "hidden_size", "num_attention_heads", "num_key_value_heads", "num_hidden_layers", "rope_theta"}
    return (
        config.get("model_type") == "smolvlm"
        and config.get("torch_dtype") == "float32"
        and sizes <= config["text_config"].keys()
    )


def _has_gpu_driver(settings: Settings) -> bool:
    return settings.device in ("auto", "cuda") and bool(shutil.which("nvidia-smi") or shutil.which("rocm-smi"))


def _gpu_memory(settings: Settings) -> int | None:
    """What is free on the GPU, if there is one to use."""
    # Importing torch takes seconds, so first see whether there is a driver at all.
    if not _has_gpu_driver(settings) or extras.missing("torch"):
        return None
    import torch

    from readreel.models.local.hardware import has_cuda

    return int(torch.cuda.mem_get_info()[0]) if has_cuda() else None
