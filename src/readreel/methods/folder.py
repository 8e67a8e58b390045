"""Questions put to one video or to several."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Protocol, runtime_checkable

from readreel.answer import Answer
from readreel.batch import each_here
from readreel.errors import ModelError, ModelUnavailableError, ReadreelError
from readreel.index.clip import Clip
from readreel.index.latest import LatestClips, Span
from readreel.methods.protocol import Method
from readreel.models import VisionLanguageModel

ONE_AT_A_TIME = "this method reads one video at a time, so this is its surest answer: --each gives every video's"


@runtime_checkable
class JoiningMethod(Protocol):
    """A method that also answers from several clips at once. Its evidence has `str(clip.video.path)` as `video`."""

    def answer_across(self, clips: Sequence[Clip], question: str, model: VisionLanguageModel) -> Answer: ...


@dataclass(frozen=True)
class Round:
    """The same questions, about the same span of each video."""

    questions: Sequence[str]
    span: Span
    method: Method
    model: VisionLanguageModel
    clips: LatestClips

    def of_one(self, video: Path) -> Iterator[Answer]:
        return (self._answer(self.clips.one(video, self.span), question) for question in self.questions)

    def of_each(self, videos: Sequence[Path]) -> Iterator[Answer | ReadreelError]:
        """A video's questions are asked together, so that only one clip is in memory."""
        for _, results in each_here(self._all_of, videos):
            yield from [results] if isinstance(results, ReadreelError) else results

    def across(self, videos: Sequence[Path]) -> Iterator[Answer | ReadreelError]:
        """The bad files' errors, and then one answer to each question."""
        if not isinstance(self.method, JoiningMethod):
            yield from _surest(self.of_each(videos))
            return
        clips: list[Clip] = []
        for result in self.clips.scanned(videos, self.span):
            if isinstance(result, ReadreelError):
                yield result
            else:
                clips.append(result)
        warnings = [f"{clip.video.path}: {warning}" for clip in clips for warning in clip.scan().warnings]
        of_clips = {warning for clip in clips for warning in clip.scan().warnings}
        for question in self.questions if clips else ():
            answer = self.method.answer_across(clips, question, self.model)
            others = (warning for warning in answer.warnings if warning not in of_clips)
            yield replace(answer, question=question, warnings=(*warnings, *others))

    def _all_of(self, video: Path) -> list[Answer | ReadreelError]:
        clip, results = self.clips.one(video, self.span), list[Answer | ReadreelError]()
        for question in self.questions:
            try:
                results.append(replace(self._answer(clip, question), video=str(video)))
            except ModelUnavailableError:
                raise
            except ModelError as error:
                results.append(ModelError(f"{video}: {error}"))
        return results

    def _answer(self, clip: Clip, question: str) -> Answer:
        answer = self.method.answer(clip, question, self.model).with_videos(lambda _: str(clip.video.path))
        return replace(answer, question=question, warnings=(*clip.video.warnings, *answer.warnings))


def _surest(results: Iterable[Answer | ReadreelError]) -> Iterator[Answer | ReadreelError]:
    """The errors as they come, and then each question's surest answer among the videos'."""
    best: dict[str, Answer] = {}
    warnings: dict[str, list[str]] = {}
    for result in results:
        if isinstance(result, Answer):
            best[result.question] = max(best.get(result.question, result), result, key=_sureness)
            warnings.setdefault(result.question, []).extend(f"{result.video}: {text}" for text in result.warnings)
        else:
            yield result
    for question, answer in best.items():
        yield replace(answer, video="", warnings=(*warnings[question], ONE_AT_A_TIME))


def _sureness(answer: Answer) -> tuple[bool, bool, float]:
    return not answer.declined, not answer.fell_back, answer.confidence or 0
