"""Fit the head that spells Vietnamese from the built-in recogniser's features, and replace its weights.

    python benchmarks/fit_vietnamese.py --fonts FOLDER...

It learns from made-up syllables, and is scored on real words in font families that it has not seen.
"""

import argparse
import random
import unicodedata
from collections import Counter
from pathlib import Path

import numpy as np
import torch
from drawn_lines import SENTENCES, drawn, fonts_by_script
from torch import nn

from readreel.scan import networks, vietnamese
from readreel.scan.ctc import Steps, letters_in
from readreel.scan.recogniser import Recogniser, straightened
from readreel.scan.scripts import BUILT_IN
from readreel.scan.vietnamese import ALPHABET, CODAS, NUCLEI, ONSETS, OPEN_RHYMES, TONES

LEFT_OUT = "Carlito", "FreeSerif", "OpenSans"
WIDTH = 160

Example = tuple[str, Steps]


def syllable(chance: random.Random) -> str:
    closed = chance.random() < 0.6
    vowels = chance.choice((NUCLEI if closed else OPEN_RHYMES).split())
    marked = [at for at, vowel in enumerate(vowels) if not vowel.isascii()]
    at = 1 + (marked[-1] if marked else len(vowels) - 1 if closed else max(0, len(vowels) - 2))
    rhyme = vowels[:at] + chance.choice(["", *TONES]) + vowels[at:] + closed * chance.choice(CODAS.split())
    return unicodedata.normalize("NFC", chance.choice(["", *ONSETS.split()]) + rhyme)


def made_up(chance: random.Random) -> str:
    words = [syllable(chance) for _ in range(chance.randint(2, 5))]
    if chance.random() < 0.2:
        words[chance.randrange(len(words))] = chance.choice([w for w in SENTENCES["latin"].split() if w.isascii()])
    case = chance.choice([str.lower, str.capitalize, str.capitalize, str.title, str.upper])
    return case(" ".join(words)) + chance.choice(["", "", "", *".,?!"])


def examples(recogniser: Recogniser, texts: list[str], fonts: list[Path]) -> list[Example]:
    chance, families = random.Random(0), [font.stem[:8] for font in fonts]
    shares = [1 / families.count(family) for family in families]
    pictures = (straightened(*drawn(text, chance.choices(fonts, shares)[0], chance)) for text in texts)
    return [(text, recogniser.steps([picture])[0]) for text, picture in zip(texts, pictures, strict=True)]


class Head(nn.Module):
    """The network's own logit for each letter's plain form, plus a learnt term for each of the letter's parts."""

    def __init__(self, alphabet: list[str], inputs: torch.Tensor) -> None:
        super().__init__()
        spelt = [unicodedata.normalize("NFD", letter) for letter in ALPHABET]
        parts = [{"", letter[:1].lower() + "_", letter.isupper(), letter + "=", *letter[1:]} for letter in spelt]
        names = sorted(set().union(*parts), key=str)
        self.parts = torch.tensor([[float(name in own) for own in parts] for name in names])
        nodes = [node for node in networks.read(BUILT_IN)[0].get_ordered_ops() if node.get_type_name() == "Constant"]
        matrix, bias = (node.data.copy() for node in nodes if list(node.shape)[-1:] == [len(alphabet)])
        plain = [alphabet.index(letter[:1]) for letter in spelt]
        self.matrix, self.bias = torch.tensor(matrix[:, plain]), torch.tensor(bias[plain])
        self.mean, self.spread = inputs.mean(0), inputs.std(0) + 1e-3
        self.first, self.second = nn.Linear(inputs.shape[1], WIDTH), nn.Linear(3 * WIDTH, WIDTH)
        self.last, self.dropout = nn.Linear(WIDTH, len(names)), nn.Dropout(0.1)

    def forward(self, inputs: torch.Tensor) -> torch.Tensor:
        hidden = self.first(self.dropout((inputs - self.mean) / self.spread)).relu()
        around = nn.functional.pad(hidden, (0, 0, 1, 1))
        hidden = self.second(torch.hstack([around[:-2], hidden, around[2:]])).relu()
        return inputs[:, : len(self.matrix)] @ self.matrix + self.bias + self.last(hidden) @ self.parts

    def save(self) -> None:
        first = self.first.weight / self.spread
        weights = {
            "first": first.T,
            "first_bias": self.first.bias - first @ self.mean,
            "second": self.second.weight.T,
            "second_bias": self.second.bias,
            "last": torch.vstack([self.matrix, self.last.weight.T @ self.parts]),
            "last_bias": self.bias + self.last.bias @ self.parts,
        }
        np.savez(vietnamese.WEIGHTS, **{name: values.detach().half().numpy() for name, values in weights.items()})


def fitted(alphabet: list[str], lessons: list[Example], rounds: int = 1400) -> Head:
    def inputs(batch: list[Example]) -> torch.Tensor:
        return torch.from_numpy(np.vstack([np.hstack([steps.features, steps.shapes]) for _, steps in batch]))

    torch.manual_seed(0)
    head, chance = Head(alphabet, inputs(lessons[:500])), random.Random(0)
    optimiser = torch.optim.AdamW(head.parameters(), weight_decay=0.1)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 4e-3, total_steps=rounds, pct_start=0.1)
    for _ in range(rounds):
        batch = chance.sample(lessons, 24)
        lengths = [len(steps.features) for _, steps in batch]
        logs = nn.utils.rnn.pad_sequence(head(inputs(batch)).log_softmax(1).split(lengths))
        targets = torch.tensor([ALPHABET.index(letter) for text, _ in batch for letter in text])
        optimiser.zero_grad()
        nn.functional.ctc_loss(logs, targets, lengths, [len(text) for text, _ in batch], zero_infinity=True).backward()
        optimiser.step()
        schedule.step()
    return head


def report(alphabet: list[str], tests: list[Example]) -> None:
    counts: Counter[str] = Counter()
    for text, steps in tests:
        counts["right without the head"] += "".join(letter.text for letter in letters_in(steps, alphabet)) == text
        read = "".join(letter.text for letter in vietnamese.as_vietnamese(steps) or ())
        counts["right" if read == text else "wrong" if read else "declined"] += 1
    print(f"of {len(tests)} lines: {dict(counts)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--fonts", type=Path, nargs="+", required=True)
    parser.add_argument("--lines", type=int, default=2600)
    options = parser.parse_args()
    torch.set_num_threads(1)
    recogniser, chance, fonts = Recogniser(), random.Random(0), fonts_by_script(options.fonts)["vietnamese"]
    unseen = [font for font in fonts if font.stem.startswith(LEFT_OUT)]
    texts = [made_up(chance) for _ in range(options.lines)]
    fitted(recogniser.alphabet, examples(recogniser, texts, [font for font in fonts if font not in unseen])).save()
    texts = [" ".join(chance.sample(SENTENCES["vietnamese"].split(), 4)) for _ in range(150)]
    report(recogniser.alphabet, examples(recogniser, texts, unseen))


if __name__ == "__main__":
    main()
