"""What `videos/` holds now: which clips have their file, and which files are the same."""

import sqlite3
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from readreel import cache
from readreel.annotation.database import transaction
from readreel.errors import VideoError
from readreel.index.identity import content_digest
from readreel.video.folders import videos_in
from readreel.words import printable


@dataclass(frozen=True)
class ClipFiles:
    """Clips by their ids. Each list of `twins` has the same bytes."""

    present: set[int]
    twins: list[list[int]]

    def spare_copies(self, database: sqlite3.Connection) -> set[int]:
        """Twins that nobody need label: all that hold no work, or all but one if none does."""
        query = """SELECT state = 'open' AND id NOT IN (SELECT clip FROM questions), writer IS NULL, id
            FROM clips WHERE id = ?"""
        spare = set()
        for twins in self.twins:
            ranked = sorted(tuple(database.execute(query, [clip]).fetchone()) for clip in twins)
            spare |= {clip for unused, _, clip in ranked[1:] if unused}
        return spare


def note_new_clips(videos: Path, label_file: Path) -> dict[int, str]:
    """Gives each new file an id, and returns every clip's name."""
    names = [path.relative_to(videos).as_posix() for path in videos_in([videos])]
    with transaction(label_file) as database:
        known = {row["name"] for row in database.execute("SELECT name FROM clips")}
        new = [[name] for name in names if name not in known and name == printable(name)]
        database.executemany("INSERT INTO clips (name) VALUES (?)", new)
        return dict(database.execute("SELECT id, name FROM clips"))


def clip_files(videos: Path, names: dict[int, str]) -> ClipFiles:
    """Only files of equal size are read."""
    by_size, by_content = defaultdict(list), defaultdict(list)
    for clip, name in names.items():
        with suppress(OSError):
            if (path := videos / name).is_file():
                by_size[path.stat().st_size].append(clip)
    for clip in (clip for clips in by_size.values() if len(clips) > 1 for clip in clips):
        with suppress(OSError, VideoError):  # it is handed out all the same, so that it can be rejected
            by_content[content_digest(videos / names[clip], cache.folder("index"))].append(clip)
    present = {clip for clips in by_size.values() for clip in clips}
    return ClipFiles(present, [clips for clips in by_content.values() if len(clips) > 1])
