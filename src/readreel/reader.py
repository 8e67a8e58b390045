"""The one façade that the command, the evaluation runner and users' programs call."""

import os
from dataclasses import replace
from functools import cached_property
from typing import Any

from readreel.errors import UsageError
from readreel.methods import Clip, Method
from readreel.methods.loading import named_method
from readreel.models import VisionLanguageModel
from readreel.models.loading import named_model
from readreel.records import Answer
from readreel.settings import Settings
from readreel.spotting import TextSpotter
from readreel.timecodes import parse_time
from readreel.video import Video

FilePath = str | os.PathLike[str]
Time = float | str | None

LONGEST_QUESTION = 2000  # characters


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
        self.settings = Settings.load(method=_name_of(method), model=_name_of(model), **settings)
        self.method = named_method(self.settings) if method is None or isinstance(method, str) else method
        if model is not None and not isinstance(model, str | os.PathLike):
            self.model = model
        if spotter is not None and not isinstance(spotter, str):
            self.spotter = spotter
        self._latest: tuple[object, Clip] | None = None

    @cached_property
    def model(self) -> VisionLanguageModel:
        return named_model(self.settings.model, self.settings)

    @property
    def model_name(self) -> str:
        return _name_of(self.model) or ""

    @cached_property
    def spotter(self) -> TextSpotter:
        from readreel.spotting.ppocr import PPOCR

        return PPOCR(self.settings.recogniser)

    def ask(self, video: FilePath, question: str, start: Time = None, end: Time = None) -> Answer:
        """`start` and `end` are seconds or "m:ss"."""
        question = checked_question(question)
        clip = self.clip(video, start, end)
        answer = self.method.answer(clip, question, self.model)
        warnings = tuple(dict.fromkeys([*clip.video.warnings, *answer.warnings]))
        return replace(answer, question=question, method=self.settings.method, model=self.model_name, warnings=warnings)

    def clip(self, video: FilePath, start: Time = None, end: Time = None) -> Clip:
        """That part of the video, with the work already done on it if it is the latest one and has not changed."""
        times = [None if time is None else parse_time(time) for time in (start, end)]
        key = _file_state(video), times
        if self._latest is None or self._latest[0] != key:
            opened = Video(video)
            self._latest = key, Clip(opened, self.spotter, *opened.span(*times))
        return self._latest[1]


def checked_question(question: str) -> str:
    if not question.strip():
        raise UsageError("the question is empty: ask something about the video")
    if len(question) > LONGEST_QUESTION:
        raise UsageError(f"the question has {len(question):,} characters: keep it under {LONGEST_QUESTION:,}")
    return question.strip().encode(errors="replace").decode()


def _name_of(part: object) -> str | None:
    if part is None or isinstance(part, str):
        return part
    return str(part) if isinstance(part, os.PathLike) else str(getattr(part, "name", type(part).__name__))


def _file_state(path: FilePath) -> object:
    try:
        status = os.stat(path)  # noqa: PTH116
    except OSError:
        return object()  # equal to nothing, so opening it reports the cause
    return os.fspath(path), status.st_dev, status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns
