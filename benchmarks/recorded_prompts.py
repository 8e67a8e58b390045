"""A large model's score on the joint answerer's requests, where no such model can be run.

    python benchmarks/recorded_prompts.py FOLDER QUESTIONS.json... --videos DIR

Each request is written to FOLDER/requests/ID/: request.txt, its pictures, and sheet.png with all of them. Whoever
answers writes reply.txt beside them. Run this again to replay the replies: one that calls a query gives a further
request. FOLDER/pending.txt lists those that wait, and nothing in FOLDER holds a label. A request's ID is a digest of
it, so after a change to the code only the requests that differ need new replies.

A question file is in any format that `readreel eval` reads, or is a list of {"path", "question", "holds", "lacks"}:
patterns that a right answer has and has not, where a question without `holds` must be declined.
"""

import argparse
import hashlib
import json
import re
import statistics
from pathlib import Path
from typing import NamedTuple

from PIL import Image, ImageDraw, ImageFont

from readreel.evaluation.metrics import accuracy, normalised
from readreel.evaluation.questions import read_questions
from readreel.models import Reply
from readreel.reader import Reader
from readreel.words import squeezed

SHEET_WIDTH, CAPTION = 1600, 22


class Case(NamedTuple):
    video: Path
    question: str
    answers: tuple[str, ...] = ()
    holds: tuple[str, ...] = ()
    lacks: tuple[str, ...] = ()
    is_written: bool = False

    @property
    def is_absent(self):
        return not (self.answers or self.holds)

    def is_right(self, answer):
        """A count may go on to its items, so its number alone is tried too."""
        if answer is None or self.is_absent:
            return answer is None and self.is_absent
        if self.answers:
            return any(accuracy(text, self.answers) for text in (answer, *re.findall(r"^(\d+): ", answer)))
        found = [bool(re.search(pattern, answer, re.IGNORECASE | re.DOTALL)) for pattern in (*self.holds, *self.lacks)]
        return found == [True] * len(self.holds) + [False] * len(self.lacks)

    def is_held_by(self, request):
        """Only what is quoted from the video counts, and a number only as a whole."""
        quoted = " ".join(map(json.loads, re.findall(r'"(?:[^"\\\n]|\\.)*"', request.rpartition("\nQuestion: ")[0])))

        def holds(answer):
            if re.fullmatch(r"[\d.,:]+", answer):
                return re.search(rf"(?<![\d.]){re.escape(answer)}(?!\.?\d)", quoted)
            return squeezed(answer) and squeezed(answer) in squeezed(quoted)

        return any(map(holds, self.answers))


class Pending(Exception):
    """The request has no reply yet."""


class Recorded:
    name = "recorded"

    def __init__(self, folder):
        self.folder, self.requests = folder, []

    def encode(self, pictures):
        return list(pictures)

    def generate(self, prompts):
        return [self.reply(prompt) for prompt in prompts]

    def choose(self, prompts, options):
        return [[float(r.text.lower().startswith(each.lower())) for each in options] for r in self.generate(prompts)]

    def reply(self, prompt):
        self.requests.append(prompt)
        digest = hashlib.sha256(prompt.text.encode() + repr([each.size for each in prompt.pictures]).encode())
        place = self.folder / digest.hexdigest()[:12]
        if not (place / "request.txt").exists():
            place.mkdir(parents=True, exist_ok=True)
            for number, picture in enumerate(prompt.pictures, 1):
                picture.save(place / f"p{number}.png", compress_level=1)
            sheet_of(prompt.pictures).save(place / "sheet.png", compress_level=1)
            (place / "request.txt").write_text(prompt.text + "\n", "utf-8")
        if not (place / "reply.txt").exists():
            raise Pending(place)
        return Reply((place / "reply.txt").read_text("utf-8"))


