"""Where a browser's own player may differ from the frames that were read."""

from pathlib import Path
from typing import NamedTuple

import av

from readreel.video.container import open_video, picture_streams


class Playback(NamedTuple):
    origin: float  # the file's own timestamp at our time zero
    streams: int  # of pictures: a browser chooses among them by rules of its own


def playback_of(path: Path) -> Playback:
    container, _ = open_video(path)
    with container:
        return Playback((container.start_time or 0) / av.time_base, len(picture_streams(container)))
