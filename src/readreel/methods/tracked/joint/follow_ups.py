"""The queries that a model may call. They only read, and only the clips that the question is about."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from readreel.errors import DataError, UsageError
from readreel.geometry import Box
from readreel.index.clip import Clip
from readreel.methods.tracked.joint.focus import Focus, Ranked
from readreel.methods.tracked.joint.log import quoted
from readreel.methods.tracked.joint.names import Names
from readreel.methods.tracked.joint.passages import Line, Passage, screen_passage
from readreel.methods.tracked.joint.reply import NAME, Query
from readreel.methods.tracked.joint.request import Dossier, Finding
from readreel.methods.tracked.joint.snapshots import Snapshot, close_up
from readreel.models.embedder import Embedder
from readreel.queries.look import look
from readreel.screen import Cell
from readreel.timecodes import format_time, parse_time

LONGEST_ARGUMENT = 200  # characters
SIGNS_A_SHEET = 20  # more are too small to judge
ZOOM_LINES, SMALLEST_ZOOM = 6, 0.15  # as for a close-up, and closer
_NUMBER = re.compile(r"\d+(?::\d+)*(?:\.\d+)?")


class FollowUps(NamedTuple):
    """`names` are those of the request that the model is replying to."""

    dossier: Dossier
    names: Names
    embedder: Embedder

    def run(self, query: Query) -> Finding:
        """A query that makes no sense is explained to the model, which can try again."""
        argument = query.argument[:LONGEST_ARGUMENT]
        run = {
            "LOOK": self._look,
            "TEXT": self._text,
            "SEARCH": self._search,
            "SERIES": self._series,
            "FIND": self._find,
        }
        try:
            return run[query.kind](argument)
        except (UsageError, DataError) as error:
            said = str(error)
            for clip in self.dossier.clips:  # the user's folders are none of the server's business
                said = said.replace(str(clip.video.path), clip.video.path.name)
            return Finding(f"{query.kind} {quoted(argument)}", remark=f"an error: {quoted(said)}")

    def _look(self, argument: str) -> Finding:
        clip, named, numbers = self._place(argument)
        if isinstance(named, Passage) and not numbers:
            snapshot = close_up(named, ZOOM_LINES, SMALLEST_ZOOM)
        elif isinstance(named, Snapshot) and not numbers:
            snapshot = Snapshot(clip, named.time, named.crop, named.subject)
        else:
            timed = len(numbers) in (1, 5)
            if len(numbers) not in (1, 4, 5) or not (timed or named or clip.video.is_photo):
                raise UsageError("give an entry's name, or a time and then perhaps x1 y1 x2 y2")
            time = _within(clip, numbers[0]) if timed else named.time if named else 0.0
            sides = clip.video.bounds[2:] * 2
            edges = [parse_time(edge) * side / 100 for edge, side in zip(numbers[timed:], sides, strict=False)]
            crop = Box(*Box(*edges).pixels()).clipped(clip.video.bounds) if edges else clip.video.bounds
            snapshot = Snapshot(clip, time, crop)
        return Finding("LOOK", looks={snapshot: look(clip.video, _within(clip, snapshot.time), snapshot.crop)})

    def _text(self, argument: str) -> Finding:
        from readreel.queries.text import transcribe

        clip, named, numbers = self._place(argument)
        if isinstance(named, Passage) and not numbers:
            return Finding("TEXT", [Ranked(named, 1, on_topic=True)])
        times = [_within(clip, number) for number in numbers[:2]] or [named.time if named else clip.start]
        heading = f"TEXT {' to '.join(map(format_time, times))}"
        if len(times) == 1:
            read = [screen_passage(clip, screen) for screen in transcribe(clip, times[0]).sections if screen.text]
            return _finding(heading, [Ranked(passage, 1, on_topic=True) for passage in read])
        listed = (each for each in self.dossier.ranked if each.passage.clip is clip)
        between = [each for each in listed if each.passage.start <= max(times) and min(times) <= each.passage.end]
        return _finding(heading, [each._replace(passage=each.passage.between(*sorted(times))) for each in between])

    def _search(self, argument: str) -> Finding:
        focus = self._focus(argument, self.dossier.clips)
        return _finding(f"SEARCH {quoted(argument)}", [each for each in focus.ranked() if each.on_topic], focus)

    def _find(self, argument: str) -> Finding:
        """The model judges the signs itself, from one sheet: `find` would send it a request for each."""
        focus = self._focus(argument, self.dossier.clips)
        signs = [each for each in focus.ranked() if each.passage.kind == "sign" and "overlay" not in each.passage.marks]
        return _finding(f"FIND {quoted(argument)}", signs[:SIGNS_A_SHEET], focus, sheet=True)

    def _series(self, argument: str) -> Finding:
        from readreel.queries.series import follow_value

        clip, named, _ = self._place(argument)
        what = NAME.sub("", argument).strip()
        if isinstance(named, Passage):
            series = follow_value(clip, "", named.box.padded(named.line_height, named.line_height / 4))
        else:
            series = follow_value(clip, what)
        values, heading = series.values, f"SERIES {quoted(what or series.name)}"
        if not values:
            return _finding(heading, [])
        cells = {each: Cell(f"{each.text} {each.unit or ''}".strip(), each.box) for each in values}
        lines = tuple(Line((cell,), each.start, (each.start + each.end) / 2) for each, cell in cells.items())
        start, end = values[0].start, values[-1].end
        passage = Passage(clip, "changing", start, end, lines[0].time, values[0].box, lines, label=series.name)
        return _finding(heading, [Ranked(passage, 1, on_topic=True)])

    def _focus(self, wording: str, clips: Sequence[Clip]) -> Focus:
        if not wording:
            raise UsageError("give some words")
        return Focus(wording, clips, self.embedder)

    def _place(self, argument: str) -> tuple[Clip, Passage | Snapshot | None, list[str]]:
        """The video that is meant, the entry or picture if one is named, and the numbers that follow."""
        name, clips = NAME.search(argument), self.dossier.clips
        by_file = [clip for clip in clips if clip.video.path.name in argument]
        if clip := max(by_file, key=lambda clip: len(clip.video.path.name), default=None):
            return clip, None, _NUMBER.findall(NAME.sub("", argument.replace(clip.video.path.name, "")))
        thing = self.names.things.get(name[0]) if name else clips[0] if len(clips) == 1 else None
        if thing is None:
            raise UsageError(f"there is no {name[0]}" if name else "name the video first, as v1")
        numbers = _NUMBER.findall(re.sub(r"\b[xy][12][=:]|\(\D*\)", "", NAME.sub("", argument)))
        return (thing, None, numbers) if isinstance(thing, Clip) else (thing.clip, thing, numbers)


def _finding(query: str, passages: Sequence[Ranked], focus: Focus | None = None, sheet: bool = False) -> Finding:
    return Finding(query, passages, focus, sheet=sheet, remark="" if passages else "nothing")


def _within(clip: Clip, time: str | float) -> float:
    """The nearest moment of the clip: what lies outside --start and --end is not to be seen."""
    last = clip.start + clip.duration - 0.5 / clip.video.frame_rate
    return max(clip.start, min(parse_time(time), last))
