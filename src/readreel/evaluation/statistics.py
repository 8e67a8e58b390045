"""RoadTextVQA's description of a question set (its section 3.2)."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from readreel.evaluation.questions import Question
from readreel.safe_files import replacing

TOP = 15


def describe(questions: Sequence[Question], lines: Mapping[str, Sequence[str]] | None = None) -> dict[str, Any]:
    """Each question counts with its first answer. `lines` are each video's tracks, if known."""
    texts = [" ".join(question.text.lower().split()) for question in questions]
    answers = [" ".join(question.answers[0].lower().split()) for question in questions if question.answers]
    tags = Counter(f"{tag}: {value}" for question in questions for tag, value in question.tags.items())
    figures: dict[str, Any] = {
        "videos": len({question.video for question in questions}),
        "questions": len(questions),
        "unique_questions": round(100 * len(set(texts)) / len(texts), 1),
        "unique_answers": round(100 * len(set(answers)) / len(answers), 1) if answers else None,
        "tags": {tag: round(100 * count / len(questions), 1) for tag, count in sorted(tags.items())},
        "spreads": {
            "words in a question": _spread(len(text.split()) for text in texts),
            "words in an answer": _spread(len(answer.split()) for answer in answers),
            "tracks in a video": _spread(map(len, (lines or {}).values())),
        },
        "commonest": {
            "questions": _commonest(texts),
            "opening words": _commonest(" ".join(text.split()[:4]) for text in texts),
            "answers": _commonest(answers),
            "OCR tokens": _commonest(line.lower() for video in (lines or {}).values() for line in video),
        },
    }
    return figures | {
        key: {name: part for name, part in figures[key].items() if part} for key in ("spreads", "commonest")
    }


def _spread(values: Iterable[int]) -> dict[str, Any]:
    counts = Counter(values)
    if not counts:
        return {}
    mean = sum(counts.elements()) / counts.total()
    return {"mean": round(mean, 2), "max": max(counts), "counts": sorted(counts.items())}


def _commonest(values: Iterable[str]) -> list[tuple[str, int]]:
    return Counter(values).most_common(TOP)


def draw(figures: dict[str, Any], path: Path) -> None:
    from matplotlib.figure import Figure

    spreads, lists = figures["spreads"], figures["commonest"]
    sheet = Figure(figsize=(15, 4 * len(lists)), layout="constrained")
    left, right = sheet.subfigures(1, 2, squeeze=False, width_ratios=(2, 3)).flat
    for axes, (title, spread) in zip(left.subplots(len(spreads), squeeze=False).flat, spreads.items(), strict=True):
        axes.bar(*zip(*spread["counts"], strict=True))
        axes.set_title(f"{title.capitalize()} (mean {spread['mean']})")
        axes.locator_params(integer=True)
    for axes, (title, pairs) in zip(right.subplots(len(lists), squeeze=False).flat, lists.items(), strict=True):
        axes.barh(range(len(pairs)), [count for _, count in pairs])
        axes.set_yticks(range(len(pairs)), [text[:60] for text, _ in pairs], parse_math=False)
        axes.set_title(f"Commonest {title}")
        axes.locator_params("x", integer=True)
        axes.invert_yaxis()
    with replacing(path) as draft:
        sheet.savefig(draft)
