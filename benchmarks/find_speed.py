"""Times `readreel find` on scanned footage, one kind after another, starting with no encodings."""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from readreel import Reader, cache
from readreel.index.store import Store
from readreel.video.folders import videos_in


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("footage", type=Path)
    parser.add_argument("--kinds", nargs="+", default=["speed limit signs", "shop names"])
    args = parser.parse_args()
    reader, videos = Reader(), videos_in([args.footage])
    playing = sum(reader.scan(video).duration for video in videos)
    with tempfile.TemporaryDirectory() as scratch:
        fresh = Path(scratch)
        (fresh / "models").symlink_to(cache.folder("models"))
        (fresh / "index").mkdir()
        for video in videos:  # the scans, without the notes of any earlier `find`
            store = reader.index.notes(video).store
            copy = Store(fresh / "index" / store.path.name)
            copy.put({name: store.get(name) for name in ("scan", "catalogue")})
        for kind in args.kinds:
            before, started = len(list(fresh.glob("encodings/*"))), time.perf_counter()
            command = [sys.executable, "-m", "readreel", "find", kind, args.footage, "--index", fresh / "index"]
            subprocess.run(command, env=os.environ | {"READREEL_CACHE_DIR": scratch}, check=True)
            seconds, added = time.perf_counter() - started, len(list(fresh.glob("encodings/*"))) - before
            print(f"{kind}: {seconds:.1f} s, {seconds / playing:.0%} of {playing:.0f} s played, {added} new encodings")


if __name__ == "__main__":
    main()
