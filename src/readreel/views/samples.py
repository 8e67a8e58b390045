"""Frames spread evenly over a clip."""

from collections.abc import Iterator
from dataclasses import dataclass

from readreel import progress
from readreel.frame import Frame
from readreel.index.clip import Clip

FEWEST_FRAMES = 4


def spread(clip: Clip, count: int) -> list[float]:
    """The middles of that many equal parts."""
    return [clip.start + clip.duration * (part + 0.5) / count for part in range(count)]


@dataclass(frozen=True)
class Sampling:
    fps: float = 1.0
    max_frames: int = 64

    def frames(self, clip: Clip) -> Iterator[Frame]:
        """From the first frame to the last, each at most once."""
        count = min(self._wanted(clip), self.max_frames)
        half_frame = min(clip.duration, 1 / clip.video.frame_rate) / 2
        step = (clip.duration - 2 * half_frame) / max(1, count - 1)
        times = [clip.start + half_frame + index * step for index in range(count)]
        previous = None
        for frame in progress.counted(clip.video.frames_at(times), "Reading frames", count):
            if frame.time != previous:
                yield frame
            previous = frame.time

    def warnings(self, clip: Clip) -> tuple[str, ...]:
        if self._wanted(clip) <= self.max_frames:
            return ()
        return (
            f"the video is too long for {self.fps:g} fps, so {self.max_frames} frames were spread over it, "
            f"one every {clip.duration / self.max_frames:.1f} s: narrow it with --start and --end",
        )

    def _wanted(self, clip: Clip) -> int:
        return max(min(FEWEST_FRAMES, self.max_frames), int(clip.duration * self.fps + 1e-6))
