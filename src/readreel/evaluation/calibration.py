"""A model's profile from labelled questions, with what it scores on videos that it was not fitted to."""

import logging
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

from readreel import progress
from readreel.errors import DataError, ModelError, ModelUnavailableError, VideoError
from readreel.evaluation.media import locate_videos
from readreel.evaluation.metrics import accuracy
from readreel.evaluation.questions import Question, read_questions
from readreel.index.clip import Clip
from readreel.methods.tracked.joint.answerer import Joint
from readreel.methods.tracked.per_view.answerer import PerView
from readreel.methods.tracked.per_view.candidates import Candidate
from readreel.methods.tracked.per_view.chooser import Chooser
from readreel.methods.tracked.per_view.fitting import (
    FOLDS,
    UNFITTED,
    Lesson,
    Outcome,
    Ranking,
    cross_validated,
    fitted,
    fitted_to_views,
    held_out,
)
from readreel.methods.tracked.per_view.gathering import Gathered, gathered
from readreel.methods.tracked.per_view.prospects import holds
from readreel.methods.tracked.planner import plan_of
from readreel.methods.tracked.profiles import Profile, is_small, shipped
from readreel.reader import Reader
from readreel.words import squeezed

log = logging.getLogger(__name__)

BORROWED = "borrowed"
BORROWED_SHARE = 0.15  # of the questions: more decline more of what is absent, and lower every confidence
ENOUGH_ALONE = 500  # questions; fewer only adjust the shipped weights
SURE = 0.8


class Asked(NamedTuple):
    source: str  # its file's name, or `BORROWED`
    question: Question
    video: Path


class Calibration(NamedTuple):
    profile: Profile
    report: dict[str, Any]


def calibrate(files: Sequence[Path], folders: Sequence[Path], reader: Reader) -> Calibration:
    """`folders` has one for all the files, or one for each."""
    asked = labelled(files, folders)
    lessons, joint_rights, rankings = [], 0.0, list(rankings_of(asked, reader))
    is_joint_possible = not is_small(reader.model)
    for each, clip, lesson in lessons_of(asked, reader, rankings):
        lessons.append((each, lesson))
        if is_joint_possible and each.question.answers:
            answer = Joint().answer(clip, each.question.text, reader.model)
            joint_rights += accuracy(answer.text or "", each.question.answers)
    start = fitted_to_views(rankings, _start(asked))
    outcomes = cross_validated([lesson for _, lesson in lessons], start)
    report = figures([each for each, _ in lessons], outcomes)
    if is_joint_possible:
        report["all"]["right when joint"] = int(joint_rights)
    is_joint = is_joint_possible and joint_rights >= report["all"]["given and right"]
    chooser = fitted([lesson for _, lesson in lessons], start)
    return Calibration(Profile("joint" if is_joint else "per-view", chooser), report)


def _start(asked: Sequence[Asked]) -> Chooser:
    return UNFITTED if len(asked) >= ENOUGH_ALONE else shipped().chooser


def labelled(files: Sequence[Path], folders: Sequence[Path]) -> list[Asked]:
    if len(folders) not in (1, len(files)):
        raise DataError("give --videos once, or once for each question file")
    asked = []
    for at, file in enumerate(files):
        questions = [question for question in read_questions(file) if question.answers is not None]
        videos = locate_videos(questions, folders[at % len(folders)])
        asked += [Asked(f"{file.absolute().parent.name}/{file.stem}", each, videos[each.video]) for each in questions]
    if len({each.video for each in asked if each.question.answers}) < FOLDS:
        raise DataError(f"too few videos have questions with answers: it takes {FOLDS} to check a fit on unseen ones")
    return asked


