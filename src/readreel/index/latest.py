"""The clips of the latest call, kept so that the next call on the same videos finds their work done."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from readreel.batch import each_here
from readreel.errors import ReadreelError
from readreel.index.clip import Clip
from readreel.index.index import Index

Span = tuple[float | None, float | None]


class LatestClips:
    def __init__(self, index: Index) -> None:
        self._index, self._clips = index, dict[object, Clip]()

    def one(self, video: Path, span: Span) -> Clip:
        key, clip = self._opened(video, span, self._clips)
        if key not in self._clips:
            self._clips = {key: clip}
        return clip

    def scanned(self, videos: Sequence[Path], span: Span) -> Iterator[Clip | ReadreelError]:
        earlier, self._clips = self._clips, {}

        def scan(video: Path) -> tuple[object, Clip]:
            key, clip = self._opened(video, span, earlier)
            clip.scan()
            return key, clip

        for _, result in each_here(scan, videos, self._index.threads):
            yield result if isinstance(result, ReadreelError) else self._clips.setdefault(*result)

    def _opened(self, video: Path, span: Span, known: Mapping[object, Clip]) -> tuple[object, Clip]:
        if (key := (video, self._index.state(video), span)) in known:
            return key, known[key]
        opened = self._index.video(video)
        return key, Clip(opened, self._index, *opened.span(*span))
