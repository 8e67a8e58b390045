"""Scans that are made once, whatever the file is called and however many processes ask."""

import hashlib
import math
import os
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from readreel import cache, progress
from readreel.errors import UsageError, VideoError
from readreel.geometry import Box
from readreel.index.catalogue import Catalogue
from readreel.index.identity import content_digest, file_state
from readreel.index.runs import run_at, runs_of
from readreel.index.store import Store, dump, load_timeline
from readreel.scan.efforts import THOROUGH, Effort
from readreel.scan.spotter import TextSpotter
from readreel.threads import side_by_side, useful_threads
from readreel.timeline import Timeline
from readreel.video import Video

SCAN_VERSION = 9  # raise it whenever a scan would come out differently, or is stored differently
Notes = Callable[[object, Callable[[], Any]], Any]


def unnoted(key: object, work: Callable[[], Any]) -> Any:
    return work()


@dataclass(frozen=True)
class Index:
    """`folder` is a collection's own index, which is never trimmed; without it scans go in the cache.

    Only a spotter with an `identity` string has its scans stored, since nothing else says when it has changed.
    """

    spotter: TextSpotter
    effort: Effort = THOROUGH
    folder: Path | None = None
    supplied: Callable[[Video, float, float, Box | None], Timeline] | None = (
        None  # another system's OCR, in place of scans
    )

    @property
    def threads(self) -> int:
        """How many scans may run side by side. A spotter must say that it allows more than one."""
        return useful_threads() if getattr(self.spotter, "is_thread_safe", False) and not self.supplied else 1

    def scan(self, path: Path, start: float = 0.0, end: float = math.inf, region: Box | None = None) -> Timeline:
        if run := run_at(path, self.folder):
            if region:
                raise UsageError(f"{path} was watched, and cannot be scanned again: leave out the region")
            return run.timeline(start, end)
        if self.supplied:
            return self.supplied(Video(path), start, end, region)
        state, store, whole = file_state(path), self._store(path, region), not start and math.isinf(end)
        if whole and store and (text := store.get("scan")) is not None and store.get("catalogue") is not None:
            return load_timeline(text, str(path))
        timeline = self._assembled(path, start, end, region, store, state)
        if store and whole:
            store.put({"scan": dump(timeline), "catalogue": Catalogue.of(timeline).text})
        if store and not self.folder:
            cache.make_room([store.path])
        return timeline

    def standing_for(self, path: Path) -> list[Path]:
        """What to read for a path: for a source that was watched, its runs, beside any clips that are still there."""
        runs = [] if os.path.isfile(path) else [run.path for run in runs_of(path, self.folder)]  # noqa: PTH113
        return [path, *runs] if not runs or path.is_dir() else runs

    def video(self, path: Path) -> Video:
        return run.video() if (run := run_at(path, self.folder)) else Video(path)

    def state(self, path: Path) -> object:
        """Changes whenever the video does."""
        return run_at(path, self.folder) or file_state(path)

    def catalogue(self, path: Path) -> Catalogue:
        """What a search needs of the whole video, which loads far quicker than its scan."""
        store = self._store(path)
        text = store.get("catalogue") if store else None
        return Catalogue.of(self.scan(path)) if text is None else Catalogue(text)

    def would_store(self, path: Path) -> bool:
        """Whether its scan is still to be made, and will be kept, so that scanning it range by range wastes nothing."""
        return (store := self._store(path)) is not None and store.get("catalogue") is None

    def notes(self, path: Path) -> Notes:
        """Keeps results beside the whole video's timeline, so that a long job resumes where it stopped."""
        return store.note if (store := self._store(path)) else unnoted

    def _store(self, path: Path, region: Box | None = None) -> Store | None:
        identity = getattr(self.spotter, "identity", None)
        if identity is None or self.supplied or run_at(path, self.folder):
            return None
        folder = cache.made(self.folder) if self.folder else cache.folder("index")
        settings = repr((SCAN_VERSION, identity, self.effort, region and region.pixels()))
        file = folder / f"{content_digest(path, folder)}-{hashlib.sha256(settings.encode()).hexdigest()[:12]}.sqlite"
        cache.mark_used(file)
        return Store(file)

    def _assembled(
        self, path: Path, start: float, end: float, region: Box | None, store: Store | None, state: str
    ) -> Timeline:
        """From the parts that are stored, and new scans of the others."""
        from readreel.index.parts import load_part
        from readreel.scan.scanner import Scanner

        def scanned(span: tuple[float, float]) -> str:
            part = scanner.scan_part(*span)
            if file_state(path) != state:
                raise VideoError(f"{path} changed while it was being scanned: try again once it is complete")
            return dump(part)

        def kept(span: tuple[float, float]) -> str:
            return store.once(f"part {span[0]:f} {span[1]:f}", partial(scanned, span)) if store else scanned(span)

        scanner = Scanner(Video(path), self.spotter, start, end, region, self.effort)
        with progress.task(f"Scanning {path.name}", scanner.length) as report:
            texts = list(side_by_side(kept, scanner.spans, self.threads, lambda share: report(share * scanner.length)))
        return scanner.assemble([*map(load_part, texts)])
