"""The one façade that the command, the evaluation runner and users' programs call."""

import math
import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from readreel.answer import Answer
from readreel.batch import OF_ONE_VIDEO, each_here, each_on_ray
from readreel.errors import ReadreelError, UsageError, VideoError
from readreel.exports.markdown import markdown
from readreel.geometry import Box
from readreel.index.clip import Clip
from readreel.index.identity import file_state
from readreel.index.index import Index
from readreel.index.latest import LatestClips, Span
from readreel.methods.folder import Round
from readreel.methods.protocol import Method
from readreel.models import VisionLanguageModel
from readreel.models.embedder import Embedder
from readreel.models.registry import named_model
from readreel.queries.hits import Found
from readreel.queries.kinds import checked_kind
from readreel.queries.meaning import Akin, Meaning
from readreel.queries.search import Search
from readreel.scan.efforts import FAST, THOROUGH
from readreel.scan.spotter import TextSpotter
from readreel.settings import Settings
from readreel.timecodes import parse_time
from readreel.timeline import Timeline
from readreel.video.pictures import Files, Source, Sources, is_collection

if TYPE_CHECKING:
    from readreel.live.watch import Watch
    from readreel.models.checkup import Checked
    from readreel.queries.judge import Judge
    from readreel.queries.series import Series
    from readreel.queries.subtitles import Subtitles
    from readreel.queries.text import Transcript

