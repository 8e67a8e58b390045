"""Scans that are made once, whatever the file is called and however many processes ask."""

import hashlib
import json
import math
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from readreel import cache, progress
from readreel.errors import VideoError
from readreel.geometry import Box
from readreel.index.identity import content_digest, file_state
from readreel.index.notes import Notes
from readreel.index.search import Catalogue
from readreel.index.store import Store, dump, load_scan, load_tracks
from readreel.records import Scan
from readreel.spotting import TextSpotter
from readreel.video import Video

SCAN_VERSION = 4  # raise it whenever a scan would come out differently, or is stored differently


@dataclass(frozen=True)
class Index:
    """`folder` is a collection's own index, which is never trimmed; without it scans go in the cache.

    Only a spotter with an `identity` string has its scans stored, since nothing else says when it has changed.
    """

    spotter: TextSpotter
    fast: bool = False
    folder: Path | None = None
    supplied: Callable[[Video, float, float], Scan] | None = None  # another system's OCR, used in place of scanning

    def scan(self, path: Path, start: float = 0.0, end: float = math.inf, region: Box | None = None) -> Scan:
        if self.supplied:
            return self.supplied(Video(path), start, end)
        state = file_state(path)
        store = self._store(path, start, end, region)
        if store is None:
            return self._scan(path, start, end, region, None, state)
        if (text := store.get("scan")) is None or store.get("catalogue") is None:
            from filelock import FileLock

            try:
                held = FileLock(store.path.with_suffix(".lock")).acquire()
            except OSError as error:
                raise cache.unwritable(store.path.parent, error.strerror) from error
            with held:
                if (text := store.get("scan")) is None or store.get("catalogue") is None:
                    return self._scan(path, start, end, region, store, state)
        return load_scan(text, str(path))

    def catalogue(self, path: Path) -> Catalogue:
        """What a search needs of the whole video, which loads far quicker than its scan."""
        store = self._store(path, 0.0, math.inf, None)
        text = store.get("catalogue") if store else None
        return Catalogue.of(self.scan(path)) if text is None else Catalogue(text)

    def notes(self, path: Path) -> Notes:
        """Those that go with the whole video's scan."""
        return Notes(self._store(path, 0.0, math.inf, None))

    def _store(self, path: Path, start: float, end: float, region: Box | None) -> Store | None:
        identity = getattr(self.spotter, "identity", None)
        if identity is None or self.supplied:
            return None
        folder = cache.made(self.folder) if self.folder else cache.folder("index")
        settings = repr((SCAN_VERSION, identity, self.fast, float(start), float(end), region and region.pixels()))
        file = folder / f"{content_digest(path, folder)}-{hashlib.sha256(settings.encode()).hexdigest()[:12]}.sqlite"
        with suppress(OSError):
            if file.exists():
                file.touch()  # the least recently used go first
        return Store(file)

    def _scan(self, path: Path, start: float, end: float, region: Box | None, store: Store | None, state: str) -> Scan:
        from readreel.spotting.scanning import Part, Scanner

        scanner, parts = Scanner(Video(path), self.spotter, start, end, region, self.fast), []
        with progress.task(f"Scanning {path.name}", scanner.length) as report:
            for number in range(scanner.part_count):
                if store and (text := store.get(f"part {number}")):
                    pieces, until, warnings = json.loads(text)
                    parts.append(Part(load_tracks(pieces), until, tuple(warnings)))
                    continue
                parts.append(scanner.scan_part(number, report))
                if file_state(path) != state:
                    raise VideoError(f"{path} changed while it was being scanned: try again once it is complete")
                if store and number + 1 < scanner.part_count:
                    store.put({f"part {number}": dump(parts[-1])})
        scan = scanner.assemble(parts)
        if store:
            store.put({"scan": dump(scan), "catalogue": Catalogue.of(scan).text}, alone=True)
            if not self.folder:
                cache.trim("index", ".sqlite", keep=store.path)
        return scan
