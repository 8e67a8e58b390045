"""Labelled questions, made from the files in `data/`. The head of `templates.txt` gives their notation."""

import hashlib
import re
from collections import defaultdict
from collections.abc import Iterator
from random import Random
from typing import NamedTuple

from readreel.methods.tracked.planner.features import CLASSES, DATA, tokens_of
from readreel.methods.tracked.planner.plan import LABELS

SOURCES = [DATA / name for name in ("vocabulary.txt", "templates.txt", "written.txt", "typed.txt")]

# How many examples a line gives: some, and more for each choice in it. More cover it better and take longer to fit.
FEWEST, PER_CHOICE, MOST = 3, 5, 30
# The shares of examples that are typed in each careless or courteous way.
POLITE, LOWER_CASE, UNMARKED, MISTYPED, CLIPPED = 0.16, 0.4, 0.45, 0.12, 0.12

WORDY = 0.22  # the share that get words which change nothing, such as "according to the board"

_CHOICE = re.compile(r"\(([^()]*\|[^()]*)\)")
_SLOT = re.compile(r"\$([a-z_]+)")
_LABEL = re.compile(r"<([^<>]+)>")
_MARK = re.compile(r"(\[[sao] |[]{}~])")
_ROLES = {"[s ": "subject", "[a ": "anchor", "[o ": "option", "]": "none"}
_SHORT = {"what is": ("whats", "what's", "wat is", "what"), "the": ("",), "which": ("what", "wich"), "you": ("u",)}
_FIELDS = {label: field for field, labels in reversed(LABELS.items()) for label in labels}


class Example(NamedTuple):
    text: str
    labels: dict[str, str]
    roles: list[str]  # for each token
    manners: list[str]


def digest() -> str:
    return hashlib.sha256("".join(path.read_text("utf-8") for path in (CLASSES, *SOURCES)).encode()).hexdigest()


def examples() -> Iterator[Example]:
    vocabulary: dict[str, list[str]] = defaultdict(list)
    heading = ""
    for line in (line for path in SOURCES for line in path.read_text("utf-8").splitlines()):
        if entry := re.fullmatch(r"\$(\w+): (.*)", line):
            vocabulary[entry[1]] += entry[2].split("; ")
        elif line.startswith("= "):
            heading = f"<{line[2:]}>"
        elif line and not line.startswith("#"):
            for template in line.split("; "):
                random = Random(template)  # so that editing one line leaves the others' examples alone
                choices = len(_CHOICE.findall(template) + _SLOT.findall(template))
                for _ in range(min(FEWEST + PER_CHOICE * choices, MOST)):
                    text = _filled(template, vocabulary, random)
                    if random.random() < WORDY and "[" in text and "~" not in text:
                        text = _within("aside", text, vocabulary, random)
                    if "~" not in text and random.random() < POLITE:
                        text = _within("courtesy", text, vocabulary, random)
                    yield parsed(heading + _as_typed(text, random))


def parsed(marked: str) -> Example:
    """From a line in which no choice is left."""
    labels = {field: known[0] for field, known in LABELS.items()}
    for label in " ".join(_LABEL.findall(marked)).split():
        labels["check" if label.startswith("?") else _FIELDS[label]] = label.lstrip("?")
    text, role, manner = "", "none", "none"
    tags: list[tuple[str, str]] = []  # for each character
    for piece in _MARK.split(_LABEL.sub("", marked)):
        if piece in _ROLES:
            role = _ROLES[piece]
        elif piece in ("{", "}", "~"):
            manner = "none" if manner != "none" else "look" if piece == "{" else "polite"
        else:
            text += piece
            tags += [(role, manner)] * len(piece)
    starts = [token.start() for token in tokens_of(text)]
    return Example(" ".join(text.split()), labels, [tags[at][0] for at in starts], [tags[at][1] for at in starts])


def _filled(template: str, vocabulary: dict[str, list[str]], random: Random) -> str:
    while _CHOICE.search(template) or _SLOT.search(template):
        template = _CHOICE.sub(lambda choice: random.choice(choice[1].split("|")), template)
        template = _SLOT.sub(lambda slot: random.choice(vocabulary[slot[1]]), template)
    return template


def _within(slot: str, text: str, vocabulary: dict[str, list[str]], random: Random) -> str:
    return _filled(f"${slot}", vocabulary, random).replace("...", text)


def _as_typed(marked: str, random: Random) -> str:
    labels, text = "".join(f"<{label}>" for label in _LABEL.findall(marked)), " ".join(_LABEL.sub("", marked).split())
    for long, short in _SHORT.items():
        if random.random() < CLIPPED:
            text = re.sub(rf"\b{long}\b", random.choice(short), text)
    if random.random() < MISTYPED and (inner := list(re.finditer(r"(?<=[a-z])[a-z]{2}(?=[a-z])", text))):
        pair = random.choice(inner)
        text = (
            text[: pair.start()] + random.choice((pair[0][::-1], pair[0][0], pair[0] + pair[0][1])) + text[pair.end() :]
        )
    if random.random() < LOWER_CASE:
        text = text.lower()
    else:
        text = re.sub(r"^(?:\[\w |\W)*+\w", lambda start: start[0][:-1] + start[0][-1].upper(), text)
    return labels + text + ("" if random.random() < UNMARKED else random.choice("?????."))
