"""A method of one's own: show the model the largest sign, with a prompt of one's own.

readreel eval questions.json --videos videos --out runs/mine --method own_method:LargestSign
"""

from readreel.answer import Answer, Evidence
from readreel.index.clip import Clip
from readreel.models.protocol import Prompt, VisionLanguageModel


class LargestSign:
    def answer(self, clip: Clip, question: str, model: VisionLanguageModel) -> Answer:
        signs = [sign for sign in clip.scan().signs if not sign.overlay]
        if not signs:
            return Answer("", declined=True)
        sign = max(signs, key=lambda sign: sign.box.area)
        pictures = model.encode([clip.video.frame_at(sign.time).picture(sign.box)])
        [reply] = model.generate([Prompt(f"The sign says: {sign.text}\n{question} Answer briefly.", pictures)])
        return Answer(reply.text, evidence=(Evidence(sign.time, sign.box, sign.text),))
