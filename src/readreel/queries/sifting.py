"""Which of a clip's signs are of a kind: by their words where those are enough, and else by asking the model."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property, partial
from itertools import groupby

from readreel import progress
from readreel.index.clip import Clip
from readreel.index.index import unnoted
from readreel.queries.hunches import HOPELESS, SURE, UNREAD
from readreel.queries.judge import Judge, score, series_of
from readreel.queries.kinds import is_about_looks, is_anything
from readreel.queries.namesakes import Prospect, joined
from readreel.queries.repeats import without_repeats
from readreel.timeline import Sign
from readreel.views.gallery import Gallery
from readreel.views.scenery import Scenery, portrait_alone
from readreel.views.view import View

VERDICT_VERSION = 4  # raise it whenever a verdict would come out differently
LOOK_AT_ALL = 0.3  # a `min_score` this low asks for every sign to be shown to the model
STRETCH = 30.0  # seconds whose signs are taken to share a setting: longer is quicker, and wrong at more cuts
LEANING = 0.6  # the chance from which a sign is looked at whatever its setting
PLAINLY = 1.5  # the log-odds of a shop front from which a large name in that frame needs no picture of its own
FASCIA = 0.1  # of the frame's width
ENTRIES, REACH = 7, 4  # so many lines of about its size, within so many heights of a sign, make a list
SAMPLES = 3  # of a series, judged before the rest may be skipped: fewer are quicker, and miss more
BATCH = 32  # signs: the most work that is lost when a run is stopped


class Sieve:
    def __init__(self, clip: Clip, judge: Judge, min_score: float) -> None:
        self._clip, self._judge, self._min_score = clip, judge, min_score
        self._sees_all = min_score <= LOOK_AT_ALL or is_about_looks(judge.kind)
        self._notes = clip.index.notes(clip.video.path) if judge.identity else unnoted
        self._gallery = Gallery(clip, judge.model)
        self._series: dict[str, list[float]] = defaultdict(list)  # the scores of those that were shown

    def kept(self, after: float, until: float) -> Iterator[tuple[Sign, float]]:
        """With their scores, in the order passed. Only signs that leave between the two times are judged."""
        prospects = [each for each in self._prospects() if after <= each.sign.end < until]
        stretches = [list(each) for _, each in groupby(prospects, lambda each: _stretch(each.sign))]
        for stretch in progress.counted(stretches, "Judging signs", len(stretches)):
            scores = {sign.id: chance for sign, chance in stretch if self._is_settled(chance)}
            scores |= self._looked_at([each for each in stretch if each.sign.id not in scores])
            marked = ((sign, scores.get(sign.id, 0.0)) for sign, _ in stretch)
            yield from ((sign, mark) for sign, mark in marked if mark >= self._min_score)

    def _prospects(self) -> list[Prospect]:
        signs = without_repeats([sign for sign in self._clip.scan().signs if not sign.overlay])
        signs.sort(key=lambda sign: sign.time)
        if is_anything(self._judge.kind):
            return joined([Prospect(sign, sign.confidence) for sign in signs], are_businesses=False)
        hunches, prospects = self._judge.hunches, list[Prospect]()
        for _, group in groupby(signs, _stretch):
            stretch = list(group)
            prospects += map(Prospect, stretch, hunches.chances([sign.text for sign in stretch]))
        hopeful = [each for each in prospects if self._sees_all or each.chance >= HOPELESS]
        are_businesses = bool(hunches.genre and hunches.genre.business)
        if are_businesses and not self._sees_all:
            hopeful = [each for each in hopeful if not self._is_an_entry(each.sign)]
        return joined(hopeful, are_businesses)

    def _is_an_entry(self, sign: Sign) -> bool:
        """A directory, a menu or a row of sponsors names businesses that are somewhere else."""
        height = min(sign.box.width, sign.box.height / len(sign.tracks))
        around = sign.box.padded(REACH * height, REACH * height)
        lines = (line for row in self._scenery.rows_at(sign.time, self._scenery.frame) for line in row)
        return (
            sum(line.box.overlaps(around) and line.height > height / 2.5 for line in lines if not line.track.overlay)
            >= ENTRIES
        )

    def _is_settled(self, chance: float) -> bool:
        return is_anything(self._judge.kind) or (chance >= SURE and not self._sees_all)

    def _looked_at(self, doubtful: list[Prospect]) -> dict[int, float]:
        """A bare name is a shop's only among shops. One whole frame rules out all of a stadium's sponsors."""
        bare = [each.sign for each in doubtful if each.chance < LEANING]
        if not bare or self._sees_all or not (genre := self._judge.hunches.genre) or not genre.setting:
            return self._shown(doubtful)
        frame = self._scenery.whole(max(bare, key=lambda sign: sign.box.area * sign.sightings).time)
        key = VERDICT_VERSION, self._judge.identity, genre.setting, frame.time
        verdict = self._notes(key, partial(self._judge.sees, genre.setting, frame, self._gallery))
        scores = {
            sign.id: score(verdict, chance, sign, self._clip.video.is_photo)
            for sign, chance in doubtful
            if genre.business and verdict >= PLAINLY and chance > UNREAD and _is_fascia(sign, frame)
        }
        rest = (each for each in doubtful if each.sign.id not in scores)
        return scores | self._shown([each for each in rest if verdict > 0 or each.chance >= LEANING])

    def _shown(self, doubtful: Sequence[Prospect]) -> dict[int, float]:
        """The rest of a series such as "12 ms", "15 ms" is skipped once its first few were rejected."""
        scores: dict[int, float] = {}
        samples: dict[str | None, int] = defaultdict(int)
        first, rest = list[Prospect](), list[Prospect]()
        for each in doubtful:
            samples[series := self._series_of(each.sign)] += 1
            is_sample = series is None or samples[series] + len(self._series[series]) <= SAMPLES
            (first if is_sample else rest).append(each)
        scores |= self._scores(first)
        hopeful = {series for series, marks in self._series.items() if max(marks, default=0) > LOOK_AT_ALL}
        return scores | self._scores([each for each in rest if self._series_of(each.sign) in hopeful])

    def _scores(self, prospects: Sequence[Prospect]) -> dict[int, float]:
        judge, scores = self._judge, {}
        for first in range(0, len(prospects), BATCH):
            batch = prospects[first : first + BATCH]
            views = [portrait_alone(self._scenery, each.sign) for each in batch]
            key = VERDICT_VERSION, judge.identity, judge.kind, list(map(_identity, views))
            verdicts = self._notes(key, partial(judge.verdicts, views, self._gallery))
            for (sign, chance), verdict in zip(batch, verdicts, strict=True):
                scores[sign.id] = score(verdict, chance, sign, self._clip.video.is_photo)
                if series := self._series_of(sign):
                    self._series[series].append(scores[sign.id])
        return scores

    def _series_of(self, sign: Sign) -> str | None:
        return None if self._sees_all else series_of(self._judge.kind, sign.text)

    @cached_property
    def _scenery(self) -> Scenery:
        return Scenery(self._clip.scan())


def _stretch(sign: Sign) -> float:
    return sign.time // STRETCH


def _is_fascia(sign: Sign, frame: View) -> bool:
    is_showing = sign.start <= frame.time <= sign.end
    return is_showing and "\n" not in sign.text and sign.box_at(frame.time).width >= FASCIA * frame.crop.width


def _identity(view: View) -> object:
    return view.time, view.crop, view.reading
