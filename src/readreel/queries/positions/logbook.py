"""Which GPX track goes with a video."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import lru_cache
from os import PathLike
from pathlib import Path
from typing import Self

from readreel.errors import UsageError
from readreel.index.identity import file_state
from readreel.queries.positions.clocks import parse_offset, parse_start
from readreel.queries.positions.gpx import Route, read_gpx
from readreel.video.folders import SUFFIXES


@dataclass(frozen=True)
class Logbook:
    """What the user said of tracks. `offset` is the camera's clock minus UTC, and `start` is the first frame's."""

    route: Route | None = None
    offset: float | None = None
    start: float | datetime | None = None
    has_one_video: bool = True

    @classmethod
    def of(
        cls,
        gpx: str | PathLike[str] | None,
        offset: str | timedelta | None,
        start: str | float | datetime | None,
        videos: int,
    ) -> Self:
        """Refuses what is wrong before any video is read."""
        if start is not None and offset is not None:
            raise UsageError("a GPX start and a clock offset both say where the video is on the track: give one")
        if start is not None and videos > 1:
            raise UsageError(f"a GPX start places one video, and there are {videos}: give a clock offset instead")
        alignment = None if offset is None else parse_offset(offset), None if start is None else parse_start(start)
        return cls(None if gpx is None else read_gpx(Path(gpx).expanduser()), *alignment, videos == 1)

    def route_for(self, video: Path) -> tuple[Route | None, bool]:
        """And whether it is this video's own, which makes it safe to assume that the video is on it."""
        if self.route:
            return self.route, self.has_one_video or _is_named_for(self.route.path, video)
        beside = sorted(path for path in video.parent.glob("*.[gG][pP][xX]") if not path.name.startswith("."))
        own = [path for path in beside if _is_named_for(path, video)]
        if not own and (len(beside) != 1 or _has_namesake(beside[0])):
            return None, False
        return _kept(path := (own or beside)[0], file_state(path)), bool(own)


def _is_named_for(track: Path, video: Path) -> bool:
    return track.stem.casefold() in (video.stem.casefold(), video.name.casefold())


def _has_namesake(track: Path) -> bool:
    footage = (other for other in track.parent.iterdir() if other.suffix.lower() in SUFFIXES)
    return any(_is_named_for(track, other) for other in footage)


@lru_cache(maxsize=1)
def _kept(path: Path, state: str) -> Route:
    """A day's track is read once for all of its folder's photos."""
    return read_gpx(path)
