"""Times `readreel find` on scanned footage, one kind after another, starting with no encodings."""

import argparse
from pathlib import Path

from processes import READREEL, empty_cache, measure

from readreel import cache
from readreel.index.store import Store
from readreel.reader import Reader
from readreel.video.folders import videos_in


def encodings() -> list[Path]:
    return list(cache.folder("encodings").iterdir())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("footage", type=Path)
    parser.add_argument("--kinds", nargs="+", default=["speed limit signs", "shop names"])
    args = parser.parse_args()
    reader, videos = Reader(), videos_in([args.footage])
    playing = sum(reader.scan(video).duration for video in videos)
    stores = [reader.index.notes(video).store for video in videos]
    with empty_cache():
        for store in stores:  # the scans, without the notes of any earlier `find`
            Store(cache.folder("index") / store.path.name).put(
                {name: store.get(name) for name in ("scan", "catalogue")}
            )
        for kind in args.kinds:
            before, run = len(encodings()), measure(*READREEL, "find", kind, args.footage)
            share, added = run.seconds / playing, len(encodings()) - before
            print(
                f"{run.output}{kind}: {run.seconds:.1f} s, {share:.0%} of {playing:.0f} s played, {added} new encodings"
            )


if __name__ == "__main__":
    main()
