"""Small question sets. Ana writes and Ben checks."""

from media import counting_video

from readreel.annotation.export import question_files
from readreel.annotation.labels import Labels


class Clock:
    now = 1000.0

    def __call__(self):
        self.now += 0.001
        return self.now


def with_clips(folder, count, clock=None):
    """The clips are of one size, and differ in a box at their end that players skip."""
    (folder / "videos").mkdir(parents=True)
    content = counting_video(folder / "videos/00.mp4", frames=20).read_bytes()
    for number in range(count):
        (folder / f"videos/{number:02}.mp4").write_bytes(content + b"\0\0\0\x0cfree" + number.to_bytes(4))
    return Labels(folder, clock or Clock())


def write_clip(labels, *questions):
    clip = labels.next_to_write("Ana").clip
    for question, answers in questions:
        labels.write("Ana", clip, question, answers, 1.0)
    labels.close("Ana", clip, "written")
    return clip


def check_next(labels, answers):
    labels.check("Ben", question := labels.next_to_check("Ben").id, answers, 1.5, "sign", True)
    return question


def splits_in(labels, seed=0):
    return {row["video"]: row["split"] for row in question_files(labels, seed)["questions.json"]["data"]}
