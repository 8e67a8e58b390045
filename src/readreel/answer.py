"""An answer, and where it was read."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from html import escape
from typing import Any

from readreel.geometry import Box
from readreel.timecodes import format_time
from readreel.words import printable


@dataclass(frozen=True)
class Evidence:
    """Where an answer was read. `crop` is the part of the frame that the model saw, if more than `box`.

    `score` is how relevant the method judged it, from 0 to 1.
    """

    time: float
    box: Box
    text: str = ""
    crop: Box | None = None
    score: float | None = None
    video: str = ""  # `Reader` fills it in

    def to_json(self) -> dict[str, Any]:
        return {"time": round(self.time, 3), "box": list(self.box.pixels()), "text": self.text, "video": self.video}


@dataclass(frozen=True)
class Answer:
    """A method's reply to one question. `Reader` fills in `question`, `method` and `model`.

    `considered` is every view that the method scored on the way, whether or not it led to the answer.
    """

    best_guess: str
    confidence: float | None = None
    evidence: tuple[Evidence, ...] = ()
    declined: bool = False
    fell_back: bool = False
    considered: tuple[Evidence, ...] = field(default=(), repr=False)
    warnings: tuple[str, ...] = ()
    question: str = ""
    method: str = ""
    model: str = ""
    items: tuple[Evidence, ...] | None = None  # of a list or a count, in order
    looked_for: str = ""  # the thing that the method took the question to be about
    video: str = ""  # the one that it is about, when each of several is asked alone
    #: Gives the best evidence as a data URL, or None if the file has gone.
    preview: Callable[[], str | None] | None = field(default=None, repr=False, compare=False)

    @property
    def text(self) -> str | None:
        """The answer, or None if the video does not show it."""
        return None if self.declined else self.best_guess

    @property
    def wording(self) -> str:
        """As it is put to a person."""
        guess = f" (best guess: {self.best_guess})" if self.best_guess else ""
        sought = f'; looked for "{self.looked_for}"' if self.looked_for else ""
        return f"not found{guess}{sought}" if self.declined else self.best_guess

    @property
    def places(self) -> tuple[Evidence, ...]:
        """The evidence, and then the items that are elsewhere."""
        shown = {(each.video, each.time, each.box) for each in self.evidence}
        return self.evidence + tuple(i for i in self.items or () if (i.video, i.time, i.box) not in shown)

    def with_videos(self, name: Callable[[str], str]) -> "Answer":
        """With each place's `video` put through `name`."""

        def named(places: tuple[Evidence, ...]) -> tuple[Evidence, ...]:
            return tuple(replace(place, video=name(place.video)) for place in places)

        items = self.items and named(self.items)
        return replace(self, evidence=named(self.evidence), considered=named(self.considered), items=items)

    def to_json(self) -> dict[str, Any]:
        items = {} if self.items is None else {"items": [item.to_json() for item in self.items]}
        return ({"video": self.video} if self.video else {}) | {
            "question": self.question,
            "answer": self.text,
            "best_guess": self.best_guess,
            "confidence": None if self.confidence is None else round(self.confidence, 3),
            "evidence": [evidence.to_json() for evidence in self.evidence],
            "method": self.method,
            "model": self.model,
            "fell_back": self.fell_back,
            "warnings": list(self.warnings),
            **items,
            **({"looked_for": self.looked_for} if self.declined and self.looked_for else {}),
        }

    def _repr_html_(self) -> str:
        """What a notebook shows."""
        sureness = "" if self.confidence is None else f" ({self.confidence:.2f})"
        parts = [f"<p>{_html(self.question)}<br><b>{_html(self.wording)}</b>{sureness}</p>"]
        if self.items:
            parts.append(f"<ol>{''.join(f'<li>{_caption(item)}</li>' for item in self.items)}</ol>")
        for best in self.places[:1]:
            url = self.preview() if self.preview else None
            picture = f'<img src="{escape(url)}" alt="Where the answer was read">' if url else ""
            parts.append(f"<figure>{picture}<figcaption>{_caption(best)}</figcaption></figure>")
        parts += [f"<p><i>{_html(warning)}</i></p>" for warning in self.warnings]
        # These classes keep a notebook from taking what stands between two prices for a formula.
        return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(parts)}</div>'


def _caption(place: Evidence) -> str:
    return _html(f"{place.text} ({place.video} at {format_time(place.time)})".lstrip())


def _html(text: object) -> str:
    return escape(printable(str(text)))
