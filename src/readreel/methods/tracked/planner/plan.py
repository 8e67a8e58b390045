"""A question taken apart."""

from dataclasses import dataclass
from typing import Literal, get_args

Sort = Literal["value", "list", "count", "moment", "video", "yes_no", "side", "choice"]
Expects = Literal[
    "text", "name", "number", "price", "time", "date", "phone", "address", "position", "colour", "direction",
    "sentence", "title", "visual",
]  # fmt: skip
Which = Literal[
    "any", "first", "last", "highest", "lowest", "nth", "at", "before", "after", "above", "below", "left_of",
    "right_of", "beside",
]  # fmt: skip
Check = Literal["other", "presence", "order", "place", "compare", "value"]
Place = Literal["anywhere", "left", "right", "top", "bottom"]
Part = Literal["whole", "lettering"]

_IN_SPACE = ("above", "below", "left_of", "right_of", "beside")
#: The labels of `which` that say how one thing stands to another.
RELATIONS = ("before", "after", *_IN_SPACE)
#: The labels of `which` that go with each check.
WHICH_OF_CHECK: dict[str, tuple[str, ...]] = {
    "other": ("any",),
    "presence": ("any", "at", "first", "last"),
    "value": ("any", "at", "first", "last"),
    "order": ("before", "after", "first", "last", "nth"),
    "place": _IN_SPACE,
    "compare": ("highest", "lowest"),
}

#: The fields that are chosen among labels. An example that names none of a field's labels has the first.
LABELS: dict[str, tuple[str, ...]] = {
    "sort": get_args(Sort),
    "expects": get_args(Expects),
    "which": get_args(Which),
    "check": get_args(Check),
    "place": get_args(Place),
    "part": get_args(Part),
}


@dataclass(frozen=True)
class Plan:
    """Spans are as typed, without a leading article or quotes, and empty if the question has none.

    Of a question in two parts, it describes the first.
    """

    question: str  # without politeness, fit to put to a small model
    sort: Sort = "value"
    sureness: float = 1.0  # the probability of `sort`
    expects: Expects = "text"  # for a value or a list
    doubts: tuple[tuple[Expects, float], ...] = ()  # what else it may expect, with the probabilities
    #: For yes or no, how `subject` is said to stand to `anchor`: "highest" is more than, and "lowest" less than.
    which: Which = "any"
    rank: int | None = None  # for "nth": 2 is the second, and -2 the second to last
    time: float | None = None  # for "at": seconds into the video
    check: Check = "other"  # for yes or no
    place: Place = "anywhere"  # the part of the picture that is named: "the shop on the left"
    part: Part = "whole"  # for a colour: that of the letters, or of what they are on
    subject: str = ""  # what is asked about, listed or counted
    anchor: str = ""  # the other thing: what the subject follows, is compared with, belongs to or is written on
    options: tuple[str, ...] = ()  # for a choice, two or more
    look: str = ""  # a thing described by its appearance: "red van"
    is_literal: bool = False  # the subject is quoted or is a name, and so would be written just so

    @property
    def end(self) -> int:
        """-1 if it asks for the first, 1 if for the last, and otherwise 0."""
        return (self.which == "last") - (self.which == "first")

    @property
    def extreme(self) -> int:
        """1 if it asks for the highest, -1 if for the lowest, and otherwise 0."""
        return (self.which == "highest") - (self.which == "lowest")
