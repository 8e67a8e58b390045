"""`report.html`: one run or several, in a page that needs nothing else."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from readreel import progress
from readreel.errors import VideoError
from readreel.evaluation.metrics import accuracy
from readreel.evaluation.predictions import Prediction, Predictions, Sighted
from readreel.evaluation.questions import Question
from readreel.evaluation.scores import Report, paired_difference
from readreel.exports.evidence import marked
from readreel.exports.sheet import templates
from readreel.geometry import Box
from readreel.jpeg import data_url
from readreel.safe_files import write_text
from readreel.video import Video

MOST_PICTURES = 2000  # about 40 MB
Runs = Mapping[str, tuple[Predictions, Report]]


def write_page(path: Path, questions: Sequence[Question], runs: Runs, videos: Mapping[str, Path] | None = None) -> None:
    """Later runs are compared with the first. Without `videos` there are no evidence pictures."""
    rows = [(question, [predictions.get(question.id) for predictions, _ in runs.values()]) for question in questions]
    first, *others = runs
    template = templates("readreel.evaluation").get_template("report.html.jinja")
    page = template.render(
        reports={name: report for name, (_, report) in runs.items()},
        differences={name: paired_difference(questions, runs[first][0], runs[name][0]) for name in others},
        rows=rows,
        outcome=_outcome,
        pictures=_pictures(rows, videos) if videos else {},
        most_pictures=MOST_PICTURES,
    )
    write_text(path, page)


def _outcome(question: Question, prediction: Prediction | None) -> str:
    if prediction is None or prediction.answer is None:
        return "wrong"
    if question.answers is None:
        return "unlabelled"
    if prediction.declined:
        return "wrong" if question.answers else "right"
    return "right" if accuracy(prediction.answer, question.answers) else "wrong"


def _pictures(
    rows: Sequence[tuple[Question, list[Prediction | None]]], videos: Mapping[str, Path]
) -> dict[tuple[str, int], str]:
    """Each answer's top evidence as a data URL, the wrong answers first if there are too many."""
    shown = [(question, run, made) for question, row in rows for run, made in enumerate(row) if made and made.evidence]
    shown.sort(key=lambda item: _outcome(item[0], item[2]) != "wrong")
    by_video: dict[Path, list[tuple[tuple[str, int], Sighted]]] = defaultdict(list)
    for question, run, made in shown[:MOST_PICTURES]:
        by_video[videos[question.video]].append(((question.id, run), made.evidence[0]))
    pictures = {}
    for path, wanted in progress.counted(by_video.items(), "Drawing evidence", len(by_video)):
        wanted.sort(key=lambda item: item[1].time)
        with suppress(VideoError):  # its questions have failed with the cause already
            for (key, evidence), frame in zip(wanted, Video(path).frames_at(e.time for _, e in wanted), strict=True):
                pictures[key] = data_url(marked(frame, Box(*evidence.box), longest_side=480))
    return pictures
