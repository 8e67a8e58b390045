"""A model's reply taken apart: an answer with its citations, or queries."""

import re
from typing import NamedTuple

from readreel.models.replies import cannot_see, refuses, unwrapped

_KINDS = "ANSWER|LIST|COUNT|NONE"
_QUERIES = "LOOK|TEXT|SEARCH|SERIES|FIND"
_START = r"^[ \t>#`*-]*"
# A query must be in capitals, or a bare answer such as "Search: the web" would be run.
_VERDICT = re.compile(rf"{_START}(?:(?i:(?:final )?({_KINDS})[ \t]*:)|(NONE)\b\.?)", re.MULTILINE)
_QUERY = re.compile(rf"{_START}(?:\d\. )?({_QUERIES}):[ \t]*(.*)", re.MULTILINE)
NAME = re.compile(r"\b[tpv]\d{1,6}\b")
_NAMES = rf"{NAME.pattern}(?:[ ,;&–-]+(?:and )?{NAME.pattern})*"
_CITATION = re.compile(rf"(?: ?\[ ?(?:{_NAMES}|sheet \d+) ?\]| \({_NAMES}\))+")
_COUNT = re.compile(r"(\d+(?:,\d{3})*)\b(?:[^:;\n\[]*:)?\s*")
_BULLET = re.compile(r"^(?:[-*•]|\d+[.)])\s+")


class Query(NamedTuple):
    kind: str
    argument: str


class Claim(NamedTuple):
    """Something said, and the names of what it rests on."""

    text: str
    cited: tuple[str, ...]


class Verdict(NamedTuple):
    """`items` are those of a list or a count."""

    answer: Claim
    items: tuple[Claim, ...] | None = None
    declined: bool = False


def queries_in(reply: str) -> list[Query]:
    """None if it also gives an answer."""
    text = unwrapped(reply)
    if any(match[1] and match[1].upper() != "NONE" for match in _VERDICT.finditer(text)):
        return []
    return list(dict.fromkeys(Query(kind, argument.strip(" `")) for kind, argument in _QUERY.findall(text)))


def verdict_in(reply: str) -> Verdict:
    """A reply that ignores the format is the answer, unless it says that there is none."""
    text = unwrapped(reply)
    if not (matches := list(_VERDICT.finditer(text))):
        return Verdict(_claim(text), declined=cannot_see(text) or refuses(text))
    last = matches[-1]  # a model may think aloud, and change its mind
    kind, rest = (last[1] or last[2]).upper(), text[last.end() :].strip()
    if _VERDICT.match(rest) and re.match(rf"(?:{_KINDS})\b", rest):  # as in "Answer: NONE"
        return verdict_in(rest)
    if kind in ("ANSWER", "NONE"):
        answer = _claim(_without_remarks(rest))
        return Verdict(answer, declined=kind == "NONE" or not answer.text)
    count = _COUNT.match(rest) if kind == "COUNT" else None
    listed = _items(rest[count.end() :] if count else rest)
    items = tuple(item for item in listed if item.text)
    cited = tuple(name for item in listed for name in item.cited)
    words = ("; " if any("," in item.text for item in items) else ", ").join(item.text for item in items)
    if kind == "COUNT":
        words = ": ".join(filter(None, [count[1] if count else str(len(items)), words]))
    return Verdict(Claim(words, cited), items or tuple(Claim("", (name,)) for name in cited), declined=not words)


def _without_remarks(text: str) -> str:
    """The answer ends with the line of its citations, or at a blank line."""
    paragraph = re.split(r"\n\s*\n", text)[0]
    cited = _CITATION.search(paragraph)
    return paragraph[: cited.end()] + paragraph[cited.end() :].partition("\n")[0] if cited else paragraph


def _claim(text: str) -> Claim:
    cited = [name for citation in _CITATION.findall(text) for name in NAME.findall(citation)]
    words = _CITATION.sub("", re.sub(r"(?<=\d\])\.$", "", text)).strip()
    wrapped = re.fullmatch(r'"([^"]*)"|`([^`]*)`', words)
    return Claim((wrapped[1] or wrapped[2] or "") if wrapped else words, tuple(dict.fromkeys(cited)))


def _items(text: str) -> list[Claim]:
    """Each ends with its citations. Those without any are parted by semicolons or lines."""
    paragraph = re.split(r"\n\s*\n", text)[0]
    pieces = re.split(r"\n|; ", _CITATION.sub(lambda cited: cited[0].replace(";", ",") + "\n", paragraph))
    claims = (_claim(_BULLET.sub("", re.sub(r"^[;,]\s*(?:and )?|^\.$", "", piece.strip()))) for piece in pieces)
    return [claim for claim in claims if claim.text or claim.cited]
