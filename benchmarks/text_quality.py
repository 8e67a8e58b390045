"""Scores `readreel text` on freshly drawn lectures and terminal recordings."""

import argparse
import re
import tempfile
import time
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from drawn_screens import lecture, terminal
from rapidfuzz.distance import Levenshtein

from readreel.reader import Reader
from readreel.video import Video


def without_spacing(text: str) -> str:
    """Proportional type has no true count of spaces: an indent or a gap between columns counts as two."""
    return re.sub(r"(?m)^ +| {2,}", "  ", re.sub(r"\n+", "\n", text))


def tally(truth: Sequence[str], copied: Sequence[str]) -> Counter[str]:
    """Errors are counted over the whole document, so a missing or repeated section costs all its characters."""
    nearest = Counter(min(truth, key=lambda true: Levenshtein.distance(true, text)) for text in copied)
    return Counter(
        characters=len("\n".join(truth)),
        errors=Levenshtein.distance("\n".join(truth), "\n".join(copied)),
        screens=len(truth),
        once=sum(nearest[true] == 1 for true in truth),
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--clips", type=int, default=6)
    parser.add_argument("--seed", type=int, default=100)
    parser.add_argument("--slide-fonts", nargs="+", default=["DejaVuSans", "DejaVuSerif", "STIXGeneral"])
    parser.add_argument("--terminal-fonts", nargs="+", default=["DejaVuSansMono"], help="names or font files")
    args = parser.parse_args()
    reader = Reader()
    for draw, faces, tidy in ((lecture, args.slide_fonts, without_spacing), (terminal, args.terminal_fonts, str)):
        total: Counter[str] = Counter()
        for seed in range(args.seed, args.seed + args.clips):
            with tempfile.TemporaryDirectory() as scratch:
                truth = draw(path := Path(scratch, "clip.mp4"), seed, faces)
                started = time.perf_counter()
                sections = reader.transcript(path).sections
                total.update(seconds=time.perf_counter() - started, playing=Video(path).duration)
            total += tally([tidy(shown.text) for shown in truth], [tidy(section.text) for section in sections])
        print(
            f"{draw.__name__}: {total['errors'] / total['characters']:.2%} of {total['characters']} characters wrong, "
            f"{total['once']} of {total['screens']} screens exactly once, "
            f"{total['seconds']:.0f} s for {total['playing']:.0f} s of video"
        )


if __name__ == "__main__":
    main()
