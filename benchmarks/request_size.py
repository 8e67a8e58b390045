"""The joint answerer's first request for an hour of video and for 200 files, against that for a minute.

    python benchmarks/request_size.py FOLDER...

The minute and the hour are the scans of the folders' videos laid end to end, over a blank picture.
"""

import argparse
import tempfile
from dataclasses import replace
from itertools import cycle
from pathlib import Path
from statistics import mean

import numpy as np

from readreel import Reader
from readreel.exports.tables import table
from readreel.index.clip import Clip
from readreel.index.index import Index
from readreel.methods.tracked.joint.answerer import Joint
from readreel.models import Reply
from readreel.timeline import Timeline
from readreel.video import Video
from readreel.video.encoder import write_video
from readreel.video.folders import videos_in

QUESTIONS = "What is the speed limit?", "List the shops that we pass.", "Which website is shown?"
SIZE = 1280, 720


class Listener:
    def __init__(self):
        self.prompts = []

    def encode(self, pictures):
        return list(pictures)

    def generate(self, prompts):
        self.prompts += prompts
        return [Reply("NONE")]


def moved(track, seconds, numbers):
    times = {name: getattr(track, name) + seconds for name in ("start", "end", "time")}
    path = tuple(seen._replace(time=seen.time + seconds) for seen in track.path)
    changes = tuple(each._replace(start=each.start + seconds, end=each.end + seconds) for each in track.changes)
    lines = {"tracks": tuple(number + numbers for number in track.tracks)} if hasattr(track, "tracks") else {}
    return replace(track, id=track.id and track.id + numbers, path=path, changes=changes, **times, **lines)


def laid_end_to_end(scans, seconds, folder):
    parts, now = {"tracks": [], "signs": [], "unclear": []}, 0.0
    for scan in cycle(scans):
        if now >= seconds:
            break
        numbers = len(parts["tracks"])
        for name, tracks in parts.items():
            tracks += [moved(track, now, numbers) for track in getattr(scan, name)]
        now += scan.duration
    write_video(path := Path(folder, f"{seconds}.mp4"), [np.zeros((*SIZE[::-1], 3), np.uint8)] * int(now + 1), 1)
    timeline = Timeline(str(path), *SIZE, now, 1, **{name: tuple(tracks) for name, tracks in parts.items()})
    return [Clip(Video(path), Index(None, supplied=lambda *_: timeline))]


def size_of(clips):
    model, answerer = Listener(), Joint()
    for question in QUESTIONS:
        answerer.answer_across(clips, question, model)
    pixels = (sum(picture.width * picture.height for picture in prompt.pictures) for prompt in model.prompts)
    return mean(len(prompt.text) for prompt in model.prompts), mean(pixels)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folders", type=Path, nargs="+")
    index = Reader().index
    clips = [Clip(Video(path), index) for path in videos_in(parser.parse_args().folders)[:200]]
    fitting = (clip for clip in clips if clip.video.width <= SIZE[0] and clip.video.height <= SIZE[1])
    scans = [clip.scan() for clip in fitting if not clip.video.is_photo]
    with tempfile.TemporaryDirectory() as folder:
        sizes = {name: size_of(laid_end_to_end(scans, s, folder)) for name, s in (("a minute", 60), ("an hour", 3600))}
    sizes[f"{len(clips)} files"] = size_of(clips)
    rows = (
        [name, *(f"{own:,.0f} ({own / least:.2f}×)" for own, least in zip(size, sizes["a minute"], strict=True))]
        for name, size in sizes.items()
    )
    print(table([["", "characters", "pixels"], *rows]))


if __name__ == "__main__":
    main()
