"""Times `readreel find` on scanned footage, one kind after another, starting with no encodings."""

import argparse
import os
from pathlib import Path

from processes import READREEL, empty_cache, measure

from readreel import cache
from readreel.index.store import Store
from readreel.reader import Reader
from readreel.video.folders import videos_in


def encodings() -> list[Path]:
    """Of pictures."""
    return [path for path in cache.folder("encodings").iterdir() if not path.name.startswith("texts-")]


def core_seconds() -> float:
    """Of the processes that have ended. Unlike the time that passes, it means something on a busy machine."""
    return sum(os.times()[2:4])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("footage", type=Path)
    parser.add_argument("--kinds", nargs="+", default=["speed limit signs", "street names", "shop names"])
    args = parser.parse_args()
    reader, videos = Reader(), videos_in([args.footage])
    playing = sum(reader.scan(video).duration for video in videos)
    stores = [reader.index.notes(video).__self__ for video in videos]
    with empty_cache():
        for store in stores:  # the scans, without the notes of any earlier `find`
            Store(cache.folder("index") / store.path.name).put(
                {name: store.get(name) for name in ("scan", "catalogue")}
            )
        for kind in args.kinds:
            before, spent = len(encodings()), core_seconds()
            run = measure(*READREEL, "find", kind, args.footage)
            print(
                f"{run.output}{kind}: {run.seconds:.1f} s, {run.seconds / playing:.0%} of {playing:.0f} s played, "
                f"{core_seconds() - spent:.0f} core-seconds, {len(encodings()) - before} new pictures",
                flush=True,
            )


if __name__ == "__main__":
    main()