def sheet_of(pictures):
    """Each at the size that a model is sent, in rows."""
    corners, x, y, bottom = [], 0, 0, 1
    for picture in pictures:
        if x and x + picture.width > SHEET_WIDTH:
            x, y = 0, bottom
        corners.append((x, y))
        x, bottom = x + picture.width + 6, max(bottom, y + CAPTION + picture.height)
    width = max((x + picture.width for (x, _), picture in zip(corners, pictures, strict=True)), default=1)
    sheet = Image.new("RGB", (width, bottom), "white")
    for number, ((x, y), picture) in enumerate(zip(corners, pictures, strict=True), 1):
        sheet.paste(picture, (x, y + CAPTION))
        ImageDraw.Draw(sheet).text((x + 2, y + 2), f"picture {number}", "black", ImageFont.load_default(16))
    return sheet


def cases_in(file, videos):
    rows = json.loads(file.read_text("utf-8")) if file.suffix == ".json" else None
    if isinstance(rows, list) and "path" in rows[0]:
        return [Case(file.parent / r["path"], r["question"], (), r.get("holds", ()), r.get("lacks", ())) for r in rows]

    def is_written(question):
        is_closed = {*map(normalised, question.answers)} & {"yes", "no"}
        return bool(question.answers) and not is_closed and question.tags.get("answer_in_video", "true") == "true"

    labelled = [question for question in read_questions(file) if question.answers is not None]
    return [Case(videos / each.video, each.text, each.answers, is_written=is_written(each)) for each in labelled]


def share(marks):
    return f"{sum(marks)} of {len(marks)} ({100 * sum(marks) / len(marks):.0f}%)" if marks else "none to count"


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("questions", type=Path, nargs="+")
    parser.add_argument("--videos", type=Path, default=Path())
    parser.add_argument("--only", default="", help="a pattern for the videos' names")
    parser.add_argument("--misses", action="store_true", help="print each one, with its label")
    options = parser.parse_args()
    model, pending = Recorded(options.folder / "requests"), []
    reader = Reader("tracked", model, answerer="joint")
    for file in options.questions:
        held, right, absent, counts, firsts = [], [], [], [], []
        cases = [case for case in cases_in(file, options.videos) if re.search(options.only, case.video.name)]
        for case in sorted(cases, key=lambda case: case.video):
            model.requests.clear()
            try:
                answer = reader.ask(case.video, case.question).text
            except Pending as waiting:
                pending.append(str(waiting))
            else:
                (absent if case.is_absent else right).append(case.is_right(answer))
                counts.append(len(model.requests))
                if options.misses and not case.is_right(answer):
                    print(f"  wrong: {case.video.name}: {case.question} {answer!r}, not {case.answers or case.holds}")
            firsts.append(model.requests[0])
            if case.is_written:
                held.append(case.is_held_by(firsts[-1].text))
                if options.misses and not held[-1]:
                    print(f"  not held: {case.video.name}: {case.question} {case.answers}")
        print(f"{file.name}: {len(counts)} of {len(cases)} questions have all their replies")
        print(f"  the first request's text holds the written answer: {share(held)}")
        if firsts:
            sizes = [(len(p.text), len(p.pictures), sum(e.width * e.height for e in p.pictures)) for p in firsts]
            text, count, pixels = map(statistics.median, zip(*sizes, strict=True))
            print(f"  median first request: {text:,.0f} characters, {count:g} pictures, {pixels:,.0f} pixels")
        if counts:
            print(f"  given and right: {share(right)}\n  absent answers declined: {share(absent)}")
            print(f"  right in all: {share(right + absent)}")
            print(f"  requests a question: median {statistics.median(counts):g}, mean {statistics.mean(counts):.2f}")
    options.folder.mkdir(parents=True, exist_ok=True)
    (options.folder / "pending.txt").write_text("".join(f"{place}\n" for place in dict.fromkeys(pending)), "utf-8")
    print(f"{len(set(pending))} requests wait for a reply.txt: see {options.folder / 'pending.txt'}")


if __name__ == "__main__":
    main()
