"""A plan from a question."""

import re
from collections.abc import Sequence
from itertools import groupby
from typing import Any

from readreel.methods.tracked.planner.amounts import rank_in, time_in
from readreel.methods.tracked.planner.features import question_features, token_features, tokens_of
from readreel.methods.tracked.planner.linear import STARTS, best_tags, probabilities
from readreel.methods.tracked.planner.plan import LABELS, Plan
from readreel.methods.tracked.planner.weights import MANNERS, ROLES, shipped
from readreel.models.embedder import Embedder
from readreel.words import printable

_QUOTES = "\"'“”\u2018\u2019«»„`"
_ARTICLE = re.compile(r"^(?:the|an?) +(?=\w)", re.IGNORECASE)
#: What turns the rest of a request into a question: "the price", "if there is a bank", "whether it opens".
_DIRECT = (
    (r"^(?:if|whether) there(?:'?s| is)\b", "Is there"),
    (r"^(?:if|whether) (there|the .+?|it|they) (is|are|was|were)\b", r"\2 \1"),
    (r"^(?:if|whether)\b", "Is it true that"),
    (r"^the\b", "What is the"),
)


def plan_of(question: str, embedder: Embedder) -> Plan:
    weights, text = shipped(), printable(question)
    tokens = tokens_of(text)
    if not tokens:
        return Plan(text.strip(), sureness=1 / len(LABELS["sort"]))
    rows = token_features([token[0] for token in tokens], weights.frame)
    roles = [ROLES[tag] for tag in best_tags(weights.roles, rows)]
    manners = [MANNERS[tag] for tag in best_tags(weights.manners, rows)]
    asked = _without_politeness(text, tokens, manners)

    bare = [token[0] for token in tokens_of(asked)]
    vector = embedder.vectors([" ".join(bare)])[0]
    shares = probabilities(weights.words, weights.meaning, *question_features(bare, weights.frame), vector)
    odds = {field: dict(zip(LABELS[field], shares[at:].tolist(), strict=False)) for field, at in STARTS.items()}

    time, rank, options = time_in(asked), rank_in(asked), _spans(text, tokens, roles, "option")
    if time is None:
        del odds["which"]["at"]
    if rank is None:
        del odds["which"]["nth"]
    if len(options) < 2:
        del odds["sort"]["choice"]
    labels: dict[str, Any] = {field: max(each, key=each.__getitem__) for field, each in odds.items()}
    subject, anchor, look = (
        next(iter(_spans(text, tokens, tags, tag)), "")
        for tags, tag in ((roles, "subject"), (roles, "anchor"), (manners, "look"))
    )
    return Plan(
        question=text.strip() if asked == text else _direct(asked),
        sureness=odds["sort"][labels["sort"]],
        rank=rank if labels["which"] == "nth" else None,
        time=time if labels["which"] == "at" else None,
        subject=subject,
        anchor=anchor,
        options=tuple(options) if labels["sort"] == "choice" else (),
        look=look,
        is_literal=_is_literal(subject, text),
        **labels,
    )


def _spans(text: str, tokens: Sequence[re.Match[str]], tags: Sequence[str], wanted: str) -> list[str]:
    runs = [list(run) for tag, run in groupby(range(len(tags)), tags.__getitem__) if tag == wanted]
    spans = [text[tokens[run[0]].start() : tokens[run[-1]].end()].strip(f" ,?{_QUOTES}") for run in runs]
    return [_ARTICLE.sub("", span) for span in spans if any(map(str.isalnum, span))]


def _without_politeness(text: str, tokens: Sequence[re.Match[str]], manners: Sequence[str]) -> str:
    """It is cut only from the ends, so a wrong tag in the middle loses nothing."""
    kept = [at for at, manner in enumerate(manners) if manner != "polite" and tokens[at][0] not in ",?.!:"]
    if not kept:
        return text
    start = tokens[kept[0]].start() if "polite" in manners[: kept[0]] else 0
    return text[start : tokens[kept[-1]].end() if "polite" in manners[kept[-1] :] else None]


def _direct(asked: str) -> str:
    for pattern, opening in _DIRECT:
        asked = re.sub(pattern, opening, asked.strip(), flags=re.IGNORECASE)
    return f"{asked[:1].upper()}{asked[1:].rstrip('?.! ')}?"


def _is_literal(subject: str, text: str) -> bool:
    before = text.partition(subject)[0] if subject else ""
    return before.endswith(tuple(_QUOTES)) or (subject[:1].isupper() and bool(before.strip()) and not text.isupper())
