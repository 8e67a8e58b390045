"""The reading: a source's frames to the scan, and what that finds to the rules."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from functools import partial
from pathlib import Path

from readreel.frame import Frame
from readreel.index.recording import Recording
from readreel.live.announcer import Announcer, Origin
from readreel.live.desk import Desk, Job
from readreel.live.event import Finding
from readreel.live.presence import Memory, Present
from readreel.live.scribe import Scribe
from readreel.scan.efforts import THOROUGH, Effort
from readreel.scan.glances import PROBE_INTERVAL
from readreel.scan.scanner import PART
from readreel.scan.spotter import TextSpotter
from readreel.timeline import Timeline
from readreel.video.arrival import Arrival, Lost, Pause

EAGER = 0.12  # seconds between looks, when there is nothing else to do
EARLY = 0.3  # seconds of lead from which frames come in a burst, and are read at a file's pace
MOST_UNREAD = 15  # frames, a probe apart, that may go by without a look

Rule = Callable[[Present], Iterable[Finding | Job]]


@dataclass
class Sentry:
    spotter: TextSpotter
    effort: Effort
    rules: Sequence[Rule]
    recording: Recording
    announcer: Announcer
    desk: Desk | None
    folder: Path | None  # if the source is one
    frame: Frame | None = None  # the latest
    present: Present | None = None
    _memory: Memory = field(default_factory=Memory)
    _unread: list[Frame] = field(default_factory=list)
    _scribe: Scribe | None = None
    _origin: Origin | None = None
    _is_lost: bool = False
    _is_new_clip: bool = False

    def follow(self, source: Iterable[Arrival | Lost | Pause]) -> None:
        """Late frames only serve to follow motion: the look is always at the newest."""
        try:
            for item in source:
                if isinstance(item, Arrival):
                    self._take(item)
                    continue
                self._end_part(is_last=True)
                if isinstance(item, Lost) and not self._is_lost and self._origin and self.frame:
                    self._is_lost = True
                    self.announcer.announce(self._origin, [Finding("lost", "", None, self.frame, item._asdict())])
                self._is_new_clip = self._is_new_clip or isinstance(item, Pause)
            self._end_part(is_last=True)
        finally:
            if self._scribe:
                self._scribe.save()

    def _take(self, arrival: Arrival) -> None:
        frame, lead, clip = arrival
        if self._scribe and frame.time - self._scribe.start > PART and not self._unread:
            self._end_part(is_last=False)
        self.frame = frame
        if not self._origin or self._is_new_clip:
            self._origin, self._is_new_clip = self._new_run(frame, clip), False
        if self._is_lost:
            self._is_lost = False
            self.announcer.announce(self._origin, [Finding("back", "", None, frame)])
        if len(self._unread) > 1 and self._unread[-1].time - self._unread[-2].time < PROBE_INTERVAL:
            self._unread.pop()
        self._unread.append(frame)
        if lead >= 0 or len(self._unread) > MOST_UNREAD or not self._scribe:
            is_sparing = lead > EARLY or self.effort != THOROUGH or (self.desk and self.desk.is_busy)
            self._look(self.effort.interval if is_sparing else EAGER)

    def _new_run(self, frame: Frame, clip: Path | None) -> Origin:
        started = datetime.now().isoformat(timespec="milliseconds")
        label = str(clip.relative_to(self.folder or clip.parent)) if clip else started
        run = self.recording.begin(label, clip, round(frame.bounds.width), round(frame.bounds.height), frame.time)
        return Origin(run, clip if self.folder else None)

    def _look(self, interval: float) -> None:
        assert self._origin
        frames, self._unread = self._unread, []
        if not self._scribe:
            self._scribe = Scribe(frames[0], self.spotter, self.effort, self.recording, self._origin.run)
            self._memory.resume(frames[0].time)
        if timeline := self._scribe.read(frames, interval):
            self._apply(frames[-1], timeline)
            self._scribe.tidy()

    def _apply(self, frame: Frame, timeline: Timeline, is_last: bool = False) -> None:
        assert self._origin and self._scribe
        self.present = self._memory.present(frame, timeline, is_last)
        results = [result for rule in self.rules for result in rule(self.present)]
        self._scribe.save_picture()
        if results:
            self._scribe.save()
        report = partial(self.announcer.announce, self._origin)
        report([result for result in results if isinstance(result, Finding)])
        for result in results:
            if isinstance(result, Job) and self.desk:
                self.desk.submit(result, report)

    def _end_part(self, is_last: bool) -> None:
        """After the last frame nothing will get any surer, so what is pending is reported."""
        if not (self._scribe and self.frame):
            return
        if is_last:
            self._unread = self._unread or [self.frame]
            self._look(0.0)
            if self.present:
                self._apply(self.present.frame, self.present.timeline, is_last)
                self._memory.keep_only(self.present)
        self._scribe.finish()
        self._scribe = None
