"""Algorithm 1 of the paper."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import partial

from readreel.answer import Answer, Evidence
from readreel.frame import Frame
from readreel.geometry import Box
from readreel.index.clip import Clip
from readreel.methods.plain import Plain
from readreel.methods.sfa.scorer import Scorer
from readreel.methods.sfa.windows import text_windows
from readreel.methods.short_answer import Shot, answer_from_video
from readreel.models import Encoded, VisionLanguageModel
from readreel.scan.spotter import upright_box
from readreel.views.samples import Sampling

SMALLEST_LINE = 5  # pixels a side
LEGIBLE = 0.5


@dataclass(frozen=True)
class Window:
    place: Evidence
    encoded: tuple[Encoded, ...] = field(compare=False)  # at α times the frame's size, for the scorer


@dataclass(frozen=True)
class SFA:
    sampling: Sampling = field(default_factory=Sampling)
    alpha: float = 0.6
    tau: float = 0.7
    adaptive: bool = True
    relevance: str = "yes-no"
    scorer: VisionLanguageModel | None = None  # the answering model, unless given
    scorer_is_text_only: bool = False

    def answer(self, clip: Clip, question: str, model: VisionLanguageModel) -> Answer:
        scorer = Scorer(self.scorer or model, self.relevance, self.scorer_is_text_only)
        # Nothing before the threshold depends on τ, so a sweep of it shares the windows and their scores.
        stage = self.sampling, self.alpha, self.adaptive, self.relevance, id(scorer.model)
        windows = clip.once(stage, lambda: self.scan(clip, scorer))
        seen = [(window.encoded, window.place.text) for window in windows]
        scores = clip.once((stage, question), lambda: scorer.scores(seen, question))
        scored = tuple(replace(window.place, score=score) for window, score in zip(windows, scores, strict=True))
        if not (regions := self.focus(scored)):
            whole = Plain(self.sampling).answer(clip, question, model)
            fallback = f"no window passed τ = {self.tau:g}, so the answer comes from whole frames"
            return replace(whole, fell_back=True, considered=scored, warnings=(*whole.warnings, fallback))
        answer = answer_from_video(model, self.amplify(clip, sorted(regions, key=lambda r: r.time), model), question)
        evidence = tuple(sorted(answer.evidence, key=regions.index))
        warnings = self.sampling.warnings(clip) + answer.warnings
        return replace(answer, evidence=evidence, considered=scored, warnings=warnings)

    def scan(self, clip: Clip, scorer: Scorer) -> list[Window]:
        """The windows that hold text, in every sampled frame."""
        size = round(clip.video.width * self.alpha), round(clip.video.height * self.alpha)
        windows = []
        for frame in self.sampling.frames(clip):
            lines = clip.once(("lines", frame.time), partial(_text_lines, clip, frame))
            for box in text_windows(clip.video.bounds, list(lines), self.alpha, self.adaptive):
                words = " ".join(text for line, text in lines.items() if text and line.share_inside(box) > 0.5)
                windows.append(Window(Evidence(frame.time, box, words), scorer.encode(frame.picture(box).resize(size))))
        return windows

    def focus(self, windows: Sequence[Evidence]) -> list[Evidence]:
        """Each frame's most relevant window, if it passes τ; the most relevant first."""
        best: dict[float, Evidence] = {}
        for window in sorted(windows, key=lambda window: -(window.score or 0)):
            if (window.score or 0) > self.tau:
                best.setdefault(window.time, window)
        return list(best.values())

    def amplify(self, clip: Clip, regions: Sequence[Evidence], model: VisionLanguageModel) -> list[Shot]:
        """The key regions at the frame's size, from the original pixels."""
        size = clip.video.width, clip.video.height
        frames = clip.video.frames_at(region.time for region in regions)
        return [
            Shot(model.encode([frame.picture(region.box).resize(size)])[0], region)
            for region, frame in zip(regions, frames, strict=True)
        ]


def _text_lines(clip: Clip, frame: Frame) -> dict[Box, str]:
    """Each line's box and reading, from the top down."""
    if clip.index.supplied:
        shown = (track for track in clip.scan().tracks if track.start <= frame.time <= track.end)
        return {track.box_at(frame.time): track.text for track in shown}
    short, long = sorted((clip.video.width, clip.video.height))
    quads = clip.spotter.detect(frame.pixels, min(max(1, 736 / short), 2000 / long))  # PP-OCR's usual input size
    quads = [quad for quad in quads if min(upright_box(quad).width, upright_box(quad).height) >= SMALLEST_LINE]
    lines = zip(map(upright_box, quads), clip.spotter.read(frame.pixels, quads), strict=True)
    return {
        box: reading.text if reading.confidence >= LEGIBLE else ""
        for box, reading in sorted(lines, key=lambda line: line[0].y1)
    }
