"""One request with the timeline's text in it."""

from collections.abc import Sequence
from dataclasses import dataclass

from readreel.answer import Answer, Evidence
from readreel.index.clip import Clip
from readreel.models import Prompt, VisionLanguageModel
from readreel.timecodes import format_time
from readreel.words import printable, squeezed

MOST_SIGNS = 150


@dataclass(frozen=True)
class Joint:
    def answer(self, clip: Clip, question: str, model: VisionLanguageModel) -> Answer:
        return self.answer_across([clip], question, model)

    def answer_across(self, clips: Sequence[Clip], question: str, model: VisionLanguageModel) -> Answer:
        signs = [(clip.video.path, sign) for clip in clips for sign in clip.scan().signs][:MOST_SIGNS]
        log = "\n".join(f"{path.name} {format_time(sign.start)}: {printable(sign.text)}" for path, sign in signs)
        [reply] = model.generate([Prompt(f"Text read from video:\n{log}\n\nAnswer briefly: {question}")])
        cited = [(path, sign) for path, sign in signs if squeezed(reply.text) in squeezed(sign.text)]
        return Answer(reply.text, None, tuple(Evidence(s.time, s.box, s.text, video=str(path)) for path, s in cited))
