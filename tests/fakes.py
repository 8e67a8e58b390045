"""Stand-ins that fit the public protocols."""

import os
import signal

import numpy as np

from readreel.answer import Answer, Evidence
from readreel.models import Reply
from readreel.scan.spotter import Recognition


class FakeModel:
    """Its encoding of a picture is the picture, and it answers with the functions that it is given."""

    name = "fake"

    def __init__(self, reply=lambda prompt: "forty.", relevance=lambda prompt: 0.9):
        self.reply, self.relevance = reply, relevance
        self.encoded, self.generated, self.chosen = [], [], []

    def encode(self, pictures):
        self.encoded += pictures
        return list(pictures)

    def generate(self, prompts):
        self.generated += prompts
        return [Reply(self.reply(prompt), -0.1) for prompt in prompts]

    def choose(self, prompts, options):
        self.chosen += [(prompt, options) for prompt in prompts]
        others = len(options) - 1
        return [[first, *[(1 - first) / others] * others] for first in map(self.relevance, prompts)]


class FixedSpotter:
    """Finds the same lines in every frame."""

    def __init__(self, *boxes):
        self.boxes, self.calls = boxes, 0

    def detect(self, pixels, scale):
        self.calls += 1
        return [np.array([(x1, y1), (x2, y1), (x2, y2), (x1, y2)], np.float32) for x1, y1, x2, y2 in self.boxes]

    def read(self, pixels, lines):
        return [Recognition("STOP", (0.99,) * 4) for _ in lines]


class LastWord:
    """A method that answers with the question's last word, and fails on request."""

    def answer(self, clip, question, model):
        word = question.rstrip("?").split()[-1]
        if word == "fail":
            raise RuntimeError("asked to fail")
        evidence = Evidence(min(clip.end, clip.video.duration), clip.video.bounds, question)
        return Answer(word, 0.5, (evidence,), declined=word == "nothing")


class Mortal(LastWord):
    """Kills its process on "die once" (the first time) and on "die always"."""

    def answer(self, clip, question, model):
        mark = clip.video.path.with_suffix(".died")
        if "die always" in question or ("die once" in question and not mark.exists()):
            mark.touch()
            os.kill(os.getpid(), signal.SIGKILL)
        return super().answer(clip, question, model)
