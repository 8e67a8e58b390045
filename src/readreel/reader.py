"""The one façade that the command, the evaluation runner and users' programs call."""

import math
import os
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from readreel import progress
from readreel.answer import Answer
from readreel.cluster import on_ray
from readreel.errors import DataError, ReadreelError, UsageError, VideoError
from readreel.exports.markdown import markdown
from readreel.geometry import Box
from readreel.index.clip import Clip
from readreel.index.identity import file_state
from readreel.index.index import Index
from readreel.methods.protocol import Method
from readreel.methods.registry import named_method
from readreel.models import VisionLanguageModel
from readreel.models.embedder import Embedder
from readreel.models.registry import named_model
from readreel.queries.hits import Found
from readreel.queries.kinds import checked_kind
from readreel.queries.search import Search
from readreel.queries.subtitles import Subtitles, subtitles_of
from readreel.scan.spotter import TextSpotter
from readreel.settings import Settings
from readreel.timecodes import parse_time
from readreel.timeline import Timeline
from readreel.video import Video
from readreel.video.folders import AnyPaths, videos_in

if TYPE_CHECKING:
    from readreel.queries.judge import Judge
    from readreel.queries.series import Series
    from readreel.queries.text import Transcript

FilePath = str | os.PathLike[str]
Time = float | str | None
Result = TypeVar("Result")

LONGEST_QUESTION = 2000  # characters


@dataclass(frozen=True)
class _Recipe:
    """Makes a reader in any process. The key travels here because Ray's dashboard shows a `runtime_env`."""

    arguments: dict[str, Any]
    keys: dict[str, str] = field(repr=False)

    def __call__(self) -> "Reader":
        os.environ.update(self.keys)
        return Reader(**self.arguments)


