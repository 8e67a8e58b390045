"""Fit the classifier that flags lines which the built-in recogniser cannot spell.

    python benchmarks/fit_foreign.py --fonts FOLDER... --footage VIDEO... [--write]

The footage must have no such text. Rates are for font families and videos left out of a first fit. With `--write`, a
second fit on everything replaces the weights.
"""

import argparse
import random
import zlib
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np
import torch
from drawn_lines import fonts_by_script, lines

from readreel.scan import foreign
from readreel.scan.ppocr import PPOCR
from readreel.scan.recogniser import Recogniser, straightened
from readreel.video.video import Video

SPELT = "latin", "code", "greek", "chinese", "japanese"
FALSE_ALARM = 3.0  # its cost, in misses


class Example(NamedTuple):
    kind: str
    source: str
    foreign: bool
    features: np.ndarray


def drawn_examples(recogniser: Recogniser, folders: list[Path], count: int) -> Iterator[Example]:
    known = set(recogniser.alphabet)
    for script, font, text, pixels, corners in lines(fonts_by_script(folders), count):
        if (unknown := not known.issuperset(text)) != (script in SPELT):  # else it is neither one thing nor the other
            [steps] = recogniser.steps([straightened(pixels, corners)])
            yield Example(script, font.stem.split("-")[0], unknown, steps.features)


def filmed_examples(recogniser: Recogniser, paths: list[Path]) -> Iterator[Example]:
    spotter, chance = PPOCR(), random.Random(0)
    for video in map(Video, paths):
        for frame in video.frames_at({video.duration * share: 0 for share in (0.1, 0.5, 0.9)}):
            for corners in spotter.detect(frame.pixels, min(2, (6e5 / frame.bounds.area) ** 0.5))[:30]:
                line = straightened(frame.pixels, corners)
                shaken = corners + np.float32([chance.gauss(0, np.ptp(corners, 0).min() / 4) for _ in "xy"])
                spoilt = [
                    cv2.GaussianBlur(line, (0, 0), chance.uniform(1, 5), sigmaY=chance.uniform(1, 3)),
                    chance.choice([cv2.flip(line, 1), cv2.flip(line, -1), straightened(frame.pixels, shaken)]),
                ]
                kinds = "footage", "footage, blurred", "footage, mirrored or cut"
                for kind, steps in zip(kinds, recogniser.steps([line, *spoilt]), strict=True):
                    yield Example(kind, video.path.stem, False, steps.features)


def odds(model: torch.nn.Module, examples: list[Example]) -> torch.Tensor:
    """One foreign letter is enough, so a line has the summed odds of its steps."""
    steps = model(torch.from_numpy(np.concatenate([example.features for example in examples])))[:, 0]
    return torch.stack([line.logsumexp(0) for line in steps.split([len(example.features) for example in examples])])


def fitted(examples: list[Example]) -> torch.nn.Sequential:
    torch.manual_seed(0)
    layers = torch.nn.Dropout(0.1), torch.nn.Linear(examples[0].features.shape[1], 48), torch.nn.ReLU()
    model = torch.nn.Sequential(*layers, torch.nn.Linear(48, 1))
    torch.nn.init.constant_(model[3].bias, -4)
    optimiser = torch.optim.AdamW(model.parameters(), weight_decay=0.2)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 2e-3, total_steps=2500)
    chance = random.Random(0)
    for _ in range(schedule.total_steps):
        batch = chance.sample(examples, 64)
        truth = torch.tensor([float(example.foreign) for example in batch])
        costs = truth + FALSE_ALARM * (1 - truth)
        optimiser.zero_grad()
        torch.nn.functional.binary_cross_entropy_with_logits(odds(model, batch), truth, costs).backward()
        optimiser.step()
        schedule.step()
    return model.eval().requires_grad_(False)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--fonts", type=Path, nargs="+", required=True)
    parser.add_argument("--footage", type=Path, nargs="+", required=True)
    parser.add_argument("--lines", type=int, default=6000)
    parser.add_argument("--write", action="store_true")
    options = parser.parse_args()
    torch.set_num_threads(1)
    recogniser = Recogniser()
    examples = [
        *drawn_examples(recogniser, options.fonts, options.lines),
        *filmed_examples(recogniser, options.footage),
    ]
    left_out = {example.source for example in examples if zlib.crc32(example.source.encode()) % 3 == 0}
    model, results = fitted([example for example in examples if example.source not in left_out]), defaultdict(list)
    for example in examples:
        if example.source in left_out:
            results[example.foreign, example.kind].append(odds(model, [example]).item() > foreign.SURE)
    for (unknown, kind), flags in sorted(results.items()):
        print(f"{kind:26} {'foreign' if unknown else 'spelt':8} {sum(flags):4} of {len(flags):4} flagged")
    if options.write:
        hidden, hidden_bias, last, last_bias = (values.numpy() for values in fitted(examples).parameters())
        np.savez(foreign.WEIGHTS, hidden=hidden.T, hidden_bias=hidden_bias, odds=last[0], odds_bias=last_bias[0])


if __name__ == "__main__":
    main()
