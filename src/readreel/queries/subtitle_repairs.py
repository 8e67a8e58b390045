"""What is known of subtitles mends the scan's lines: they are centred, and one place holds one line at a time."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from rapidfuzz import fuzz

from readreel.geometry import Box
from readreel.index.clip import Clip
from readreel.scan.detector import upright
from readreel.scan.fragments import PAUSE, SURE
from readreel.scan.screens.pieces import is_sure
from readreel.scan.spotter import Recognition
from readreel.timeline import Track
from readreel.words import numbers, squeezed

LOST_END = 0.3  # times the height, by which one side is the shorter: less reads more frames again, for nothing
MARGIN = 0.15  # times the height, that the detector leaves around a line: more clips its letters, less lets others in
OTHER_TEXT = 70  # fuzz.partial_ratio, between the letters that are dropped and the text that stood there
PART = 90  # fuzz.partial_ratio, between a line and the same with more at one end
SLIP = 85  # fuzz.ratio, between two readings of one line
SAME_PLACE = 0.5  # of the smaller box
_END_MARKS = re.compile(r"^[-–—♪¿¡…]|^\.{2,3}|\.{2,3}$|[—♪…?!]$")  # which the detector often leaves out


class Centred(NamedTuple):
    """Subtitles that are centred on `axis`, within `area`. `others` are the text that is not."""

    clip: Clip
    area: Box
    axis: float
    others: Sequence[Track]

    def reread(self, line: Track, row: Box) -> Track | None:
        """A lopsided line has run into other text on its long side, or lost its end on the short one.

        `row` has the top and bottom of a sound line there. None means that no other framing reads better.
        """
        short, long = sorted((self.axis - line.box.x1, line.box.x2 - self.axis))
        inked = short - MARGIN * row.height
        narrow, wide = (row._replace(x1=self.axis - half, x2=self.axis + half) for half in (inked, long))
        sides, leans_right = (wide._replace(x2=narrow.x1), wide._replace(x1=narrow.x2)), line.box.centre[0] > self.axis
        lacking, spare = sides if leans_right else sides[::-1]
        met = [squeezed(other.text) for other in self.others if spare.overlaps(other.box)]
        may_grow = long - short > LOST_END * row.height and not any(lacking.overlaps(each.box) for each in self.others)
        places = [narrow] * bool(met) + [wide.clipped(self.area)] * may_grow
        if inked <= 0 or not places:
            return None
        for place, reading in zip(places, _read(self.clip, line.time, places), strict=True):
            old, new = squeezed(line.text), squeezed(reading.text)
            if place is narrow:
                dropped = old[len(new) :] if leans_right else old[: max(0, len(old) - len(new))]
                is_better = any(fuzz.partial_ratio(dropped, text) >= OTHER_TEXT for text in met if dropped)
            else:
                # A speck of scenery reads as one doubtful letter, or one dot.
                grew = len(new) > len(old) + (not is_sure(reading))
                is_better = grew or (new == old and _marks(reading.text) > _marks(line.text))
            if is_better and reading.confidence > SURE and fuzz.partial_ratio(old, new) >= PART:
                return replace(line, text=reading.text.strip(), box=place, confidence=SURE)
        return None


def with_end_marks(line: Track) -> Track:
    """The vote drops a dash or dots that only some sightings took in."""
    alike = (text for text in (line.text, *line.rivals) if squeezed(text) == squeezed(line.text))
    return replace(line, text=max(alike, key=_marks))


def _marks(text: str) -> int:
    return len("".join(_END_MARKS.findall(text.strip())))


def in_turn(clip: Clip, lines: Sequence[Track]) -> Iterator[Track]:
    """Pieces of one line are joined, and a line starts only once the one before it in that place has gone."""
    showing: list[Track] = []
    for line in sorted(lines, key=lambda line: line.start):
        yield from (old for old in showing if old.end + PAUSE < line.start)
        showing = [old for old in showing if old.end + PAUSE >= line.start]
        for old in [old for old in showing if _share_a_place(old.box, line.box)]:
            showing.remove(old)
            if _say_the_same(old, line):
                best = max(old, line, key=lambda each: (each.confidence > SURE, len(squeezed(each.text))))
                line = replace(best, start=min(old.start, line.start), end=max(old.end, line.end))
            else:
                change = _change(clip, old, line)
                showing.append(replace(old, end=min(old.end, change)))
                line = replace(line, start=max(line.start, change))
        showing.append(line)
    yield from showing


def _share_a_place(one: Box, other: Box) -> bool:
    return max(one.share_inside(other), other.share_inside(one)) > SAME_PLACE


def _say_the_same(one: Track, other: Track) -> bool:
    """Two sure readings that differ are two lines, unless one has only lost a letter at its end."""
    short, long = sorted((squeezed(one.text), squeezed(other.text)), key=len)
    is_clipped = short in (long, long[1:], long[:-1]) and abs(one.box.width - other.box.width) < one.box.height / 2
    is_doubtful = min(one.confidence, other.confidence) <= SURE
    may_slip = (is_clipped or is_doubtful) and numbers(one.text) == numbers(other.text)
    return fuzz.ratio(short, long) >= (SLIP if may_slip else 100)


def _change(clip: Clip, old: Track, new: Track) -> float:
    """A cut behind them misleads the scan about one of the two, and a frame from the time in dispute shows which."""
    end = min(old.end, new.end)
    if end - new.start <= PAUSE:
        return new.start
    readings = _read(clip, (new.start + end) / 2, [old.box, new.box])
    was, now = (fuzz.ratio(line.text, reading.text) for line, reading in zip((old, new), readings, strict=True))
    return old.end if was > now else new.start


def _read(clip: Clip, time: float, boxes: Sequence[Box]) -> list[Recognition]:
    return clip.spotter.read(clip.video.frame_at(time).pixels, [upright(box).quad for box in boxes])