def rankings_of(asked: Sequence[Asked], reader: Reader) -> Iterator[Ranking]:
    """Portraits vie with portraits, and wider views with each other. The model is not asked."""
    answerer = PerView()
    for each in progress.counted(sorted(asked, key=lambda each: each.video), "Ranking views", len(asked)):
        yield Ranking(str(each.video), [], [])  # so that a video with nothing to teach has a fold too
        clip, plan = reader.clip(each.video, end=each.question.cutoff), plan_of(each.question.text, answerer.embedder)
        inquiry, answers = answerer.inquiry(clip, plan, reader.model), each.question.answers or ()
        with suppress(VideoError):  # it is reported when it is asked
            cues, views = inquiry.prospects.cues(inquiry.plan, inquiry.clues), inquiry.survey.views
            for is_portrait in (True, False) if plan.sort == "value" else ():
                vying = [at for at, view in enumerate(views) if (view.kind == "portrait") == is_portrait]
                if any(rights := [any(holds(views[at], answer) for answer in answers) for at in vying]):
                    rows = [{name: cue[at] for name, cue in cues.items()} for at in vying]
                    yield Ranking(str(each.video), rows, rights)


def lessons_of(
    asked: Sequence[Asked], reader: Reader, rankings: Sequence[Ranking]
) -> Iterator[tuple[Asked, Clip, Lesson]]:
    """Video by video, with the borrowed questions among them. Views are ranked by weights from other videos."""
    answerer, fit = PerView(), partial(fitted_to_views, start=_start(asked))
    choosers = {each.video: chooser for each, chooser in held_out(rankings, fit)}
    every = sorted([*asked, *_borrowed(asked, reader, answerer)], key=lambda each: each.video)
    for each in progress.counted(every, "Questions", len(every)):
        clip, answers = reader.clip(each.video, end=each.question.cutoff), each.question.answers or ()
        answerer = replace(answerer, chooser=choosers[str(each.video)])
        try:
            found = gathered(answerer.inquiry(clip, plan_of(each.question.text, answerer.embedder), reader.model))
        except ModelUnavailableError:
            raise
        except (ModelError, VideoError) as error:
            log.warning("%s: %r counts as wrong: %s", each.video, each.question.text, error)
            found = Gathered([Candidate("", (), ceiling=0.0)], {})
        rights = [bool(accuracy(candidate.text, answers)) for candidate in found.candidates]
        yield each, clip, Lesson(str(each.video), found, rights, not answers)


def _borrowed(asked: Sequence[Asked], reader: Reader, answerer: PerView) -> Iterator[Asked]:
    """Questions put to a clip that they were not written for, and that does not hold their answer."""
    random = Random(0)
    clips = [each for each in asked if not reader.clip(each.video).video.is_photo] or list(asked)
    for each in random.sample(clips, min(len(clips), round(BORROWED_SHARE * len(asked)))):
        other, plan = random.choice(clips).video, plan_of(each.question.text, answerer.embedder)
        text = squeezed(" ".join(track.text for track in reader.clip(other).scan().tracks))
        is_there = any(squeezed(answer) in text for answer in each.question.answers or ())
        if other != each.video and plan.sort != "yes_no" and not is_there:
            yield Asked(BORROWED, replace(each.question, answers=(), cutoff=None), other)


def figures(asked: Sequence[Asked], outcomes: Sequence[Outcome]) -> dict[str, dict[str, int]]:
    """Counts for each file, for the borrowed questions, and for all the files."""
    report: dict[str, dict[str, int]] = defaultdict(lambda: defaultdict(int))
    for each, outcome in zip(asked, outcomes, strict=True):
        is_answerable, is_sure = bool(each.question.answers), outcome.confidence >= SURE
        counts = {
            "answerable": is_answerable,
            "given and right": outcome.right and not outcome.declined,
            "best guess right": outcome.right,
            "absent": not is_answerable,
            "absent declined": not is_answerable and outcome.declined,
            "sure": is_sure,
            "sure and right": is_sure and outcome.right,
        }
        for source in {each.source, BORROWED if each.source == BORROWED else "all"}:
            for name, count in counts.items():
                report[source][name] += bool(count)
    return {source: dict(report[source]) for source in sorted(report, key=lambda name: (name == "all", name))}
