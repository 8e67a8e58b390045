"""A language model's verdict on answers that are sentences, which string metrics cannot score."""

from collections.abc import Sequence

from readreel.evaluation.predictions import Predictions
from readreel.evaluation.questions import Question
from readreel.models import Prompt, VisionLanguageModel

_VERDICT = """Question: {question}
Correct answer: {answers}
Proposed answer: {guess}
Does the proposed answer mean the same as the correct answer? Answer yes or no."""


def judge(model: VisionLanguageModel, questions: Sequence[Question], predictions: Predictions) -> dict[str, float]:
    """1 or 0 for each answerable question that has a prediction."""
    prompts = {
        q.id: Prompt(_VERDICT.format(question=q.text, answers=" or ".join(q.answers), guess=predictions[q.id].answer))
        for q in questions
        if q.answers and q.id in predictions and predictions[q.id].answer is not None
    }
    verdicts = model.choose(list(prompts.values()), ["yes", "no"]) if prompts else []
    return {key: float(yes > no) for key, (yes, no) in zip(prompts, verdicts, strict=True)}