FilePath = str | os.PathLike[str]
Time = float | str | None
Region = Sequence[float | str] | None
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
        self._judge: Judge | None = None

    @cached_property
    def method(self) -> Method:
        """Made when first needed, so that what asks no question works whatever the settings name."""
        from readreel.methods.registry import named_method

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
    def _embedder(self) -> Embedder:
        return Embedder()

    @cached_property
    def index(self) -> Index:
        folder = Path(self.settings.index).expanduser() if self.settings.index else None
        if not self.settings.ocr:
            return Index(self.spotter, FAST if self.settings.fast else THOROUGH, folder)
        from readreel.scan.supplied import SuppliedText

        return Index(self.spotter, supplied=SuppliedText(Path(self.settings.ocr).expanduser()).scan)

    @cached_property
    def _clips(self) -> LatestClips:
        return LatestClips(self.index)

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
            other._clips = self._clips
        return other

    def scan(self, video: Source, start: Time = None, end: Time = None, region: Region = None) -> Timeline:
        """All the text in a video, or in the `region` (x1, y1, x2, y2) of it."""
        with Files() as files:
            timeline = self.index.scan(files.one(video), *_part(start, end, region))
            return replace(timeline, video=files.named(timeline.video))

    def scan_each(self, videos: Sequence[Path], ray: bool = False, **part: Any) -> Iterator[Timeline | ReadreelError]:
        """Each video's scan, or what is wrong with it. `part` is as for `scan`. On Ray they come as they finish."""
        _part(**part)  # a wrong one is refused once, and not for each video
        for video, result in self._spread(
            videos, lambda reader, video: reader.scan(video, **part), ray, self.index.threads
        ):
            yield replace(result, video=str(video)) if isinstance(result, Timeline) else result

    def _spread(
        self, videos: Sequence[Path], work: Callable[["Reader", Path], Result], ray: bool, threads: int = 1
    ) -> Iterator[tuple[Path, Result | ReadreelError]]:
        return each_on_ray(self.recipe, work, videos) if ray else each_here(partial(work, self), videos, threads)

    def search(
        self, query: str, *paths: Sources, regex: bool = False, overlays: bool = False, meaning: bool = False
    ) -> Found:
        """Looks in videos and folders, scanning what is not yet indexed. A bad file is an entry in `errors`.

        With `meaning`, texts that say it in other words follow those that hold the query.
        """
        if regex and meaning:
            raise UsageError("a regular expression has no meaning to search by: choose regex or meaning")
        wanted, akin = Search(query, regex, overlays), Meaning(query, self._embedder) if meaning else None

        def look_in(video: Path) -> Found:
            catalogue = self.index.catalogue(video)
            hits = [*wanted.hits(catalogue, str(video)), *(akin.hits(self.index.scan(video)) if akin else ())]
            return Found(hits, catalogue.warnings, [])

        with Files() as files:
            results = each_here(look_in, files.all(paths, self.index.standing_for), self.index.threads)
            found = Found.of(_named(result, video, files) for video, result in results)
        found.hits.sort(key=lambda hit: (isinstance(hit, Akin), -hit.score, hit.video, hit.start))
        return found

    def find(
        self,
        kind: str,
        *paths: Sources,
        min_score: float | None = None,
        ray: bool = False,
        gpx: FilePath | None = None,
        clock_offset: str | timedelta | None = None,
        gpx_start: str | float | datetime | None = None,
    ) -> Found:
        """Every sign of a `kind`, given in plain words, in the order passed. A bad file is an entry in `errors`.

        `gpx` is a track to take positions from. `clock_offset` is the camera's clock minus UTC, as "+2:00", and
        `gpx_start` is how far into the track the video begins.
        """
        pieces = self._listing(kind, paths, False, min_score, ray, gpx, clock_offset, gpx_start)
        return Found.of(piece for _, piece in sorted(pieces, key=lambda numbered: numbered[0]))

    def find_each(self, kind: str, *paths: Sources, **options: Any) -> Iterator[Found]:
        """What `find` gives, with its options, in pieces: each row, warning and error as soon as it is known."""
        return (piece for _, piece in self._listing(kind, paths, True, **options))

    def _listing(
        self,
        kind: str,
        paths: Sources,
        early: bool,
        min_score: float | None = None,
        ray: bool = False,
        gpx: FilePath | None = None,
        clock_offset: str | timedelta | None = None,
        gpx_start: str | float | datetime | None = None,
    ) -> Iterator[tuple[int, Found]]:
        """Each piece with its video's number, since on Ray they come as they finish."""
        from readreel.queries.find import signs_as_found
        from readreel.queries.positions.logbook import Logbook

        kind = checked_kind(kind)
        if min_score is not None and not 0 <= min_score <= 1:
            raise UsageError(f"min_score is {min_score}: give a value from 0 to 1")
        if ray:
            self.model  # noqa: B018 (chosen here, or each worker would choose by its own hardware)

        def listed(reader: Reader, video: Path) -> Iterable[Found]:
            pieces = signs_as_found(reader.clip(video), reader._judge_of(kind), min_score, logbook, early)
            return list(pieces) if ray or not early else pieces

        with Files() as files:
            numbers = {video: number for number, video in enumerate(files.all(paths, self.index.standing_for))}
            logbook = Logbook.of(gpx, clock_offset, gpx_start, len(numbers))
            for video, result in self._spread(list(numbers), listed, ray):
                try:
                    for piece in [result] if isinstance(result, ReadreelError) else result:
                        yield numbers[video], _named(piece, video, files)
                except OF_ONE_VIDEO as error:
                    yield numbers[video], _named(error, video, files)

    def _judge_of(self, kind: str) -> "Judge":
        from readreel.queries.judge import Judge, model_identity

        judge = self._judge or Judge(kind, self.model, self._embedder, model_identity(self.model))
        self._judge = judge if judge.kind == kind else replace(judge, kind=kind)
        return self._judge

    def text(self, video: Source, at: Time = None) -> str:
        """The text on screen `at` a time, laid out as shown. Without a time, Markdown with a section for each slide."""
        if at is None:
            return markdown(self.transcript(video).sections)
        return "".join(section.text for section in self.transcript(video, at).sections)

    def transcript(self, video: Source, at: Time = None) -> "Transcript":
        """What `text` gives, as sections with their times, and with any warnings about the file."""
        from readreel.queries.text import transcribe

        with Files() as files:
            return transcribe(self.clip(files.one(video)), None if at is None else parse_time(at))

    def subtitles(self, video: Source, region: Region = None) -> "Subtitles":
        """The cues that are burned into the picture, or into a `region` of it."""
        from readreel.queries.subtitles import subtitles_of

        with Files() as files:
            return subtitles_of(self.clip(files.one(video)), _part(region=region)[2])

    def series(self, video: Source, what: str = "", region: Region = None) -> "Series":
        """A value over time: the one that is named in plain words, or the one in `region` (x1, y1, x2, y2)."""
        from readreel.queries.series import follow_value

        with Files() as files:
            return follow_value(self.clip(files.one(video)), what, _part(region=region)[2])

    def ask(self, video: Sources, question: str, start: Time = None, end: Time = None) -> Answer:
        """One answer, also for a folder or a list, whose bad files are in `warnings`. Times are seconds or "m:ss"."""
        results = list(self.ask_many(video, [question], start, end))
        if not isinstance(answer := results.pop(), Answer):
            raise answer
        return replace(answer, warnings=(*(f"skipped a file: {error}" for error in results), *answer.warnings))

    def ask_many(
        self, videos: Sources, questions: Sequence[str], start: Time = None, end: Time = None, each: bool = False
    ) -> Iterator[Answer | ReadreelError]:
        """An answer to each question, or with `each` one for every video, and an error for each bad file."""
        questions = [checked_question(asked) for asked in ([questions] if isinstance(questions, str) else questions)]
        asked = Round(questions, _span(start, end), self.method, self.model, self._clips)
        with Files() as files:
            paths = files.all(videos, self.index.standing_for)
            is_one = len(paths) == 1 and not is_collection(videos)
            for result in asked.of_each(paths) if each else asked.of_one(*paths) if is_one else asked.across(paths):
                yield self._finished(result, files) if isinstance(result, Answer) else files.reworded(result)

    def _finished(self, answer: Answer, files: Files) -> Answer:
        from readreel.exports.evidence import Preview

        for best in answer.places[:1]:
            with suppress(VideoError):
                preview = Preview(Path(best.video).absolute(), file_state(best.video), best)
                # A picture's file is about to go.
                answer = replace(answer, preview=partial(str, preview()) if files.is_picture(best.video) else preview)
        return replace(
            answer.with_videos(files.named),
            video=files.named(answer.video),
            warnings=tuple(dict.fromkeys(map(files.named, answer.warnings))),
            method=self.settings.method,
            model=self.model_name,
        )

    def watch(self, source: FilePath, **wanted: Any) -> "Watch":
        """Follows a stream, a camera, "-", a folder or a file. The keywords are those of `live.brief.Brief`.

        It reads from when it is started, entered or iterated. Kinds and questions use this reader's model.
        """
        from readreel.live.brief import Brief
        from readreel.live.watch import Watch

        brief = Brief.of(**wanted)
        brief = replace(brief, questions=[checked_question(question) for question in brief.questions])
        own = self if "spotter" in self._objects else Reader(**vars(self.settings))  # a spotter serves one thread
        return Watch(source, brief, own.index, lambda: (self.method, self.model))

    def check(self) -> Iterator["Checked"]:
        """Tries the model on drawn signs. Each result has a `check`, a `status` and a `detail` with the remedy."""
        from readreel.methods.tracked.algorithm import Tracked

        return Tracked(self.settings.answerer).check(self.model)

    def clip(self, video: FilePath, start: Time = None, end: Time = None) -> Clip:
        """That part of the video, with the work already done on it if it is the latest one and has not changed."""
        return self._clips.one(Path(video), _span(start, end))


def _span(start: Time, end: Time) -> Span:
    return None if start is None else parse_time(start), None if end is None else parse_time(end)


def _named(result: Found | ReadreelError, video: Path, files: Files) -> Found:
    if isinstance(result, ReadreelError):
        return Found([], [], [files.reworded(result)])
    name = files.named(video)
    hits = [row if row.video == name else replace(row, video=name) for row in result.hits]
    return Found(hits, [f"{name}: {warning}" for warning in result.warnings], [])


def _part(start: Time = None, end: Time = None, region: Region = None) -> tuple[float, float, Box | None]:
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
