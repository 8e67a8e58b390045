"""The few pictures that go with the log. Their number and size do not grow with the video."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby, islice

from readreel.answer import Evidence
from readreel.geometry import Box
from readreel.index.clip import Clip
from readreel.methods.tracked.joint.focus import Focus, Ranked
from readreel.methods.tracked.joint.passages import Passage, passages_of
from readreel.models import Picture
from readreel.models.pictures import PICTURE_PIXELS, within
from readreel.views.samples import spread

LINES_ACROSS = 14  # a close-up is this many lines of its sign wide: more show its setting, and its letters worse
SMALLEST_CROP = 0.3  # of the frame's shorter side
LARGEST_CROP = 0.4  # of the frame's area, past which the whole frame serves as well
CLOSE_UP = 0.45  # of the size of a whole frame's picture
APART = 0.6  # of an even spacing, between frames: lower lets them crowd round the likeliest text
LONGEST_SPACING = 5.0  # seconds
CANDIDATES = 60
SAME_MOMENT = 0.5  # seconds


@dataclass(frozen=True, eq=False)
class Snapshot:
    """A part of a frame, and the passage that it was cut for."""

    clip: Clip = field(repr=False)
    time: float
    crop: Box
    subject: Passage | None = None

    @property
    def is_whole(self) -> bool:
        return self.crop == self.clip.video.bounds

    def evidence(self) -> Evidence:
        box, text = (self.subject.box, self.subject.text) if self.subject else (self.crop, "")
        return Evidence(self.time, box, text, self.crop, video=str(self.clip.video.path))


def snapshots_for(
    ranked: Sequence[Ranked], focus: Focus, clips: Sequence[Clip], frames: int, most: int
) -> list[Snapshot]:
    """Whole frames, for what has no words or was not read, and then close-ups of the likeliest small text."""
    likely = [each.passage for each in ranked[:CANDIDATES]]
    whole = list(islice(_frames(likely, focus, clips, frames), min(frames, most)))
    return whole + list(islice(_close_ups(likely), most - len(whole)))


def close_up(passage: Passage, lines_across: float = LINES_ACROSS, smallest: float = SMALLEST_CROP) -> Snapshot:
    frame, box = passage.clip.video.bounds, passage.box
    side = max(lines_across * passage.line_height, smallest * min(frame.width, frame.height))
    crop = Box.centred(*box.centre, max(side, 1.2 * box.width), max(0.75 * side, 1.2 * box.height)).moved_inside(frame)
    is_worth_cutting = 0 < crop.area < LARGEST_CROP * frame.area
    return Snapshot(passage.clip, passage.time, Box(*crop.pixels()) if is_worth_cutting else frame, passage)


def pictures_of(snapshots: Sequence[Snapshot], pixels: float) -> list[Picture]:
    """With at most that many pixels between them. What a small crop leaves over goes to the larger ones."""
    shares = {each: 1 if each.is_whole else CLOSE_UP for each in snapshots}
    sizes: dict[Snapshot, float] = {}
    for each in sorted(snapshots, key=lambda each: each.crop.area / shares[each]):
        fair = (pixels - sum(sizes.values())) * shares[each] / sum(shares[one] for one in snapshots if one not in sizes)
        sizes[each] = min(fair, each.crop.area, PICTURE_PIXELS)
    pictures = {}
    for _, group in groupby(sorted(snapshots, key=lambda each: id(each.clip)), lambda each: id(each.clip)):
        times = {each: each.time for each in group}
        for each, frame in next(iter(times)).clip.video.frames_for(times):
            pictures[each] = within(frame.picture(each.crop), sizes[each])
    return [pictures[each] for each in snapshots]


def _frames(likely: Sequence[Passage], focus: Focus, clips: Sequence[Clip], count: int) -> Iterator[Snapshot]:
    first = likely[0].clip if likely else clips[0]
    moments = [(first, time) for time in focus.moments(first)]
    moments += [(passage.clip, passage.time) for passage in likely]
    moments += [(clip, time) for clip in clips[:count] for time in spread(clip, max(1, count // len(clips)))]
    chosen: list[Snapshot] = []
    for clip, time in moments:
        if not any(each.clip is clip and _is_like(clip, time, each.time, count) for each in chosen):
            chosen.append(Snapshot(clip, time, clip.video.bounds))
            yield chosen[-1]


def _is_like(clip: Clip, one: float, other: float, count: int) -> bool:
    """Whether the second frame would add little: it has the same text, or is near and on the same screen."""
    showing = [[each for each in passages_of(clip) if each.start <= time <= each.end] for time in (one, other)]
    screens = [[each for each in passages if each.kind == "screen"] for passages in showing]
    if screens[0] and showing[0] == showing[1] and all(each.kind != "changing" for each in showing[0]):
        return True
    return screens[0] == screens[1] and abs(one - other) <= APART * min(LONGEST_SPACING, clip.duration / count)


def _close_ups(likely: Sequence[Passage]) -> Iterator[Snapshot]:
    chosen: list[Snapshot] = []
    for passage in likely:
        if not (snapshot := close_up(passage)).is_whole and not any(_shows(each, passage) for each in chosen):
            chosen.append(snapshot)
            yield snapshot


def _shows(snapshot: Snapshot, passage: Passage) -> bool:
    if snapshot.clip is not passage.clip:
        return False
    repeats = snapshot.subject is not None and snapshot.subject.text == passage.text
    return repeats or (abs(snapshot.time - passage.time) < SAME_MOMENT and snapshot.crop.contains(passage.box))
