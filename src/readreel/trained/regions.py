"""M4C's view of a frame: its objects and its words, each with a box and an appearance."""

import re
import uuid
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torchvision.ops import box_convert, roi_align
from torchvision.transforms.v2.functional import normalize, to_image

from readreel.frame import Frame
from readreel.geometry import Box, in_rows
from readreel.index.clip import Clip
from readreel.models.local.hardware import pick_dtype
from readreel.scan.detector import detection_scale, lines_in
from readreel.trained.pretrained import Pretrained, pretrained
from readreel.words import fold

MOST_WORDS = 50
LEGIBLE = 0.7
STAGES = 0, 2  # of the detector's ResNet: an early one keeps colour and small print, and a late one meaning
PHOC_SIZE = 604
_LETTERS = "abcdefghijklmnopqrstuvwxyz0123456789"
_COMMON_PAIRS = """
    th he in er an re on at en nd ti es or te of ed is it al ar st to nt ng se
    ha as ou io le ve co me de hi ri ro ic ne ea ra ce li ch ll be ma si om ur
"""
Worded = list[tuple[str, Box]]


class Regions:
    """Rows of `word`, `box` in shares of the frame, and `look`. An object is a row with no word."""

    def __init__(self, detector: str, side: int, objects: int, device: torch.device) -> None:
        self._name, self._side, self._objects, self._device = detector, side, objects, device
        self._unnamed = uuid.uuid4()  # nothing says when a spotter with no identity has changed

    @cached_property
    def _detector(self) -> Pretrained:
        detector = pretrained(self._name, "detr")
        detector.model.to(self._device, pick_dtype("auto", self._device))
        return detector._replace(weights={})

    def identity(self, clip: Clip, time: float) -> object:
        text = _supplied(clip, time) if clip.index.supplied else getattr(clip.spotter, "identity", self._unnamed)
        return self._name, self._side, self._objects, text

    def extract(self, clip: Clip, time: float, frame: Frame) -> NDArray[Any]:
        words = list(_words(_supplied(clip, time) if clip.index.supplied else _spotted(clip, frame)))
        largest = sorted(sorted(range(len(words)), key=lambda at: -words[at][1].height)[:MOST_WORDS])
        size = torch.tensor(clip.video.bounds[2:] * 2)
        boxes, looks = self._look(frame, torch.tensor([words[at][1] for at in largest]).reshape(-1, 4) / size)
        rows = np.zeros(len(boxes), [("word", "U64"), ("box", "f4", 4), ("look", "f2", looks.shape[1])])
        rows["word"][: len(largest)] = [words[at][0] for at in largest]
        rows["box"], rows["look"] = boxes.cpu().numpy(), looks.cpu().numpy()
        return rows

    @torch.no_grad()
    def _look(self, frame: Frame, words: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        """The words' boxes and then the likeliest objects', with features pooled from one pass of the detector."""
        model, _, (mean, deviation) = self._detector
        picture = frame.picture()
        width, height = (max(32, round(side * self._side / max(picture.size))) for side in picture.size)
        pixels = normalize(to_image(picture.resize((width, height))) / 255, mean, deviation)
        stages: list[Any] = []
        with model.model.backbone.register_forward_hook(lambda _module, _inputs, maps: stages.extend(maps)):
            found = model(pixels[None].to(model.device, model.dtype))
        likeliest = found.logits[0].softmax(-1)[:, :-1].amax(-1).argsort(descending=True)[: self._objects]
        objects = box_convert(found.pred_boxes[0, likeliest].float(), "cxcywh", "xyxy")
        boxes = torch.cat([words.to(objects), objects]).clamp(0, 1)
        pooled = [
            roi_align(grid.float(), [boxes * boxes.new_tensor(grid.shape[:1:-1] * 2)], 1, 1, 4, aligned=True)
            for grid, _ in (stages[stage] for stage in STAGES)
        ]
        return boxes, torch.cat([torch.nn.functional.normalize(look.flatten(1)) for look in pooled], 1)


def _spotted(clip: Clip, frame: Frame) -> Worded:
    pixels, bounds = frame.pixels, clip.video.bounds
    lines = lines_in(clip.spotter, pixels, bounds, min(1.0, detection_scale(bounds, None)))
    readings = clip.spotter.read(pixels, [line.quad for line in lines])
    return [(read.text, line.box) for read, line in zip(readings, lines, strict=True) if read.confidence >= LEGIBLE]


def _supplied(clip: Clip, time: float) -> Worded:
    return [(track.text, track.box_at(time)) for track in clip.scan().tracks if track.start <= time < track.end]


def _words(lines: Worded) -> Iterator[tuple[str, Box]]:
    """In reading order. A word takes its share of the line's width."""
    for text, box in (lines[at] for row in in_rows([box for _, box in lines]) for at in row):
        for match in re.finditer(r"\S+", text):
            left, right = (box.x1 + box.width * edge / len(text) for edge in match.span())
            yield from ((word, box._replace(x1=left, x2=right)) for word in split(match[0]))


def split(text: str) -> Sequence[str]:
    """The words that M4C reads and writes."""
    return [word for part in text.lower().split() if (word := part.rstrip(",.:;?!"))]


@lru_cache(maxsize=20_000)
def phoc(word: str) -> NDArray[np.float32]:
    """Which letters lie in each half, third, quarter and fifth of the word, and which common pairs in each half."""
    text = "".join(letter for letter in fold(word) if letter in _LETTERS)

    def histogram(symbols: Sequence[str], parts: int) -> NDArray[np.float32]:
        found, span = np.zeros((parts, len(symbols)), np.float32), len(symbols[0])
        for at in range(len(text) - span + 1):
            for part in range(parts) if text[at : at + span] in symbols else ():
                shared = min((at + span) * parts, (part + 1) * len(text)) - max(at * parts, part * len(text))
                if 2 * shared >= span * parts:
                    found[part, symbols.index(text[at : at + span])] = 1
        return found.ravel()

    return np.concatenate([*(histogram(_LETTERS, parts) for parts in range(2, 6)), histogram(_COMMON_PAIRS.split(), 2)])
