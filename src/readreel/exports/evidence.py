"""Evidence as pictures."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from PIL import Image, ImageDraw

from readreel.answer import Evidence
from readreel.errors import VideoError
from readreel.frame import Frame
from readreel.geometry import Box
from readreel.index.identity import file_state
from readreel.jpeg import data_url, jpeg
from readreel.safe_files import replacing
from readreel.video import Video

MARK = (255, 214, 0)
LONGEST_STEM = 50  # characters, so that a name fits 255 bytes in any script
PREVIEW_SIDE = 720  # pixels: a larger picture is easier to read, and swells the notebook


def marked(frame: Frame, box: Box, longest_side: int | None = None) -> Image.Image:
    """The frame with the region outlined."""
    picture = frame.picture()
    width = picture.width
    if longest_side:
        picture.thumbnail((longest_side, longest_side))
    return outlined(picture, box.scaled(picture.width / width))


def outlined(picture: Image.Image, box: Box) -> Image.Image:
    line = max(2, max(picture.size) // 320)
    outline = box.padded(line, line).clipped(Box(0, 0, *picture.size))
    ImageDraw.Draw(picture).rectangle(outline.pixels(), outline=MARK, width=line)
    return picture


@dataclass(frozen=True)
class Preview:
    """A marked frame that is decoded only if it is shown, and only from the file as it was."""

    path: Path
    state: str
    place: Evidence

    def __call__(self) -> str | None:
        with suppress(VideoError):
            if file_state(self.path) == self.state:
                return data_url(marked(Video(self.path).frame_at(self.place.time), self.place.box, PREVIEW_SIDE))
        return None


def save_evidence(
    evidence: Sequence[Evidence], folder: Path, named: bool = False, opened: Callable[[Path], Video] = Video
) -> Path:
    """Writes each frame and crop, the best first, into a new numbered folder inside `folder`, and returns it.

    With `named`, each file's name has its video's in it.
    """
    target = _new_folder(folder)
    for video in dict.fromkeys(item.video for item in evidence if item.video):
        times = {rank: item.time for rank, item in enumerate(evidence, 1) if item.video == video}
        for rank, frame in opened(Path(video)).frames_for(times):
            item, start = evidence[rank - 1], f"{rank}-{Path(video).stem[:LONGEST_STEM]}" if named else rank
            whole, crop = marked(frame, item.box), frame.picture(item.crop or item.box)
            for name, picture in {f"frame-{item.time:.2f}s": whole, "crop": crop}.items():
                with replacing(target / f"{start}-{name}.jpg") as draft:
                    draft.write_bytes(jpeg(picture, quality=95))
    return target


def _new_folder(parent: Path) -> Path:
    for number in count(1):
        with suppress(FileExistsError):
            (folder := parent / f"question-{number}").mkdir(parents=True)
            break
    return folder
