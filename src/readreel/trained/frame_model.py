"""What SINGULARITY and GIT share: whole frames in, and word pieces out."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from readreel.trained.baseline import Baseline, Sample
from readreel.trained.features import Squares, load_features
from readreel.trained.pretrained import Config
from readreel.trained.recipes import Recipe

ANSWER_PIECES = 32
# What stands in where no image encoder is given: small enough to learn from nothing on a CPU.
SMALL_VISION = {
    "image_size": 64,
    "patch_size": 16,
    "hidden_size": 64,
    "intermediate_size": 128,
    "num_hidden_layers": 1,
    "num_attention_heads": 2,
}


class Watcher(Baseline):
    def __init__(self, spec: Config, tokenizer: Any, side: int) -> None:
        super().__init__(spec, tokenizer)
        self.mean, self.deviation = nn.Buffer(torch.zeros(side, side, 3)), nn.Buffer(torch.ones(3))
        self._new_encoder = False

    def start_encoder(self, encoder: nn.Module, colours: Sequence[Sequence[float]] | None) -> None:
        """`colours` are the mean and deviation that a pretrained image encoder expects. A new one has none."""
        if colours:
            self.mean[:], self.deviation[:] = torch.tensor(colours)
            return
        self._new_encoder = True
        for name, value in encoder.named_parameters():
            if "position_embedding" in name:
                nn.init.normal_(value, std=0.3)  # at their usual size, positions drown in the patches

    def prepare(self, recipe: Recipe, samples: Sequence[Sample]) -> None:
        """A new encoder sees how a frame differs from the average one, which it learns from far sooner."""
        if self._new_encoder:
            pixels = self.pixels([sample.frames for sample in samples[:: 1 + len(samples) // 200]]).movedim(2, -1)
            self.mean[:] = pixels.mean((0, 1))
            self.deviation[:] = (pixels - self.mean).std().clamp(min=0.01)

    def extractor(self, device: torch.device) -> Squares:
        return Squares(len(self.mean))

    def pixels(self, frames: Sequence[Sequence[Path]]) -> Tensor:
        """Samples × frames × RGB × rows × columns, normalised."""
        squares = torch.from_numpy(np.array([list(map(load_features, paths)) for paths in frames])).to(self.device)
        return ((squares / 255 - self.mean) / self.deviation).movedim(-1, 2)

    def answer_pieces(self, text: str) -> list[int]:
        """Split at spaces alone. BERT also splits at punctuation, and would give "$3.99" back as "$ 3 . 99"."""
        words = self.tokenizer.normalizer.normalize_str(text).split()
        return [piece.id for word in words for piece in self.tokenizer.model.tokenize(word)][: ANSWER_PIECES - 1]

    def spelled(self, pieces: Sequence[int]) -> str:
        return " ".join(map(self.tokenizer.id_to_token, pieces)).replace(" ##", "").removeprefix("##")
