"""Pictures to an H.264 file that any browser plays."""

from collections.abc import Iterable
from itertools import chain
from pathlib import Path

import av
import numpy as np
from numpy.typing import NDArray

from readreel.safe_files import replacing


def write_video(path: Path, pictures: Iterable[NDArray[np.uint8]], fps: int, crf: int = 23) -> None:
    """`pictures` are RGB arrays of one even size; a higher `crf` compresses harder."""
    pictures = iter(pictures)
    first = next(pictures)
    with replacing(path) as draft, av.open(f"file:{draft}", "w", "mp4", {"movflags": "faststart"}) as container:
        # Threads and the macroblock tree both make the encoder's output vary from run to run.
        options = {"crf": str(crf), "preset": "veryfast", "g": str(2 * fps), "threads": "1", "mbtree": "0"}
        stream = container.add_stream("libx264", fps, options)
        assert isinstance(stream, av.VideoStream)
        stream.height, stream.width = first.shape[:2]
        stream.pix_fmt = "yuv420p"
        for pixels in chain([first], pictures):
            container.mux(stream.encode(av.VideoFrame.from_ndarray(pixels, "rgb24")))
        container.mux(stream.encode(None))
