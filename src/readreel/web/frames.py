"""Frames as JPEG: thumbnails, crops, and the picture of a video that the browser cannot play."""

import threading
from collections import deque
from collections.abc import Iterator

from readreel.errors import UsageError
from readreel.frame import Frame
from readreel.geometry import Box
from readreel.jpeg import jpeg
from readreel.video import Video
from readreel.video.video import WORTH_SEEKING

OPEN_DECODERS = 4


class _Cursor:
    """A decoder that stays where it last was, so that playing frame by frame decodes each frame once."""

    def __init__(self, video: Video) -> None:
        self.video, self.time = video, 0.0
        self._frames: Iterator[Frame] = video.frames_at(iter(lambda: self.time, None))

    def advance(self, time: float) -> Frame:
        self.time = time
        return next(self._frames)


class Frames:
    def __init__(self) -> None:
        self._idle: deque[_Cursor] = deque(maxlen=OPEN_DECODERS)
        self._lock = threading.Lock()

    def jpeg(self, video: Video, time: float, crop: Box | None, longest_side: int) -> bytes:
        if crop and not crop.clipped(video.bounds).area:
            raise UsageError(f"the crop holds none of the picture, which is {video.width}×{video.height}: move it")
        time = min(time, video.duration)
        with self._lock:
            near = (c for c in self._idle if c.video is video and 0 <= time - c.time <= WORTH_SEEKING)
            if cursor := next(near, None):
                self._idle.remove(cursor)
        cursor = cursor or _Cursor(video)
        picture = cursor.advance(time).picture(crop)
        with self._lock:
            self._idle.append(cursor)
        picture.thumbnail((longest_side, longest_side))
        return jpeg(picture, quality=88)
