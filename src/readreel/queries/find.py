"""One video's signs of a kind."""

from collections import defaultdict
from collections.abc import Container, Sequence
from functools import partial

from readreel import progress
from readreel.index.clip import Clip
from readreel.index.index import Notes, unnoted
from readreel.queries.hits import Found, Listed
from readreel.queries.judge import Judge, is_unrelated, score, series_of
from readreel.queries.kinds import is_about_looks, is_anything
from readreel.queries.repeats import without_repeats
from readreel.scan.stamp_text import overlay_text
from readreel.scan.stamps import Stamp, parse_stamp
from readreel.timeline import Sign
from readreel.views.gallery import Gallery
from readreel.views.scenery import Scenery, portrait_alone
from readreel.views.view import View

LISTING_VERSION = 2  # raise it whenever a verdict or an overlay's reading would come out differently
LOOK_AT_ALL = 0.3  # a `min_score` this low asks for every sign to be shown to the model
SAMPLES = 3  # of a series, judged before the rest may be skipped: fewer are quicker, and miss more
BATCH = 32  # signs: the most work that is lost when a run is stopped


def list_signs(clip: Clip, judge: Judge, min_score: float) -> Found:
    """In the order that they were passed."""
    timeline, notes = clip.scan(), clip.index.notes(clip.video.path)
    signs = sorted(without_repeats([sign for sign in timeline.signs if not sign.overlay]), key=lambda sign: sign.time)
    if is_anything(judge.kind):
        scores = [sign.confidence for sign in signs]
    else:
        every_sign = min_score <= LOOK_AT_ALL or is_about_looks(judge.kind)
        scores = _scores(clip, signs, judge, notes if judge.identity else unnoted, every_sign)
    kept = [(sign, mark) for sign, mark in zip(signs, scores, strict=True) if mark >= min_score]
    rows = [Listed.of(sign, timeline.video, mark, stamp_at(clip, sign.time)) for sign, mark in kept]
    return Found(list(rows), list(timeline.warnings), [])


def _scores(clip: Clip, signs: Sequence[Sign], judge: Judge, notes: Notes, every_sign: bool) -> list[float]:
    """A picture costs a hundred times what a reading does, so some signs score 0 on their words alone.

    Those are the unrelated ones, and the rest of a series such as "12 ms", "15 ms" whose first few were rejected.
    """
    scenery, gallery = Scenery(clip.scan()), Gallery(clip, judge.model)
    portraits = {portrait_alone(scenery, sign): sign for sign in signs}
    nearness = dict(zip(portraits, judge.nearness(list(portraits)), strict=True))
    scores = dict.fromkeys(portraits, 0.0)

    def look_at(wanted: Container[View]) -> None:
        views = [view for view in portraits if view in wanted]
        for first in progress.counted(starts := range(0, len(views), BATCH), "Judging signs", len(starts)):
            batch = views[first : first + BATCH]
            key = LISTING_VERSION, judge.identity, judge.kind, [(view.time, view.crop, view.reading) for view in batch]
            for view, verdict in zip(batch, notes(key, partial(judge.verdicts, batch, gallery)), strict=True):
                scores[view] = score(verdict, nearness[view], portraits[view], clip.video.is_photo)

    series: dict[object, list[View]] = defaultdict(list)
    for view in portraits:
        if every_sign or not is_unrelated(judge.kind, view.reading, nearness[view]):
            series[view if every_sign else series_of(judge.kind, view.reading) or view].append(view)
    look_at({view for views in series.values() for view in views[:SAMPLES]})
    hopeful = (views for views in series.values() if any(scores[view] > LOOK_AT_ALL for view in views))
    look_at({view for views in hopeful for view in views[SAMPLES:]})
    return list(scores.values())


def stamp_at(clip: Clip, time: float) -> Stamp | None:
    """The date and the position that are burned into that frame."""
    overlays = clip.once("overlays", lambda: [track for track in clip.scan().tracks if track.overlay])
    notes = clip.once("notes", lambda: clip.index.notes(clip.video.path))
    read = notes((LISTING_VERSION, time), partial(overlay_text, clip.video, time, overlays, clip.spotter))
    return parse_stamp(*read) if read else None
