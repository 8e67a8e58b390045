"""Whether a sign is of a kind that is given in plain words."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from PIL import Image

from readreel.index.identity import file_state
from readreel.models import Encoded, Prompt, VisionLanguageModel
from readreel.models.embedder import Embedder
from readreel.models.registry import Lazy
from readreel.numerals import shape
from readreel.queries.hunches import Hunches
from readreel.queries.kinds import one_of
from readreel.scan.assembly import GLIMPSE
from readreel.timeline import Sign
from readreel.views.gallery import Gallery
from readreel.views.view import READING, View
from readreel.words import fold

LONGEST_READING = 80  # characters: more cost time, and seldom change the kind
QUESTION = READING + "Is this text {one}? Answer yes or no."
SETTING = "Is there {setting} in this picture? Answer yes or no."
SETTING_LEAN = 0.6  # log-odds: higher rules out more scenes, and with them more true signs
MOST_SWAY = 0.8  # the most that words count for against a verdict
FIRM_NO = -2.0  # the log-odds that a blank should get: lower corrects more
GLIMPSE_DOUBT = 0.5  # log-odds: higher drops more scraps, and more brief signs
LEAN_ON_SIGNS = 1.5  # times the lean on a blank: higher lists fewer wrong rows, and fewer right ones


@dataclass(frozen=True)
class Judge:
    """`identity` changes whenever the model does. Without one, its verdicts are not kept."""

    kind: str
    model: VisionLanguageModel
    embedder: Embedder
    identity: str | None = None

    @cached_property
    def hunches(self) -> Hunches:
        return Hunches(self.kind, self.embedder)

    def sees(self, setting: str, view: View, gallery: Gallery) -> float:
        """The model's log-odds that the view shows such a thing as "a road"."""
        [verdict] = self._log_odds([Prompt(SETTING.format(setting=setting), gallery.pictures([view]))])
        return verdict - SETTING_LEAN

    def verdicts(self, views: Sequence[View], gallery: Gallery) -> list[float]:
        """The model's log-odds that each is of the kind."""
        readings = [view.reading.replace("\n", ", ")[:LONGEST_READING] for view in views]
        return [verdict - self._lean for verdict in self._asked(readings, gallery.pictures(views))]

    @cached_property
    def _lean(self) -> float:
        """A small model leans to yes, more for some kinds than others. Failing to reject a blank shows how much."""
        [blank] = self._asked(["N/A"], self.model.encode([Image.new("RGB", (64, 64), "grey")]))
        return LEAN_ON_SIGNS * max(0.0, blank - FIRM_NO)

    def _asked(self, readings: Sequence[str], pictures: Sequence[Encoded]) -> list[float]:
        questions = (QUESTION.format(lines=reading, one=one_of(self.kind)) for reading in readings)
        return self._log_odds([Prompt(text, [picture]) for text, picture in zip(questions, pictures, strict=True)])

    def _log_odds(self, prompts: Sequence[Prompt]) -> list[float]:
        return [math.log((yes + 1e-9) / (no + 1e-9)) for yes, no in self.model.choose(prompts, ["yes", "no"])]


def series_of(kind: str, reading: str) -> str | None:
    """What readings that differ only in their numbers share, unless the numbers may decide."""
    if re.search(r"\d", kind) or not re.search("[a-z]{2}", fold(reading)):
        return None
    return shape(fold(reading))


def score(verdict: float, chance: float, sign: Sign, is_photo: bool) -> float:
    """`chance` is by the words alone. A glimpse is often a scrap of some other sign, so it needs a firmer yes."""
    glimpsed = sign.sightings == 1 and sign.end - sign.start < GLIMPSE and not is_photo
    chance = min(max(chance, 1 - MOST_SWAY), MOST_SWAY)
    return 1 / (1 + (1 / chance - 1) * math.exp(GLIMPSE_DOUBT * glimpsed - verdict))


def model_identity(model: VisionLanguageModel) -> str | None:
    """None for a caller's own object, since nothing says when that has changed."""
    if not isinstance(model, Lazy):
        return None
    settings = model.settings
    files = sorted(path for path in Path(model.name).expanduser().glob("*") if path.is_file() and path.stat().st_size)
    return repr((model.name, settings.base_url, settings.device, settings.precision, *map(file_state, files)))
