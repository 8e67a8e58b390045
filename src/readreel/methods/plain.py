"""The baseline: whole frames, straight into the model."""

from dataclasses import dataclass, field, replace

from readreel.answer import Answer, Evidence
from readreel.index.clip import Clip
from readreel.methods.short_answer import Shot, answer_from_video
from readreel.models import VisionLanguageModel
from readreel.views.samples import Sampling


@dataclass(frozen=True)
class Plain:
    sampling: Sampling = field(default_factory=Sampling)

    def answer(self, clip: Clip, question: str, model: VisionLanguageModel) -> Answer:
        def encode_frames() -> list[Shot]:
            return [
                Shot(model.encode([frame.picture()])[0], Evidence(frame.time, clip.video.bounds))
                for frame in self.sampling.frames(clip)
            ]

        answer = answer_from_video(model, clip.once((self, id(model)), encode_frames), question)
        return replace(answer, warnings=self.sampling.warnings(clip) + answer.warnings)
