"""Long drives to uniform clips that are rich in text."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageOps

from readreel import cache, progress
from readreel.index.identity import content_digest
from readreel.timeline import Timeline
from readreel.video import Video
from readreel.video.encoder import write_video
from readreel.video.folders import videos_in
from readreel.words import printable, squeezed

SECONDS, SIZE, FPS = 10, (1280, 720), 30
QUALITY = 20  # x264's rate factor: small lettering survives it
NEARLY_WHOLE = 0.1  # seconds that the last clip may lack, as a 29.97 fps recording of "ten seconds" does
LEGIBLE_HEIGHT = 8  # pixels, in the clip
_NAME_BYTES = 150


class Stretch(NamedTuple):
    """Ten seconds of a drive, and how many different lines of text they show."""

    start: int
    lines: int


def stretches(timeline: Timeline) -> list[Stretch]:
    """A line counts where it is clearest. The camera's own stamp, and text too small for the clip, do not count."""
    scale = min(SIZE[0] / timeline.width, SIZE[1] / timeline.height)
    texts = defaultdict(set)
    for track in timeline.tracks:
        if not track.overlay and min(track.box.width, track.box.height) * scale >= LEGIBLE_HEIGHT:
            texts[int(track.time // SECONDS)].add(squeezed(track.text))
    return [Stretch(n * SECONDS, len(texts[n])) for n in range(int((timeline.duration + NEARLY_WHOLE) // SECONDS))]


def cut(drive: Path, starts: list[int], folder: Path) -> Iterator[Path]:
    """Writes a clip for each start, unless it is there already.

    A name holds part of the drive's digest, so two cards' `0001.mp4` never collide and no labelled clip is replaced.
    The digest also finds the clips that were cut from the same drive under another name.
    """
    video, digest = Video(drive), content_digest(drive, cache.folder("index"))[:8]
    stem = printable(drive.stem).encode()[:_NAME_BYTES].decode(errors="ignore").lstrip(".").replace("\\", "_")
    cut_before = {
        path.name.rpartition(f"_{digest}_")[2]: path for path in videos_in([folder]) if f"_{digest}_" in path.name
    }
    for start in progress.counted(starts, f"Cutting {drive.name}", len(starts)):
        ending = f"{start:05}s.mp4"
        clip = cut_before.get(ending, folder / f"{stem}_{digest}_{ending}")
        if not clip.exists():
            write_video(clip, _pictures(video, start), FPS, QUALITY)
        yield clip


def _pictures(video: Video, start: int) -> Iterator[NDArray[np.uint8]]:
    """Another shape of picture gets black bars, and is never stretched."""
    previous = None
    for frame in video.frames_at(start + number / FPS for number in range(SECONDS * FPS)):
        if frame is not previous:
            previous, pixels = frame, np.asarray(ImageOps.pad(frame.picture(), SIZE, Image.Resampling.BICUBIC))
        yield pixels
