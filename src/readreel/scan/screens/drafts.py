"""Screens gathered into sections: a slide that builds up, a terminal that scrolls and a live display are one each."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace

from readreel.geometry import Box, side_by_side
from readreel.numerals import CLOCK
from readreel.scan.counters import keeps_ticking
from readreel.scan.screens.changes import (
    is_another_value,
    is_misread,
    is_typed_on,
    letters,
    only_numbers_differ,
    scroll_between,
    starts_alike,
    survives,
)
from readreel.scan.screens.layout import screen_of
from readreel.scan.screens.lookup import Lookup, Wording
from readreel.scan.screens.pieces import Piece
from readreel.scan.screens.snapshot import Snapshot
from readreel.screen import Screen

TICKS = 4
SETTLED = 1.3  # seconds after which text that is still changing counts as shown
HELD = 2.6  # seconds: values that stay this long were meant to be read
SCRAWL = 0.2  # of a screen's letters: so many may be read otherwise, if barely legible, and make no new section
SEAM = 0.5  # seconds between two parts' drafts, beyond which something else was shown
MARGIN = 0.1  # of the picture's height


@dataclass
class Draft:
    """A section that further snapshots may carry on."""

    first: Snapshot
    pieces: Sequence[Piece]  # as last seen
    start: float
    time: float
    end: float
    steady: bool
    earlier: list[Piece] = field(default_factory=list)  # what has scrolled out of sight
    above: Sequence[Piece] = ()
    scrolled: float = 0.0
    live: bool = False  # its numbers keep changing
    typing: float | None = None  # how far down the row is that last grew longer
    since: dict[str, float] = field(default_factory=dict)  # when each text appeared, if not at the start

    @classmethod
    def of(cls, snapshot: Snapshot) -> "Draft":
        return cls(snapshot, snapshot.pieces, snapshot.start, snapshot.time, snapshot.time, snapshot.steady)

    @property
    def whole(self) -> list[Piece]:
        """On one long page, whose foot is the picture as last seen."""
        top = max((piece.box.y2 for piece in self.above), default=0)
        return [*self.earlier, *(p.lowered(-self.scrolled) if p.box.centre[1] < top else p for p in self.pieces)]

    def ticks_on_in(self, later: "Draft") -> bool:
        brief = later.live or later.end - later.start <= HELD
        same = only_numbers_differ(self.pieces, later.pieces) or all(map(later.first.keeps, self.pieces))
        return self.live and brief and later.start <= self.end + SEAM and same

    def followed_by(self, later: "Draft") -> "Draft | None":
        """Both as one, if the end of a part has cut a section in two."""
        joined = replace(self)
        if later.start > self.end + SEAM or not joined.take(later.first):
            return None
        return replace(
            later,
            first=self.first,
            start=self.start,
            time=self.time if letters(later.whole) == letters(self.pieces) and self.steady else later.time,
            steady=self.steady or later.steady,
            earlier=[*(piece.lowered(-later.scrolled) for piece in joined.earlier), *later.earlier],
            above=later.above or joined.above,
            scrolled=joined.scrolled + later.scrolled,
        )

    def take(self, snapshot: Snapshot) -> bool:
        """Adds the screen if it carries this section on."""
        lost = [piece for piece in self.pieces if not snapshot.keeps(piece)]
        changed = bool(lost)
        lost = [p for p in lost if not (self._only_counts(p, snapshot) or self._is_being_edited(p, snapshot))]
        if letters(lost) <= SCRAWL * letters(self.pieces) and all(is_misread(p, snapshot.pieces) for p in lost):
            lost = []
        self.typing = next((p.box.centre[1] for p in self.pieces if is_typed_on(p, snapshot.pieces)), self.typing)
        before = letters(self.pieces)
        known = {piece.text: self.since.get(piece.text, self.start) for piece in self.pieces}
        held = (piece for piece in self.pieces if snapshot.start - known[piece.text] > HELD)
        if not lost and any(is_another_value(piece, snapshot.pieces) for piece in held):
            return False
        # Text that does not hold may be the ghost of the next slide, unless it only makes a row longer.
        typed_on = len(snapshot.pieces) <= len(self.pieces) + 1
        if not lost and (snapshot.steady or typed_on or self.scrolled):
            self.pieces = [self._clearer(piece) for piece in snapshot.pieces]
        elif lost and (scroll := scroll_between(self.pieces, snapshot.pieces)):
            self.earlier = [piece.lowered(-scroll.distance) for piece in (*self.earlier, *scroll.gone)]
            self.pieces, self.above, self.scrolled = snapshot.pieces, scroll.above, self.scrolled + scroll.distance
        else:
            return False
        changed |= letters(self.pieces) != before
        self.since = {piece.text: known.get(piece.text, snapshot.start) for piece in self.pieces}
        self.time = snapshot.time if changed or not self.steady else self.time
        self.steady = self.steady or snapshot.steady or snapshot.start > self.start + SETTLED
        return True

    def _is_being_edited(self, piece: Piece, snapshot: Snapshot) -> bool:
        """Whether it is on a row that was being typed, and has now been corrected or completed."""
        fresh = snapshot.start - self.since.get(piece.text, self.start) <= HELD
        typed = self.typing is not None and piece.box.y1 < self.typing < piece.box.y2
        row = [other for other in self.pieces if side_by_side(other.box, piece.box) or other is piece]
        return fresh and typed and starts_alike(row, snapshot.pieces)

    def _only_counts(self, piece: Piece, snapshot: Snapshot) -> bool:
        """Whether it is a clock in the margin, or the page number of a slide that builds up over several pages."""
        in_margin = not MARGIN < piece.box.centre[1] / snapshot.height < 1 - MARGIN
        grew = letters(snapshot.pieces) > letters(self.pieces) + 2 and piece.box.centre[1] > snapshot.height / 2
        return in_margin and bool(grew or CLOCK.search(piece.text)) and only_numbers_differ([piece], snapshot.pieces)

    def _clearer(self, piece: Piece) -> Piece:
        """The earlier reading of the same text, if something such as a pointer is now in the way."""
        same = (old for old in self.pieces if _as_wide(old.box, piece.box) and survives(piece, [old]))
        return max([piece, *same], key=lambda each: min(each.reading.confidences))


def _as_wide(one: Box, other: Box) -> bool:
    return one.iou(other) > 0.7 and one.width > other.width - other.height / 5


@dataclass
class _Section:
    pieces: Sequence[Piece]
    start: float
    end: float
    time: float
    again: list[float] = field(default_factory=list)


def drafts_of(snapshots: Iterable[Snapshot], end: float) -> list[Draft]:
    """The last snapshot is shown until `end`. The first and last drafts may hold still in another part."""
    drafts = list(_without_ticks(_gathered(snapshots, end)))
    return [draft for number, draft in enumerate(drafts) if draft.steady or number in (0, len(drafts) - 1)]


def _gathered(snapshots: Iterable[Snapshot], end: float) -> Iterator[Draft]:
    draft = None
    for snapshot in snapshots:
        if draft and snapshot.pieces and draft.take(snapshot):
            continue
        if draft:
            yield replace(draft, end=snapshot.start)
        draft = Draft.of(snapshot) if snapshot.pieces else None
    if draft:
        yield replace(draft, end=end)


def joined(earlier: Sequence[Draft], later: Sequence[Draft]) -> list[Draft]:
    """The drafts of two stretches of time that follow one another."""
    both, rest = list(earlier), list(later)
    while both and rest and both[-1].ticks_on_in(rest[0]):
        both[-1] = replace(rest.pop(0), start=both[-1].start, steady=True, live=True)
    if both and rest and len(rest) == len(later) and (whole := both[-1].followed_by(rest[0])):
        both[-1], rest = whole, rest[1:]
    return both + rest


def screens_of(drafts: Iterable[Draft]) -> tuple[Screen, ...]:
    """Each once, however often it was shown."""
    kept: list[_Section] = []
    lookup, previous = Lookup(), -1
    for draft in (draft for draft in drafts if draft.steady):
        section = _Section(draft.whole, draft.start, draft.end, draft.time)
        wording = Wording(section.pieces)
        alike = sorted(set(lookup.like(wording)), reverse=True)
        number = next((old for old in alike if _is_same(kept[old], section, old == previous)), len(kept))
        if number == len(kept):
            kept.append(section)
        elif number != previous:
            kept[number].again.append(section.start)
        elif not kept[number].again:
            kept[number].end = section.end
        if (same := kept[number]) is section or letters(section.pieces) > letters(same.pieces):
            same.pieces, same.time = section.pieces, section.time
            lookup.put(number, wording)
        previous = number
    return tuple(replace(screen_of(s.pieces, s.start, s.end, s.time), again=tuple(s.again)) for s in kept)


def _without_ticks(drafts: Iterable[Draft]) -> Iterator[Draft]:
    """A display whose numbers keep changing is one section, with its last values. Values that are held end it."""
    run: list[Draft] = []
    live = False
    for draft in drafts:
        if run and not only_numbers_differ(run[-1].pieces, draft.pieces):
            yield from run
            run, live = [], False
        run.append(draft)
        held = draft.end - draft.start > HELD
        live = live or (not held and len(run) >= TICKS and keeps_ticking(d.end - d.start for d in run[-TICKS:-1]))
        if live:
            run = [replace(draft, start=run[0].start, steady=True, live=True)]
        if held:
            yield from run
            run, live = [], False
    yield from run


def _is_same(old: _Section, new: _Section, adjacent: bool) -> bool:
    """One holds all of the other. Far apart in time, they must also share most of their text."""
    part, whole = sorted((old.pieces, new.pieces), key=letters)
    holds = (survives(piece, whole) and not is_another_value(piece, whole) for piece in part)
    return (adjacent or 2 * letters(part) > letters(whole)) and all(holds)
