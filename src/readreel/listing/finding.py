"""One video's signs of a kind."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from readreel import progress
from readreel.index.notes import Notes
from readreel.listing.judging import Judge
from readreel.listing.overlay import overlay_text
from readreel.listing.repeats import without_repeats
from readreel.listing.rows import Listed
from readreel.listing.stamps import Stamp, parse_stamp
from readreel.methods import Clip
from readreel.methods.tracked.gallery import Gallery
from readreel.methods.tracked.views import Scenery
from readreel.records import Sign

LISTING_VERSION = 1  # raise it whenever a score or an overlay's reading would come out differently
BATCH = 32  # signs: the most work that is lost when a run is stopped


class Listing(NamedTuple):
    rows: list[Listed]
    warnings: tuple[str, ...]


def list_signs(clip: Clip, judge: Judge, min_score: float) -> Listing:
    """In the order that they were passed."""
    scan, notes = clip.scan(), clip.index.notes(clip.video.path)
    signs = sorted(without_repeats([sign for sign in scan.signs if not sign.overlay]), key=lambda sign: sign.time)
    scores = _scores(clip, signs, judge, notes if judge.identity else Notes())
    kept = [(sign, score) for sign, score in zip(signs, scores, strict=True) if score >= min_score]
    rows = [Listed.of(sign, scan.video, score, _stamp(clip, sign.time, notes)) for sign, score in kept]
    return Listing(rows, scan.warnings)


def _scores(clip: Clip, signs: Sequence[Sign], judge: Judge, notes: Notes) -> list[float]:
    scenery, gallery, scores = Scenery(clip.scan()), Gallery(clip, judge.model), list[float]()
    with progress.task(f"Judging {clip.video.path.name}", len(signs)) as report:
        for first in range(0, len(signs), BATCH):
            views = [scenery.portrait(sign) for sign in signs[first : first + BATCH]]
            key = LISTING_VERSION, judge.identity, judge.kind, [(view.time, view.crop, view.reading) for view in views]
            scores += notes.once(key, partial(judge.scores, views, gallery))
            report(len(scores))
    return scores


def _stamp(clip: Clip, time: float, notes: Notes) -> Stamp | None:
    overlays = [track for track in clip.scan().tracks if track.overlay]
    read = notes.once((LISTING_VERSION, time), partial(overlay_text, clip.video, time, overlays, clip.spotter))
    return parse_stamp(*read) if read else None
