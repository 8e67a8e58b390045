"""The recogniser for a script, fetched from RapidOCR's collection the first time that it is named."""

import logging
from pathlib import Path

from readreel import cache
from readreel.errors import ModelUnavailableError
from readreel.safe_files import replacing
from readreel.scan.networks import WEIGHTS

BUILT_IN = WEIGHTS / "PP-OCRv6_rec_small.onnx"
# Our name for each, and RapidOCR's.
SCRIPTS = {
    "arabic": "arabic",
    "cyrillic": "cyrillic",
    "devanagari": "devanagari",
    "east-slavic": "eslav",
    "greek": "el",
    "korean": "korean",
    "latin": "latin",
    "tamil": "ta",
    "telugu": "te",
    "thai": "th",
}
LANGUAGES = {
    "arabic": "persian urdu",
    "cyrillic": "bulgarian serbian",
    "devanagari": "hindi marathi nepali",
    "east-slavic": "belarusian russian ukrainian",
    "korean": "hangul",
}


def recogniser_file(name: str) -> Path:
    """`name` is a script, a language written in one, or a file. No name means the built-in recogniser."""
    if not name:
        return BUILT_IN
    if (path := Path(name).expanduser()).is_file():
        return path
    for script in SCRIPTS:
        if name.lower() in (script, *LANGUAGES.get(script, "").split()):
            return _fetched(script)
    raise ModelUnavailableError(f"there is no recogniser at {path}: name an .onnx file, or one of {', '.join(SCRIPTS)}")


def published(script: str) -> tuple[str, str]:
    """The address of its weights, and their SHA-256."""
    from omegaconf import OmegaConf

    table = OmegaConf.load(WEIGHTS.parent / "default_models.yaml")
    entry = OmegaConf.select(table, f"onnxruntime.PP-OCRv5.rec.{SCRIPTS[script]}_PP-OCRv5_rec_mobile")
    return entry.model_dir, entry.SHA256


def _fetched(script: str) -> Path:
    from rapidocr.utils.download_file import DownloadFile, DownloadFileException, DownloadFileInput

    address, digest = published(script)
    path = cache.root() / "recognisers" / address.rpartition("/")[2]
    if path.is_file() and DownloadFile.check_file_sha256(path, digest):
        return path
    failure, remedy = f"cannot download the {script} recogniser", f"try again, or save {address} as {path}"
    quiet = logging.Logger(__name__, logging.CRITICAL)  # the error below says it all
    cache.made(path.parent)
    with replacing(path) as draft:
        try:
            DownloadFile.run(DownloadFileInput(address, draft, quiet))
        except (DownloadFileException, OSError) as error:
            raise ModelUnavailableError(f"{failure} ({type(error.__cause__ or error).__name__}): {remedy}") from error
        if not DownloadFile.check_file_sha256(draft, digest):  # RapidOCR checks only a file that was there before
            raise ModelUnavailableError(f"{failure} (its checksum is wrong): {remedy}")
    return path
