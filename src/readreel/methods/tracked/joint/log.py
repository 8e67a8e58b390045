"""Passages as lines of text, within a number of characters."""

import json
import math
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from readreel.index.clip import Clip
from readreel.methods.tracked.joint.focus import Focus, Ranked
from readreel.methods.tracked.joint.names import Names
from readreel.methods.tracked.joint.passages import LATE, Line, Passage
from readreel.numerals import number_in
from readreel.timecodes import format_time
from readreel.words import printable, squeezed

BRIEF = 200  # characters for a passage off the topic, until there is room to spare: more list fewer passages
ON_TOPIC = 0.3  # of the room, for one passage on the topic
LONGEST_LINE = 400  # characters
GLIMPSE = 0.5  # seconds under which a passage has one time
RIVALS_SHOWN, MOST_RETURNS = 3, 4
NAME = len("t123 ")
GAP = "…"


def quoted(text: str) -> str:
    """Nothing in it can end the quotation or start a line, so it cannot pose as part of the request."""
    text = printable(text)
    return json.dumps(text if len(text) <= LONGEST_LINE else text[:LONGEST_LINE] + GAP, ensure_ascii=False)


def excerpts(ranked: Sequence[Ranked], focus: Focus, room: int, names: Names) -> dict[Passage, str]:
    """As many as fit, the most promising first. Those that were shortened then share what room is left."""
    chosen: dict[Passage, str] = {}
    opened: set[int] = set()
    left = room
    for passage, _, on_topic in ranked:
        if left < BRIEF / 4:
            break
        cost = NAME + (0 if id(passage.clip) in opened else len(_heading(passage.clip, names)))
        text = _excerpt(passage, focus, min(left - cost, max(BRIEF, round(room * ON_TOPIC * on_topic))))
        if cost + len(text) < left:
            chosen[passage], left = text, left - cost - len(text) - 1
            opened.add(id(passage.clip))
    for passage, text in chosen.items():
        if GAP in text and len(longer := _excerpt(passage, focus, len(text) + left)) <= len(text) + left:
            chosen[passage], left = longer, left - len(longer) + len(text)
    return chosen


def log_of(chosen: dict[Passage, str], names: Names) -> list[str]:
    """Video by video, in order of time."""
    lines: list[str] = []
    in_order = sorted(chosen, key=lambda each: (names.order(each.clip), round(each.start, 1), each.box.y1))
    for _, group in groupby(in_order, lambda each: id(each.clip)):
        passages = list(group)
        lines += filter(None, [_heading(passages[0].clip, names)])
        lines += [f"{names.of(passage)} {chosen[passage]}" for passage in passages]
    return lines


def _heading(clip: Clip, names: Names) -> str:
    return f"{names.of(clip)} {quoted(clip.video.path.name)}:" if len(names.clips) > 1 else ""


def _excerpt(passage: Passage, focus: Focus, room: int) -> str:
    """Always with at least one of its lines."""
    head, tail = _head(passage), _rivals(passage)
    joint = {"screen": "\n  ", "sign": " / ", "changing": ", "}[passage.kind]
    shown: dict[int, str] = {}
    left = room - len(head) - len(tail)
    for number in _by_priority(passage, focus):
        text = _line(passage, passage.lines[number])
        left -= len(text) + len(joint) + (len(joint + GAP) if not {number - 1, number + 1} & shown.keys() else 0)
        if left < 0 and shown:
            break
        shown[number] = text
    parts = [shown.get(number, GAP) for number in range(len(passage.lines)) if {number, number - 1} & {*shown, -1}]
    return head + (joint if passage.kind == "screen" else " ") + joint.join(parts) + tail


def _head(passage: Passage) -> str:
    video, (x, y) = passage.clip.video, passage.box.centre
    times = [passage.start, *[passage.end] * (passage.end - passage.start >= GLIMPSE)]
    parts = ["" if video.is_photo else "-".join(map(format_time, times))]
    if passage.kind == "screen":
        again = ", ".join(map(format_time, passage.again[:MOST_RETURNS]))
        parts += [f"screen, again at {again}:" if again else "screen:"]
    else:
        parts += [f"x{100 * x / video.width:.0f} y{100 * y / video.height:.0f}", *passage.marks]
    if passage.kind == "changing":
        parts += [f"beside {quoted(passage.label)}" * bool(passage.label), "changes:"]
    return " ".join(filter(None, parts))


def _line(passage: Passage, line: Line) -> str:
    text = quoted((" | " if passage.kind == "screen" else " ").join(cell.text for cell in line.cells))
    if passage.kind == "changing":
        return f"{format_time(line.start)} {text}"
    return f"{text} from {format_time(line.start)}" if line.start - passage.start > LATE else text


def _rivals(passage: Passage) -> str:
    """Those that differ in more than spaces and marks."""
    others = {squeezed(rival): rival for rival in passage.rivals if squeezed(rival) not in squeezed(passage.text)}
    return f" (or {', '.join(map(quoted, list(others.values())[:RIVALS_SHOWN]))})" if others else ""


def _by_priority(passage: Passage, focus: Focus) -> Iterable[int]:
    """Lines by their numbers: the ends, what the question names, a table's header, and then the rest."""
    lines, every = passage.lines, range(len(passage.lines))
    if len(lines) < 3:
        return every
    held = [len(focus.held_by(line.text)) for line in lines]
    named = sorted((n for n in every if held[n] > min(held)), key=lambda n: -held[n])
    timed = [max((n for n in every if lines[n].start <= time), default=0) for time in focus.moments(passage.clip)]
    if passage.kind == "changing":
        values = {n: value for n in every if not math.isnan(value := number_in(lines[n].text))}
        extremes = [pick(values, key=values.__getitem__) for pick in (max, min) if values]
        return dict.fromkeys([0, every[-1], *timed, *extremes, *named[:1], *named[-1:], *named, *_ever_finer(every)])
    around = sorted(every, key=lambda n: min((abs(n - at - 0.25) for at in named[:3]), default=n))
    return dict.fromkeys([*named[:1], 0, *(n for n in every if lines[n].is_header), *named, *around])


def _ever_finer(numbers: range) -> Iterator[int]:
    """So that any first few are spread evenly."""
    for power in reversed(range(len(numbers).bit_length())):
        yield from numbers[:: 2**power]
