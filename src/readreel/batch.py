"""The same work on many videos, of which a bad one stops no other."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import TypeVar

from readreel import progress
from readreel.cluster import on_ray
from readreel.errors import DataError, ReadreelError, UsageError, VideoError
from readreel.threads import side_by_side

Result = TypeVar("Result")
Worker = TypeVar("Worker")

OF_ONE_VIDEO = VideoError, UsageError, DataError


def each_here(
    work: Callable[[Path], Result], videos: Sequence[Path], threads: int = 1
) -> Iterator[tuple[Path, Result | ReadreelError]]:
    """In their order."""
    passing = OF_ONE_VIDEO if len(_some(videos)) > 1 else (VideoError,)

    def tried(video: Path) -> tuple[Path, Result | ReadreelError]:
        try:
            return video, work(video)
        except passing as error:
            return video, error

    if len(videos) == 1:
        yield tried(videos[0])
    elif threads == 1:
        yield from map(tried, progress.counted(videos, "Videos", len(videos)))
    else:
        with progress.task("Videos", len(videos)) as report:
            yield from side_by_side(tried, videos, threads, lambda share: report(share * len(videos)))


def each_on_ray(
    recipe: Callable[[], Worker], work: Callable[[Worker, Path], Result], videos: Sequence[Path]
) -> Iterator[tuple[Path, Result | ReadreelError]]:
    """As they finish."""
    named = {video.absolute(): video for video in _some(videos)}
    for video, result in progress.counted(on_ray(recipe, work, list(named)), "Videos", len(named)):
        unnamed = isinstance(result, ReadreelError) and str(video) not in str(result)
        yield named[video], VideoError(f"{video}: {result}") if unnamed else result


def _some(videos: Sequence[Path]) -> Sequence[Path]:
    if not videos:
        raise VideoError("there are no videos or photos there: name other folders, or the files themselves")
    return videos
