"""Whether a sign is of a kind that is given in plain words."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from readreel.errors import UsageError
from readreel.index.identity import file_state
from readreel.methods.tracked.gallery import Gallery
from readreel.methods.tracked.views import View
from readreel.models import Prompt, VisionLanguageModel
from readreel.models.embedding import Embedder
from readreel.models.loading import Lazy
from readreel.settings import Settings
from readreel.words import printable, words

LONGEST_KIND = 200  # characters
LONGEST_READING = 80


@dataclass(frozen=True)
class Judge:
    """`identity` changes whenever the model does. Without one, scores are not kept."""

    kind: str
    model: VisionLanguageModel
    embedder: Embedder
    identity: str | None = None

    def scores(self, views: Sequence[View], gallery: Gallery) -> list[float]:
        readings = [" ".join(view.reading.split())[:LONGEST_READING] for view in views]
        prompts = [
            Prompt(f'Is "{reading}" a {self.kind.removesuffix("s")}?', [picture])
            for reading, picture in zip(readings, gallery.pictures(views), strict=True)
        ]
        return [yes for yes, _ in self.model.choose(prompts, ["yes", "no"])]


def checked_kind(kind: str) -> str:
    if len(kind) > LONGEST_KIND:
        raise UsageError(f"the kind has {len(kind):,} characters: keep it under {LONGEST_KIND}")
    if not words(kind):
        raise UsageError('the kind has no words: give one such as "speed limit signs"')
    return " ".join(printable(kind).split())


def model_identity(model: VisionLanguageModel, settings: Settings) -> str | None:
    """None for a caller's own object, since nothing says when that has changed."""
    if not isinstance(model, Lazy):
        return None
    files = sorted(path for path in Path(model.name).expanduser().glob("*") if path.is_file() and path.stat().st_size)
    return repr((model.name, settings.base_url, settings.device, settings.precision, *map(file_state, files)))
