"""English questions that the tracks can settle. A form must fit the whole question, or the model gets it."""

import re
from typing import NamedTuple

from readreel.views.english import BE, COLOURS, DIRECTIONS, VERB, WHAT_COLOUR, is_closed, plain

#: Whether each says more (1) or less (-1).
COMPARATIVES = {
    **dict.fromkeys(("above", "over", "more than", "higher than", "greater than", "larger than", "faster than"), 1),
    **dict.fromkeys(("below", "under", "less than", "lower than", "fewer than", "smaller than", "slower than"), -1),
}

_HAND = r"(?:(?:on|at|to|in) )?(?:(?:the|our|my|your) )?(?:left|right)(?:[- ]hand)?(?: side)?"
_STANDS = r"(?:appear|stand|lie|sit)"
_OF = r"(?: of (?P<reference>.+?))?"
_NO_HEADING = r"(?!.*\b(?:point|fac|turn|go|mov|head|driv)ing\b)"  # those ask what a sign says, not where it is
_NO_HOURS = r"(?!.*\b(?:there|open|closed|allowed|permitted|valid|free|apply|noon|midnight|dark)\b|.* \W?\d)"
_WHERE = r"(?: (?:on|in|at) (?P<reference>(?:the|this|any|a) .+?))?(?: here| anywhere)?"
_THE_WORD = r"(?:the words? |(?:that )?(?:they|it) (?:sell|offer|serve)s? )?"
_AMOUNT = r"[$£€]?-?\d[\d.,]*%?(?: ?[mk]ph)?"

_OPEN = (
    ("side", rf"{_NO_HEADING}(?:on )?(?:which|what) side{_OF} {BE} (?P<subject>.+)"),
    ("side", rf"(?:on )?(?:which|what) side{_OF} (?:does|do|did) (?P<subject>.+) {_STANDS}(?: on)?"),
    ("side", rf"{_NO_HEADING}(?:where )?{BE} (?P<subject>.+?),? {_HAND} or {_HAND}{_OF}"),
    ("side", rf"(?:does|do|did) (?P<subject>.+) {_STANDS} {_HAND} or {_HAND}{_OF}"),
    ("colour", rf"{WHAT_COLOUR} (?:{BE}|of) (?P<subject>.+)"),
    ("sooner", r"(?:which|what) .*?\b(?P<word>first|last)[,:] (?P<subject>.+?),? or (?P<reference>.+)"),
)
_CLOSED = (
    (
        "order",
        rf"{_NO_HOURS}(?:{BE}|(?:does|do|did)(?: .*?\b(?:pass|reach|see))?) (?P<subject>.+?)"
        r"(?: come| appear| shown| listed)? (?P<word>before|after|earlier|later)(?: than)? (?P<reference>.+)",
    ),
    (
        "comparison",
        rf"{BE} (?!there )(?P<subject>.+?)(?: listed| shown| written)? (?P<word>{'|'.join(COMPARATIVES)}) "
        r"(?P<reference>.+)",
    ),
    (
        "presence",
        rf"{BE} (?:there )?{_THE_WORD}(?P<subject>.+?) (?:(?:one of|among) .*)?"
        rf"(?P<word>listed|written|mentioned|named|advertised|printed){_WHERE}",
    ),
    (
        "presence",
        rf"{VERB} (?P<reference>.+?) (?P<word>say|mention|list|name|advertise|read|include) (?!on |in )"
        rf"{_THE_WORD}(?P<subject>.+?)(?: here| anywhere)?",
    ),
    ("presence", rf"{BE} there (?:an? )?(?P<subject>.+?){_WHERE}"),
    (
        "placement",
        rf"{_NO_HEADING}{BE} (?!there )(?P<subject>.+?) (?:on|at|in|near|to|towards) the "
        rf"(?P<word>{'|'.join(DIRECTIONS)})(?:[- ]hand)?(?: side| half| part)?{_OF}",
    ),
    ("value", rf"{BE} (?P<subject>the .+?) (?P<reference>{'|'.join(sorted(COLOURS))}|{_AMOUNT})"),
)
# Each of these changes what a yes means.
_QUALIFIED = re.compile(r"\b(?:not?|never|only|both|all|every|least|most|until|hundred|thousand|[mb]illion)\b")
_QUOTED = re.compile(r"[\"“](.+?)[\"”]|(?<!\w)['\u2018](.+?)['\u2019](?!\w)")
_INK = re.compile(
    r"^the (?:\w+ ){0,2}?(?:text|letter(?:ing)?|word|writing|font|name|number|title|logo)s?\b(?! sign| board| plate)"
    r"|\b(?:written|printed)(?: in)?$|\bsigns (?:text|letter)"
)


class Form(NamedTuple):
    """A question taken apart: it asks how `subject` stands to `reference`, or to the picture."""

    question: str
    kind: str
    subject: str
    reference: str = ""
    word: str = ""  # the word that says how: "left", "before", "more than", "listed"

    @property
    def is_literal(self) -> bool:
        """Whether the subject is quoted or is a name, and so would be written just so."""
        later_words = self.question.split()[1:]
        named = any(word[:1].isupper() and plain(word) == self.subject.split()[0] for word in later_words)
        return named or self.subject == _quoted(self.question)

    @property
    def is_description(self) -> bool:
        """As "a phone number" and "prices" are, which a sign gives without using those words."""
        opening = r"(?:an?|the|any|some|two|three|more|that|to|they|we|you|it|there|how|wh\w+|if)\b"
        plural = plain(self.question).startswith(("are", "were"))
        return not self.is_literal and (plural or bool(re.match(opening, self.subject)))

    @property
    def is_writing(self) -> bool:
        """Whether the subject is the letters themselves, and not what they are on."""
        return bool(_INK.search(self.subject))


def form_of(question: str) -> Form | None:
    text, quoted = plain(question), _quoted(question)
    settleable = is_closed(question) and not _QUALIFIED.search(text.replace(quoted, ""))
    for kind, pattern in _OPEN + _CLOSED * settleable:
        if found := re.fullmatch(pattern, text):
            form = Form(question, kind, **{name: part for name, part in found.groupdict().items() if part})
            return form._replace(subject=quoted) if quoted and form.subject.startswith(quoted) else form
    return None


def _quoted(question: str) -> str:
    found = _QUOTED.search(question)
    return plain(found[1] or found[2]) if found else ""
