"""Every view that a clip offers, and what is written in them. Made once, for all its questions."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from rapidfuzz import fuzz, process

from readreel.geometry import Box
from readreel.index.catalogue import Catalogue
from readreel.index.clip import Clip
from readreel.models.embedder import Embedder
from readreel.timeline import RIVALS_SHOWN, Track
from readreel.views.samples import spread
from readreel.views.scenery import Scenery
from readreel.views.view import View
from readreel.words import squeezed, words

SECONDS_PER_FRAME = 3
MOST_FRAMES = 8
SAME_WORD = 82  # fuzz.ratio: one slip in six letters


class Survey:
    def __init__(self, clip: Clip, embedder: Embedder) -> None:
        embedder.fetch()  # even if this clip has no need of it, so that the next one works offline
        self.scenery, self._embedder = Scenery(clip.scan()), embedder
        self._middle, self._duration = clip.start + clip.duration / 2, clip.duration
        self.portraits = _distinct_portraits(self.scenery, self.place)
        screens = () if clip.video.is_photo else clip.scan().screens
        self.screens = {view: screen for screen in screens if (view := self.scenery.of_screen(screen)).rows}
        self.close_ups = self.scenery.close_ups()
        count = min(MOST_FRAMES, max(1, round(clip.duration / SECONDS_PER_FRAME)))
        self.frames = [self.scenery.whole(time) for time in spread(clip, count)]
        kinds = self.portraits, self.screens, self.close_ups
        self.views = [view for kind in kinds for view in kind]
        #: From 1 for the most telling view of its kind, towards 0.
        self.salience = np.array([4 / (4 + n) for kind in kinds for n in range(len(kind))])
        self.spans = np.array([(view.start, view.end) for view in self.views]).reshape(-1, 2)
        self.places = np.array([self.place(view.subject, view.time) for view in self.views]).reshape(-1, 3)
        self.showing: dict[str, list[int]] = defaultdict(list)  # a line's text, and the numbers of its views
        self._texts: dict[str, set[str]] = defaultdict(set)  # a word, and the texts that hold it
        for number, view in enumerate(self.views):
            for line in view.lines:
                self.showing[line.text].append(number)
        for line in (line for view in (*self.views, *self.frames) for line in view.lines):
            for word in words(" ".join([line.text, *line.track.rivals[:RIVALS_SHOWN]])):
                self._texts[word].add(line.text)

    def place(self, box: Box, time: float) -> tuple[float, float, float]:
        """From -1 to 1 across the picture, down it, and through the clip."""
        return *self.scenery.place(box), 2 * (time - self._middle) / (self._duration or 1)

    def mentioning(self, keyword: str) -> set[str]:
        """The texts that hold the word, also as a plural, with a slip, or run together with another."""
        forms = {keyword, keyword.removesuffix("s") or keyword, f"{keyword}s"} if len(keyword) > 2 else {keyword}
        if keyword.isalpha() and len(keyword) > 3:
            forms |= {word for word in self._texts if word.startswith(keyword) or word.endswith(keyword)}
            similar = process.extract(keyword, self._texts.keys(), scorer=fuzz.ratio, score_cutoff=SAME_WORD, limit=20)
            forms |= {word for word, _, _ in similar}
        return {text for word in forms for text in self._texts.get(word, ())}

    def nearness(self, question: str) -> NDArray[np.float32]:
        """How near each view's reading is to the question in meaning."""
        return np.asarray(self._meanings @ self._embedder.vectors([question])[0]) if self.views else np.zeros(0, "f4")

    @cached_property
    def catalogue(self) -> Catalogue:
        return Catalogue.of(self.scenery.timeline)

    @cached_property
    def _meanings(self) -> NDArray[np.float32]:
        return self._embedder.stored_vectors([view.reading.lower() for view in self.views])


def _distinct_portraits(scenery: Scenery, place: Callable[[Box, float], Sequence[float]]) -> dict[View, Track]:
    """Each with its sign. A text that is repeated comes again, last, for each side and each third of the clip."""
    firsts: dict[str, tuple[View, Track]] = {}
    everywhere: dict[tuple[str, bool, int], tuple[View, Track]] = {}
    for sign in scenery.subjects:
        for view in scenery.portraits(sign):
            if text := squeezed(view.reading):
                across, _, moment = place(view.subject, view.time)
                firsts.setdefault(text, (view, sign))
                everywhere.setdefault((text, across > 0, round(1.49 * moment)), (view, sign))
    states = [(view, sign) for sign in scenery.subjects for view in scenery.states(sign)]
    return dict([*firsts.values(), *everywhere.values(), *states])
