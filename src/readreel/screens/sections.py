"""Screens gathered into sections: a slide that builds up, a terminal that scrolls and a live display are one each."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from readreel.geometry import Box
from readreel.screens.changes import is_another_value, letters, only_numbers_differ, scroll_between, survives
from readreel.screens.layout import laid_out
from readreel.screens.lookup import Lookup, Wording
from readreel.screens.pieces import Piece
from readreel.screens.watching import Screen
from readreel.timecodes import format_time

TICK = 1.3  # seconds: numbers that keep changing this fast are a meter, and not the next slide
TICKS = 4
HELD = 2 * TICK  # values that stay this long were meant to be read
MARGIN = 0.1  # of the picture's height
_CLOCK = re.compile(r"\d:\d\d")


@dataclass(frozen=True)
class Section:
    """A slide or screen. `time` is when it was complete, and `again` has the times when it was returned to."""

    text: str
    start: float
    end: float
    time: float
    again: tuple[float, ...] = ()

    def to_json(self) -> dict[str, Any]:
        times = {name: round(getattr(self, name), 3) for name in ("start", "end", "time")}
        return {"text": self.text, **times, "again": [round(time, 3) for time in self.again]}

    def to_markdown(self) -> str:
        """In a code block, which keeps the layout and keeps the text from being taken for markup."""
        fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", self.text))])
        again = f" (again at {', '.join(map(format_time, self.again))})" if self.again else ""
        return f"## {format_time(self.start)}{again}\n\n{fence}text\n{self.text}\n{fence}"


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

    def take(self, screen: Screen) -> bool:
        """Adds the screen if it carries this section on."""
        lost = [p for p in self.pieces if not (survives(p, screen.pieces) or p.patch.is_unchanged_in(screen.frame))]
        lost = [piece for piece in lost if not self._only_counts(piece, screen)]
        known = {piece.text: self.since.get(piece.text, self.start) for piece in self.pieces}
        held = (piece for piece in self.pieces if screen.start - known[piece.text] > HELD)
        if not lost and any(is_another_value(piece, screen.pieces) for piece in held):
            return False
        # Text that does not hold may be the ghost of the next slide, unless it only makes a row longer.
        typed_on = len(screen.pieces) <= len(self.pieces) + 1
        if not lost and (screen.steady or typed_on or self.scrolled):
            self.pieces = [self._clearer(piece) for piece in screen.pieces]
        elif lost and (scroll := scroll_between(self.pieces, screen.pieces)):
            self.earlier += [_lowered(piece, self.scrolled) for piece in scroll.gone]
            self.pieces, self.above, self.scrolled = screen.pieces, scroll.above, self.scrolled + scroll.distance
        else:
            return False
        self.since = {piece.text: known.get(piece.text, screen.start) for piece in self.pieces}
        self.time, self.steady = screen.frame.time, self.steady or screen.steady or screen.start > self.start + TICK
        return True

    def _only_counts(self, piece: Piece, screen: Screen) -> bool:
        """Whether it is a clock in the margin, or the page number of a slide that builds up over several pages."""
        in_margin = not MARGIN < piece.box.centre[1] / len(screen.frame.grey) < 1 - MARGIN
        grew = letters(screen.pieces) > letters(self.pieces) + 2 and piece.box.centre[1] > len(screen.frame.grey) / 2
        return in_margin and bool(grew or _CLOCK.search(piece.text)) and only_numbers_differ([piece], screen.pieces)

    def _clearer(self, piece: Piece) -> Piece:
        """The earlier reading of the same text, if something such as a pointer is now in the way."""
        same = (old for old in self.pieces if _as_wide(old.box, piece.box) and survives(piece, [old]))
        return max([piece, *same], key=lambda each: min(each.reading.confidences))


def _as_wide(one: Box, other: Box) -> bool:
    return one.iou(other) > 0.7 and one.width > other.width - other.height / 5


def _lowered(piece: Piece, distance: float) -> Piece:
    return replace(piece, box=piece.box.shifted(0, distance))


def sections_of(screens: Iterable[Screen | float]) -> list[Section]:
    """`screens` end with the time when the video does."""
    kept: list[_Draft] = []
    lookup, previous = Lookup(), -1
    for draft in (draft for draft in _without_ticks(_drafts(screens)) if draft.steady):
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
    return [Section(laid_out(d.pieces), d.start, d.end, d.time, tuple(d.again)) for d in kept]


def _drafts(screens: Iterable[Screen | float]) -> Iterator[_Draft]:
    draft = None
    for screen in screens:
        if draft and isinstance(screen, Screen) and screen.pieces and draft.take(screen):
            continue
        if draft:
            draft.end = screen.start if isinstance(screen, Screen) else screen
            yield draft
        draft = None
        if isinstance(screen, Screen) and screen.pieces:
            draft = _Draft(screen.pieces, screen.start, screen.frame.time, screen.frame.end, screen.steady)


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
        live = live or (not held and len(run) >= TICKS and draft.start - run[-TICKS].start < TICK * (TICKS - 1))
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
