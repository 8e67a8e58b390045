"""A plan from a question."""

import re
from collections.abc import Container, Sequence
from itertools import groupby
from typing import Any, cast

from readreel.methods.tracked.planner.amounts import rank_in, time_in
from readreel.methods.tracked.planner.classifier import STARTS, probabilities
from readreel.methods.tracked.planner.features import question_features, token_features, tokens_of, word_of
from readreel.methods.tracked.planner.plan import LABELS, RELATIONS, WHICH_OF_CHECK, Expects, Plan
from readreel.methods.tracked.planner.senses import gist, senses_of
from readreel.methods.tracked.planner.tagger import best_tags
from readreel.methods.tracked.planner.weights import MANNERS, ROLES, shipped
from readreel.models.embedder import Embedder
from readreel.words import printable

#: For each role. A missing span costs more than a needless one, and the examples leave many asides unmarked.
HEAD_START = (0.0, 0.8, 1.6, 0.0)

_QUOTES = "\"'“”\u2018\u2019«»„`"
_AT_A_TIME = re.compile(r"\bat \d+:\d\d", re.IGNORECASE)
_QUOTED = re.compile(r'["“]([^"“”]+)["”]')
_LOOSE_ENDS = re.compile(r"^(?:the|an?) +(?=\w)| (?:with|of|on|in) (?:the|an?)$", re.IGNORECASE)
#: What turns the rest of a request into a question: "the price", "if there is a bank", "whether it opens".
_DIRECT = (
    (r"^(?:if|whether) there(?:'?s| is)\b", "Is there"),
    (r"^(?:if|whether) (there|the .+?|it|they) (is|are|was|were)\b", r"\2 \1"),
    (r"^(?:if|whether)\b", "Is it true that"),
    (r"^(wh\w+(?: side)?|how \w+) (the .+?) (is|are|was|were)\b", r"\1 \3 \2"),
    (r"^(what|how much) (the .+?) (say|read|show|cost|sell)s\b", r"\1 does \2 \3"),
    (r"^the\b", "What is the"),
)


def plan_of(question: str, embedder: Embedder) -> Plan:
    weights, text = shipped(), printable(question)
    tokens = tokens_of(text)
    if not tokens:
        return Plan(text.strip(), sureness=1 / len(LABELS["sort"]))
    typed = [token[0] for token in tokens]
    rows, senses = token_features(typed, weights.frame), senses_of([typed], embedder)[0]
    roles = [ROLES[tag] for tag in best_tags(weights.roles, rows, senses, HEAD_START)]
    manners = [MANNERS[tag] for tag in best_tags(weights.manners, rows, senses)]
    kept = _without_politeness(tokens, manners, weights.frame)
    bare = typed[kept]
    asked = text[tokens[kept][0].start() : None if kept.stop is None else tokens[kept][-1].end()]

    features = question_features(bare, roles[kept], weights.frame)
    shares = probabilities(weights.words, weights.meaning, *features, gist(senses[kept], roles[kept]))
    odds = {field: dict(zip(LABELS[field], shares[at:].tolist(), strict=False)) for field, at in STARTS.items()}

    time, rank, options = time_in(asked), rank_in(asked), _spans(text, tokens, roles, "option")
    subject, anchor, look = (
        next(iter(_spans(text, tokens, tags, tag)), "")
        for tags, tag in ((roles, "subject"), (roles, "anchor"), (manners, "look"))
    )
    # A label is out when the question lacks what it needs.
    if len(options) < 2:
        del odds["sort"]["choice"]
    if time is None:
        del odds["which"]["at"]
    if rank is None:
        del odds["which"]["nth"]
    if not anchor:
        odds["check"]["presence"] += odds["check"].pop("value")
    if _likeliest(odds["sort"]) == "yes_no":
        check = _likeliest(odds["check"])
        allowed = WHICH_OF_CHECK[check]
        if check == "compare":  # of numbers, "above" is more
            odds["which"]["highest"] += odds["which"]["above"]
            odds["which"]["lowest"] += odds["which"]["below"]
    else:
        allowed = tuple(label for label in LABELS["which"] if anchor or label not in RELATIONS)
        if _AT_A_TIME.search(asked):  # a value at one moment is no extreme
            out = ("highest", "lowest") if time is None else ("highest", "lowest", "any")
            allowed = tuple(label for label in allowed if label not in out)
    odds["which"] = {label: share for label, share in odds["which"].items() if label in allowed}
    if _likeliest(odds["sort"]) == "moment":  # in case it is written
        odds["expects"] = {"time": 0.5, "date": 0.5}
    labels: dict[str, Any] = {field: _likeliest(each) for field, each in odds.items()}
    return Plan(
        question=text.strip() if len(bare) == len(tokens) else _direct(asked),
        sureness=odds["sort"][labels["sort"]],
        doubts=tuple((cast("Expects", name), p) for name, p in odds["expects"].items() if name != labels["expects"]),
        rank=rank if labels["which"] == "nth" else None,
        time=time if labels["which"] == "at" else None,
        subject=subject,
        anchor=anchor,
        options=tuple(options) if labels["sort"] == "choice" else (),
        look=look,
        is_literal=_is_literal(subject, text),
        **labels,
    )


def _likeliest(odds: dict[str, float]) -> str:
    return max(odds, key=odds.__getitem__)


def _spans(text: str, tokens: Sequence[re.Match[str]], tags: Sequence[str], wanted: str) -> list[str]:
    runs = [list(run) for tag, run in groupby(range(len(tags)), tags.__getitem__) if tag == wanted]
    spans = [_span(text, tokens[run[0]].start(), tokens[run[-1]].end()) for run in runs]
    return [span for span in dict.fromkeys(spans) if any(map(str.isalnum, span))]


def _span(text: str, start: int, end: int) -> str:
    """One that begins in a quotation is all of the quotation."""
    quoted = next((found[1] for found in _QUOTED.finditer(text) if found.start() <= start < found.end()), None)
    return quoted or _LOOSE_ENDS.sub("", text[start:end].strip(f" ,?{_QUOTES}"))


def _without_politeness(tokens: Sequence[re.Match[str]], manners: Sequence[str], frame: Container[str]) -> slice:
    """Only known words are cut, and only from the ends, so that a wrong tag loses little."""
    spoken = [at for at, token in enumerate(tokens) if token[0] not in ",?.!:¿"]
    kept = [at for at in spoken if manners[at] != "polite" or word_of(tokens[at][0]) not in frame]
    if not kept:
        return slice(None)
    return slice(kept[0] if kept[0] > spoken[0] else 0, kept[-1] + 1 if kept[-1] < spoken[-1] else None)


def _direct(asked: str) -> str:
    for pattern, opening in _DIRECT:
        asked = re.sub(pattern, opening, asked.strip(), flags=re.IGNORECASE)
    return f"{asked[:1].upper()}{asked[1:].rstrip('?.! ')}?"


def _is_literal(subject: str, text: str) -> bool:
    before = text.partition(subject)[0] if subject else ""
    return before.endswith(tuple(_QUOTES)) or (subject[:1].isupper() and bool(before.strip()) and not text.isupper())
