"""The share of the time that `series` gives the right text, by name and by box.

    python benchmarks/series_quality.py LABELS.json MEDIA_DIR

LABELS is a list of {"video", "what", "box", "until", "values": [[start, text or null], ...]}.
"""

import argparse
import json
import time
from pathlib import Path

from readreel import Reader
from readreel.errors import ReadreelError


def share_right(values, truth, until):
    """A null in `truth` is a time when nothing is shown, and nothing is the right answer."""
    right = 0.0
    for (start, text), end in zip(truth, [*(start for start, _ in truth[1:]), until], strict=True):
        shared = [(value.text, max(0, min(end, value.end) - max(start, value.start))) for value in values]
        if text is None:
            right += end - start - sum(seconds for _, seconds in shared)
        else:
            right += sum(seconds for read, seconds in shared if read == text)
    return right / (until - truth[0][0])


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("labels", type=Path)
    parser.add_argument("media", type=Path)
    parser.add_argument("--show", action="store_true", help="print what was read wherever it is under 99%% right")
    arguments, reader = parser.parse_args(), Reader()
    for case in json.loads(arguments.labels.read_text()):
        video = arguments.media / case["video"]
        reader.scan(video)
        for way, what, region in (("name", case["what"], None), ("box", "", case["box"])):
            began = time.perf_counter()
            try:
                values = reader.series(video, what, region).values
            except ReadreelError as error:
                values = []
                print(error)
            share, seconds = share_right(values, case["values"], case["until"]), time.perf_counter() - began
            print(f"{case['video']:24}{case['what']:26}by {way:5}{share:7.1%}{len(values):4} values{seconds:6.1f} s")
            if arguments.show and share < 0.99:
                print("   ", [(round(value.start, 2), round(value.end, 2), value.text) for value in values])


if __name__ == "__main__":
    main()
