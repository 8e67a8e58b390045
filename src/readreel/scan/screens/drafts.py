"""Screens gathered into sections: a slide that builds up, a terminal that scrolls and a live display are one each."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace

from readreel.geometry import Box
from readreel.numerals import CLOCK
from readreel.scan.counters import keeps_ticking
from readreel.scan.screens.changes import is_another_value, letters, only_numbers_differ, scroll_between, survives
from readreel.scan.screens.layout import laid_out
from readreel.scan.screens.lookup import Lookup, Wording
from readreel.scan.screens.pieces import Piece
from readreel.scan.screens.snapshots import Snapshot
from readreel.screen import Screen

TICKS = 4
SETTLED = 1.3  # seconds after which text that is still changing counts as shown
HELD = 2.6  # seconds: values that stay this long were meant to be read
MARGIN = 0.1  # of the picture's height


@dataclass
class _Draft:
    pieces: Sequence[Piece]  # as last seen
    start: float
    time: float
    end: float
    steady: bool
    earlier: list[Piece] = field(default_factory=list)  # what has scrolled out of sight
    above: Sequence[Piece] = ()
    scrolled: float = 0.0
    again: list[float] = field(default_factory=list)
    since: dict[str, float] = field(default_factory=dict)  # when each text appeared, if not at the start

    @property
    def whole(self) -> list[Piece]:
        """On one long page."""
        top = max((piece.box.y2 for piece in self.above), default=0)
        return self.earlier + [p if p.box.centre[1] < top else _lowered(p, self.scrolled) for p in self.pieces]

    def take(self, snapshot: Snapshot) -> bool:
        """Adds the screen if it carries this section on."""
        lost = [p for p in self.pieces if not (survives(p, snapshot.pieces) or p.patch.is_unchanged_in(snapshot.frame))]
        lost = [piece for piece in lost if not self._only_counts(piece, snapshot)]
        known = {piece.text: self.since.get(piece.text, self.start) for piece in self.pieces}
        held = (piece for piece in self.pieces if snapshot.start - known[piece.text] > HELD)
        if not lost and any(is_another_value(piece, snapshot.pieces) for piece in held):
            return False
        # Text that does not hold may be the ghost of the next slide, unless it only makes a row longer.
        typed_on = len(snapshot.pieces) <= len(self.pieces) + 1
        if not lost and (snapshot.steady or typed_on or self.scrolled):
            self.pieces = [self._clearer(piece) for piece in snapshot.pieces]
        elif lost and (scroll := scroll_between(self.pieces, snapshot.pieces)):
            self.earlier += [_lowered(piece, self.scrolled) for piece in scroll.gone]
            self.pieces, self.above, self.scrolled = snapshot.pieces, scroll.above, self.scrolled + scroll.distance
        else:
            return False
        self.since = {piece.text: known.get(piece.text, snapshot.start) for piece in self.pieces}
        self.time, self.steady = (
            snapshot.frame.time,
            self.steady or snapshot.steady or snapshot.start > self.start + SETTLED,
        )
        return True

    def _only_counts(self, piece: Piece, snapshot: Snapshot) -> bool:
        """Whether it is a clock in the margin, or the page number of a slide that builds up over several pages."""
        in_margin = not MARGIN < piece.box.centre[1] / len(snapshot.frame.grey) < 1 - MARGIN
        grew = (
            letters(snapshot.pieces) > letters(self.pieces) + 2 and piece.box.centre[1] > len(snapshot.frame.grey) / 2
        )
        return in_margin and bool(grew or CLOCK.search(piece.text)) and only_numbers_differ([piece], snapshot.pieces)

    def _clearer(self, piece: Piece) -> Piece:
        """The earlier reading of the same text, if something such as a pointer is now in the way."""
        same = (old for old in self.pieces if _as_wide(old.box, piece.box) and survives(piece, [old]))
        return max([piece, *same], key=lambda each: min(each.reading.confidences))


def _as_wide(one: Box, other: Box) -> bool:
    return one.iou(other) > 0.7 and one.width > other.width - other.height / 5


def _lowered(piece: Piece, distance: float) -> Piece:
    return replace(piece, box=piece.box.shifted(0, distance))


def screens_of(snapshots: Iterable[Snapshot | float]) -> list[Screen]:
    """`screens` end with the time when the video does."""
    kept: list[_Draft] = []
    lookup, previous = Lookup(), -1
    for draft in (draft for draft in _without_ticks(_drafts(snapshots)) if draft.steady):
        draft.pieces, draft.earlier, draft.scrolled = draft.whole, [], 0.0
        wording = Wording(draft.pieces)
        alike = sorted(set(lookup.like(wording)), reverse=True)
        number = next((old for old in alike if _is_same(kept[old], draft, old == previous)), len(kept))
        if number == len(kept):
            kept.append(draft)
        elif number != previous:
            kept[number].again.append(draft.start)
        elif not kept[number].again:
            kept[number].end = draft.end
        if (same := kept[number]) is draft or letters(draft.pieces) > letters(same.pieces):
            same.pieces, same.time = draft.pieces, draft.time
            lookup.put(number, wording)
        previous = number
    return [Screen(laid_out(d.pieces), d.start, d.end, d.time, tuple(d.again)) for d in kept]


def _drafts(snapshots: Iterable[Snapshot | float]) -> Iterator[_Draft]:
    draft = None
    for snapshot in snapshots:
        if draft and isinstance(snapshot, Snapshot) and snapshot.pieces and draft.take(snapshot):
            continue
        if draft:
            draft.end = snapshot.start if isinstance(snapshot, Snapshot) else snapshot
            yield draft
        draft = None
        if isinstance(snapshot, Snapshot) and snapshot.pieces:
            draft = _Draft(snapshot.pieces, snapshot.start, snapshot.frame.time, snapshot.frame.end, snapshot.steady)


def _without_ticks(drafts: Iterable[_Draft]) -> Iterator[_Draft]:
    """A display whose numbers keep changing is one section, with its last values. Values that are held end it."""
    run: list[_Draft] = []
    live = False
    for draft in drafts:
        if run and not only_numbers_differ(run[-1].pieces, draft.pieces):
            yield from run
            run, live = [], False
        run.append(draft)
        held = draft.end - draft.start > HELD
        live = live or (not held and len(run) >= TICKS and keeps_ticking(d.end - d.start for d in run[-TICKS:-1]))
        if live:
            run = [replace(draft, start=run[0].start, steady=True)]
        if held:
            yield from run
            run, live = [], False
    yield from run


def _is_same(old: _Draft, new: _Draft, adjacent: bool) -> bool:
    """One holds all of the other. Far apart in time, they must also share most of their text."""
    part, whole = sorted((old.pieces, new.pieces), key=letters)
    holds = (survives(piece, whole) and not is_another_value(piece, whole) for piece in part)
    return (adjacent or 2 * letters(part) > letters(whole)) and all(holds)