class Reader:
    """Answers questions about videos. Models load when first needed, and work on a video serves its later questions.

    `method`, `model` and `spotter` are names, or objects that fit the protocols. Other keywords are `Settings`.
    One reader serves one thread at a time.
    """

    def __init__(
        self,
        method: str | Method | None = None,
        model: str | os.PathLike[str] | VisionLanguageModel | None = None,
        spotter: str | TextSpotter | None = None,
        **settings: Any,
    ) -> None:
        if isinstance(spotter, str) and spotter != "ppocr":
            raise UsageError(f"there is no spotter {spotter!r}: choose ppocr, or pass an object")
        for part in (method, model, spotter):
            if isinstance(part, type):
                raise UsageError(f"{part.__name__} is a class: pass an object of it, as {part.__name__}()")
        self.settings = Settings.load(method=_name_of(method), model=_name_of(model), **settings)
        parts: dict[str, Any] = {"method": method, "model": model, "spotter": spotter}
        self._objects: dict[str, Any] = {
            role: part for role, part in parts.items() if not isinstance(part, str | os.PathLike | None)
        }
        vars(self).update(self._objects)  # in place of the properties that would make them
        self._latest: dict[object, Clip] = {}
        self._judge: Judge | None = None

    @cached_property
    def method(self) -> Method:
        """Made when first needed, so that what asks no question works whatever the settings name."""
        return named_method(self.settings)

    @cached_property
    def model(self) -> VisionLanguageModel:
        return named_model(self.settings.model, self.settings)

    @property
    def model_name(self) -> str:
        """A method that answers with a model of its own names that."""
        return getattr(self.method, "model_name", None) or _name_of(self.model) or ""

    @cached_property
    def spotter(self) -> TextSpotter:
        from readreel.scan.ppocr import PPOCR

        return PPOCR(self.settings.recogniser)

    @cached_property
    def index(self) -> Index:
        folder = Path(self.settings.index).expanduser() if self.settings.index else None
        if not self.settings.ocr:
            return Index(self.spotter, self.settings.fast, folder)
        from readreel.scan.supplied import SuppliedText

        return Index(self.spotter, supplied=SuppliedText(Path(self.settings.ocr).expanduser()).scan)

    @property
    def recipe(self) -> Callable[[], "Reader"]:
        """Makes a reader like this one in another process. Once this has chosen its model, that and its key go too."""
        if "model" not in vars(self):
            return _Recipe(vars(self.settings) | self._objects, {})
        chosen = {"model": self.settings.model or _name_of(self.model)}
        return _Recipe(vars(self.settings) | chosen | self._objects, self.settings.key_variables())

    def with_settings(self, **changes: Any) -> "Reader":
        """A reader with other settings, which shares whichever of this one's parts and work they leave valid."""
        old, new = self.settings, self.settings.changed(**changes)
        renamed = {name for name in ("method", "model") if getattr(old, name) != getattr(new, name)}
        other = Reader(**vars(new) | {role: part for role, part in self._objects.items() if role not in renamed})
        other.method  # noqa: B018 (a wrong name is refused now)
        of_model = ("Model", "Server") if old.base_url or new.base_url else ("Model",)
        same_model, same_index = (old.group(*each) == new.group(*each) for each in (of_model, ("Scan", "OCR")))
        if same_model:
            other.model, other._judge = self.model, self._judge
        if old.recogniser == new.recogniser:
            other.spotter = self.spotter
        if same_index:
            other.index = self.index
        if same_model and same_index:
            other._latest = self._latest
        return other

    def scan(
        self, video: FilePath, start: Time = None, end: Time = None, region: Sequence[float] | None = None
    ) -> Timeline:
        """All the text in a video, or in the `region` (x1, y1, x2, y2) of it."""
        return self.index.scan(Path(video), *_part(start, end, region))

    def scan_each(self, videos: Sequence[Path], ray: bool = False, **part: Any) -> Iterator[Timeline | ReadreelError]:
        """Each video's scan, or what is wrong with it. `part` is as for `scan`. On Ray they come as they finish."""
        _part(**part)  # a wrong one is refused once, and not for each video
        for video, result in self._spread(videos, lambda reader, video: reader.scan(video, **part), ray):
            yield replace(result, video=str(video)) if isinstance(result, Timeline) else result

    def _spread(
        self, videos: Sequence[Path], work: Callable[["Reader", Path], Result], ray: bool
    ) -> Iterator[tuple[Path, Result | ReadreelError]]:
        if not videos:
            raise VideoError("there are no videos or photos there: name other folders, or the files themselves")
        if not ray:
            passing = (VideoError, UsageError, DataError) if len(videos) > 1 else (VideoError,)
            for video in progress.counted(videos, "Videos", len(videos)) if len(videos) > 1 else videos:
                try:
                    yield video, work(self, video)
                except passing as error:
                    yield video, error
            return
        named = {video.absolute(): video for video in videos}
        for video, result in progress.counted(on_ray(self.recipe, work, list(named)), "Videos", len(named)):
            unnamed = isinstance(result, ReadreelError) and str(video) not in str(result)
            yield named[video], VideoError(f"{video}: {result}") if unnamed else result

    def search(self, query: str, *paths: FilePath | AnyPaths, regex: bool = False, overlays: bool = False) -> Found:
        """Looks in videos and folders, scanning what is not yet indexed. A bad file is an entry in `errors`."""
        wanted, videos = Search(query, regex, overlays), videos_in(paths)

        def look_in(reader: Reader, video: Path) -> Found:
            catalogue = reader.index.catalogue(video)
            return Found(list(wanted.hits(catalogue, str(video))), catalogue.warnings, [])

        found = self._gathered(videos, look_in)
        found.hits.sort(key=lambda hit: (-hit.score, hit.video, hit.start))
        return found

    def find(self, kind: str, *paths: FilePath | AnyPaths, min_score: float = 0.5, ray: bool = False) -> Found:
        """Every sign of a `kind`, given in plain words, in the order passed. A bad file is an entry in `errors`."""
        kind = checked_kind(kind)
        if not 0 <= min_score <= 1:
            raise UsageError(f"min_score is {min_score}: give a value from 0 to 1")
        if ray:
            self.model  # noqa: B018 (chosen here, or each worker would choose by its own hardware)
        return self._gathered(videos_in(paths), lambda reader, video: reader._listing(kind, video, min_score), ray)

    def _gathered(self, videos: Sequence[Path], work: Callable[["Reader", Path], Found], ray: bool = False) -> Found:
        found, results = Found([], [], []), dict(self._spread(videos, work, ray))
        for video in videos:
            if isinstance(result := results[video], ReadreelError):
                found.errors.append(result)
            else:
                found.hits.extend(replace(row, video=str(video)) if ray else row for row in result.hits)
                found.warnings.extend(f"{video}: {warning}" for warning in result.warnings)
        return found

    def _listing(self, kind: str, video: Path, min_score: float) -> Found:
        from readreel.queries.find import list_signs
        from readreel.queries.judge import Judge, model_identity

        judge = self._judge or Judge(kind, self.model, Embedder(), model_identity(self.model, self.settings))
        self._judge = judge if judge.kind == kind else replace(judge, kind=kind)
        return list_signs(self.clip(video), self._judge, min_score)

    def text(self, video: FilePath, at: Time = None) -> str:
        """The text on screen `at` a time, laid out as shown. Without a time, Markdown with a section for each slide."""
        if at is None:
            return markdown(self.transcript(video).sections)
        return "".join(section.text for section in self.transcript(video, at).sections)

    def transcript(self, video: FilePath, at: Time = None) -> "Transcript":
        """What `text` gives, as sections with their times, and with any warnings about the file."""
        from readreel.queries.text import transcribe

        return transcribe(self.clip(video), None if at is None else parse_time(at))

    def subtitles(self, video: FilePath, region: Sequence[float] | None = None) -> Subtitles:
        """The cues that are burned into the picture, or into a `region` of it."""
        return subtitles_of(self.scan(video, region=region))

    def series(self, video: FilePath, what: str = "", region: Sequence[float] | None = None) -> "Series":
        """A value over time: the one that is named in plain words, or the one in `region` (x1, y1, x2, y2)."""
        from readreel.queries.series import follow_value

        return follow_value(self.clip(video), what, _part(region=region)[2])

    def ask(self, video: FilePath, question: str, start: Time = None, end: Time = None) -> Answer:
        """`start` and `end` are seconds or "m:ss"."""
        question, method = checked_question(question), self.method
        clip = self.clip(video, start, end)
        answer = method.answer(clip, question, self.model)
        warnings = tuple(dict.fromkeys([*clip.video.warnings, *answer.warnings]))
        return replace(answer, question=question, method=self.settings.method, model=self.model_name, warnings=warnings)

    def clip(self, video: FilePath, start: Time = None, end: Time = None) -> Clip:
        """That part of the video, with the work already done on it if it is the latest one and has not changed."""
        times = [None if time is None else parse_time(time) for time in (start, end)]
        key = os.fspath(video), file_state(video), *times
        if key not in self._latest:
            opened = Video(video)
            self._latest.clear()
            self._latest[key] = Clip(opened, self.index, *opened.span(*times))
        return self._latest[key]


def _part(
    start: Time = None, end: Time = None, region: Sequence[float] | None = None
) -> tuple[float, float, Box | None]:
    try:
        box = None if region is None else Box(*map(float, region))
    except (TypeError, ValueError):
        box = Box(0, 0, 0, 0)
    if box and not 0 < box.area < math.inf:
        raise UsageError("the region is no box: give x1,y1,x2,y2 in pixels, the top left corner first")
    return parse_time(start or 0), math.inf if end is None else parse_time(end), box


def checked_question(question: str) -> str:
    if not isinstance(question, str):
        raise UsageError(f"the question is a {type(question).__name__}: give the video, and then one question as text")
    if not question.strip():
        raise UsageError("the question is empty: ask something about the video")
    if len(question) > LONGEST_QUESTION:
        raise UsageError(f"the question has {len(question):,} characters: keep it under {LONGEST_QUESTION:,}")
    return question.strip().encode(errors="replace").decode()


def _name_of(part: object) -> str | None:
    if part is None or isinstance(part, str):
        return part
    return str(part) if isinstance(part, os.PathLike) else str(getattr(part, "name", type(part).__name__))
