"""The device and precision that this hardware does well."""

import logging
from collections.abc import Callable
from functools import cache

import torch

from readreel.errors import ModelUnavailableError, first_line

log = logging.getLogger(__name__)


def pick_device(wanted: str) -> torch.device:
    checks: dict[str, Callable[[], bool]] = {
        "cuda": has_cuda,
        "mps": torch.backends.mps.is_available,
        "cpu": lambda: True,
    }
    if wanted == "auto":
        return torch.device(next(name for name, is_usable in checks.items() if is_usable()))
    if not checks[wanted]():
        raise ModelUnavailableError(f"torch finds no {wanted} device here that it can use: leave --device out")
    return torch.device(wanted)


def has_cuda() -> bool:
    return torch.cuda.is_available() and _runs_a_kernel()


@cache
def _runs_a_kernel() -> bool:
    """torch calls a GPU available even if it was built with no kernels for that architecture."""
    try:
        torch.ones(1, device="cuda").item()
    except RuntimeError as error:
        log.warning("torch cannot use the GPU (%s): free it, or install a torch built for it", first_line(error))
        return False
    return True


def pick_dtype(wanted: str, device: torch.device) -> torch.dtype:
    if wanted != "auto":
        return {"float32": torch.float32, "bfloat16": torch.bfloat16, "float16": torch.float16}[wanted]
    if device.type == "cuda":
        return torch.bfloat16 if torch.cuda.is_bf16_supported(including_emulation=False) else torch.float16
    if device.type == "mps":
        return torch.bfloat16 if torch.backends.mps.is_macos_or_newer(14, 0) else torch.float32
    # Emulated bf16 is three times slower than fp32.
    return torch.bfloat16 if torch.cpu._is_avx512_bf16_supported() else torch.float32


def is_out_of_memory(error: BaseException) -> bool:
    """Only CUDA has an exception of its own for this."""
    phrases = "out of memory", "can't allocate memory"
    return isinstance(error, torch.OutOfMemoryError | MemoryError) or any(phrase in str(error) for phrase in phrases)
