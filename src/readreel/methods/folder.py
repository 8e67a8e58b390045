"""One answer for several videos."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Protocol, runtime_checkable

from readreel.answer import Answer
from readreel.errors import ReadreelError
from readreel.index.clip import Clip
from readreel.models import VisionLanguageModel

ONE_AT_A_TIME = "this method reads one video at a time, so this is its surest answer: --each gives every video's"


@runtime_checkable
class JoiningMethod(Protocol):
    """A method that also answers from several clips at once. Its evidence has `str(clip.video.path)` as `video`."""

    def answer_across(self, clips: Sequence[Clip], question: str, model: VisionLanguageModel) -> Answer: ...


def surest(results: Iterable[Answer | ReadreelError]) -> Iterator[Answer | ReadreelError]:
    """For any other method: the errors as they come, and then each question's surest answer among the videos'."""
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
