"""What an answer depends on besides its question and the settings, so that a stale one is not reused."""

from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from readreel import cache, progress
from readreel.errors import DataError, VideoError
from readreel.evaluation.fingerprints import fingerprint
from readreel.index.identity import content_digest
from readreel.models.registry import Lazy
from readreel.reader import Reader
from readreel.settings import BUILT_IN_METHODS

Sources = dict[str, str]


def sources_of(reader: Reader, videos: Mapping[str, Path]) -> dict[str, Sources]:
    """For each video, a digest of each thing that its answers come from."""
    settings, spotter = reader.settings, vars(reader).get("spotter")  # the default one is not loaded for this
    built_in = settings.method in BUILT_IN_METHODS and _is_ours(reader.method)
    models = () if settings.base_url else (settings.model, settings.scorer, settings.text_scorer)
    parts = {
        "method": None if built_in else reader.method,
        "model": None if isinstance(reader.model, Lazy) else reader.model,
        "spotter": None if _is_ours(spotter) else spotter,
        "model's files": [_contents(Path(name).expanduser()) for name in (*models, settings.recogniser) if name],
    }
    shared = {name: fingerprint(part) for name, part in parts.items() if part not in (None, [])}
    each = progress.counted(videos.items(), "Checking the videos", len(videos))
    return {name: shared | _of_video(reader, path) for name, path in each}


def _is_ours(part: object) -> bool:
    return type(part).__module__.startswith("readreel.")


def _of_video(reader: Reader, path: Path) -> Sources:
    sources = {"video": _digest(path)}
    if reader.settings.ocr:
        with suppress(DataError, VideoError):  # its questions fail with the cause
            sources["supplied OCR"] = fingerprint([(track.text, track.path) for track in reader.scan(path).tracks])
    return sources


def _contents(path: Path) -> list[str]:
    return [_digest(file) for file in (path, *sorted(path.glob("[!.]*"))) if file.is_file()]


def _digest(path: Path) -> str:
    try:
        return content_digest(path, cache.folder("index"))
    except VideoError:  # empty or unreadable, which whatever opens it reports
        return ""
