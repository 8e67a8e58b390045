"""An answer as the API gives it: with the library's names, and with what its scores mean."""

from collections.abc import Callable, Iterable
from typing import Any

from readreel.answer import Answer, Evidence
from readreel.reader import Time
from readreel.timecodes import format_time, parse_time
from readreel.web import schemas
from readreel.web.library import Entry


def presented(answer: Answer, entries: Iterable[Entry], seconds: float, hide: Callable[[str], str]) -> schemas.Answer:
    by_path = {str(entry.path): entry for entry in entries}
    only = next(iter(by_path.values())) if len(by_path) == 1 else None

    def place(view: Evidence) -> dict[str, Any]:
        entry = by_path.get(view.video, only)
        names = {"video": entry.name, "video_id": entry.id} if entry else {"video": hide(view.video)}
        return view.to_json() | names | {"crop": (view.crop or view.box).pixels(), "score": view.score}

    return schemas.Answer.model_validate(
        answer.to_json()
        | {
            "evidence": list(map(place, answer.evidence)),
            "considered": list(map(place, answer.considered)),
            "items": None if answer.items is None else list(map(place, answer.items)),
            "approach": _approach(answer),
            "model": hide(answer.model),
            "warnings": list(map(hide, answer.warnings)),
            "seconds": round(seconds, 3),
        }
    )


def part_warnings(start: Time, end: Time) -> list[str]:
    """A stored answer is later read without its request, and must not pass for one about the whole video."""
    limits = {"from": parse_time(start or 0) or None, "until": None if end is None else parse_time(end)}
    said = " ".join(f"{word} {format_time(time)}" for word, time in limits.items() if time is not None)
    return [f"only the part {said} was looked at"] if said else []


def _approach(answer: Answer) -> schemas.Approach:
    if answer.method == "sfa":
        return "windows"
    if answer.method == "plain":
        return "frames"
    if answer.method != "tracked" or not answer.considered:
        return "other"
    if all(view.score is None for view in answer.considered):
        return "joint"
    is_verdict = answer.best_guess in ("yes", "no")
    is_candidate = any(view.text == answer.best_guess for view in answer.considered)
    return "yes_no" if is_verdict and not is_candidate else "candidates"
