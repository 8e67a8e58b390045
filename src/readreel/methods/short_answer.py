"""Asking the model for a short answer."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from readreel.answer import Answer, Evidence
from readreel.errors import ContextOverflowError, ModelError
from readreel.models import Encoded, Prompt, Reply, VisionLanguageModel

SHORT_ANSWER = "{question}\nAnswer the question using a single word or phrase."


class Shot(NamedTuple):
    """A picture for the model, and where it came from."""

    picture: Encoded
    source: Evidence


def short_answer(reply: Reply) -> str:
    return reply.text.strip().removeprefix("Answer:").strip().removesuffix(".")


def answer_from_video(model: VisionLanguageModel, shots: Sequence[Shot], question: str) -> Answer:
    """The shots go in as one video, thinned evenly if the model cannot take them all."""
    kept = list(shots)
    while True:
        text = SHORT_ANSWER.format(question=question)
        prompt = Prompt(text, [shot.picture for shot in kept], [shot.source.time for shot in kept])
        try:
            [reply] = model.generate([prompt])
            break
        except ContextOverflowError:
            if len(kept) == 1:
                raise
            kept = kept[::2]
    if not short_answer(reply):
        raise ModelError("the model gave an empty reply: reword the question or choose another model")
    thinned = f"the model could take only {len(kept)} of {len(shots)} pictures, so they were spread over the video"
    return Answer(
        short_answer(reply),
        confidence=None if reply.log_probability is None else math.exp(reply.log_probability),
        evidence=tuple(shot.source for shot in kept),
        warnings=(thinned,) if len(kept) < len(shots) else (),
    )
